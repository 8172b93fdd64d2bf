# shellcheck shell=sh
# The filter can only say "nothing here can be refused". In any doubt it fails, and the rule decides.
# The compiled policy joins the rules' prechecks into four functions:
#   _search_is_clean ARGS...  For a rule that asks git about that diff itself. It may replace its shell, and has no $_diff.
#   _diff_is_plain ARGS...    $_diff holds the --numstat and --shortstat that `_git_diff ARGS... --` gave, from the
#                             commit $_from to the commit $_to, which is empty for the index.
#   _commits_are_plain        $_commits lists the new commits, one a line. Unless $_exempt is set, their net diff has passed.
#   _push_is_plain OLD NEW REF    $_child is set if NEW is known to be one commit on top of OLD.
# While $_exempt is set, they leave out the rules that exempt sandboxes.
_diff=
_searched=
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

# Sets $_diff, and $_searched if it could be read and the search is clean. $1 is more options, for the diff alone.
_read_diff() {
  _options=$1 _searched=
  shift
  _search_is_clean "$@" >/dev/null &
  # shellcheck disable=SC2086 # one argument a word
  _diff=$(_git_diff "$@" $_options --numstat --) || return 1
  ! wait $! || _searched=1
}
