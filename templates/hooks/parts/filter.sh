# shellcheck shell=sh
# The filter can only say "nothing here can be refused". In any doubt it fails, and the rule decides.
# The compiled policy joins the rules' prechecks into three functions:
#   _diff_is_plain ARGS...    $_diff holds the --numstat and --shortstat that `_git_diff ARGS... --` gave, from the
#                             commit $_from to the commit $_to, which is empty for the index.
#   _commits_are_plain        $_commits lists the new commits, one a line. Unless $_exempt is set, their net diff has passed.
#   _push_is_plain OLD NEW REF    $_child is set if NEW is known to be one commit on top of OLD.
# While $_exempt is set, they leave out the rules that exempt sandboxes.
_diff=
_exempt=

# Git has its hooks ignore SIGPIPE, so printf would complain of a reader that stops early.
_feed() { printf '%s\n' "$1" 2>/dev/null; }

# Only ever called in a subshell, which it replaces.
_git_diff() {
  _command=$1
  shift
  # In a partial clone, failing and handing over is better than downloading.
  export GIT_NO_LAZY_FETCH=1
  exec git -c core.quotePath=false "$_command" --no-renames --ignore-submodules=none --shortstat "$@" 2>/dev/null
}
