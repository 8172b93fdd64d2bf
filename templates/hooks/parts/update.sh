# shellcheck shell=sh
# Whether $2 is one commit on top of $1. Leaves its diff in $_diff.
_is_child() {
  _from=$1 _to=$2
  _diff=$(_git_diff diff-tree -r --numstat --always --format=%P "$2") || return 1
  case $_diff in "$1" | "$1$_nl"*) return 0 ;; *) return 1 ;; esac
}

# Whether a branch may go from $1 to $2, whatever lies between them.
# shellcheck disable=SC2154 # set by the compiled policy
_range_is_plain() {
  case $1 in *[!0]*) ;; *) return 1 ;; esac
  _commits=$(GIT_NO_LAZY_FETCH=1 git rev-list --ignore-missing "$2" "^$1" "^$_upstream" -- 2>/dev/null) || return 1
  [ -n "$_commits" ] || return 0
  _from=$1 _to=$2
  _diff=$(_git_diff diff-tree -r --numstat "$1" "$2") && _diff_is_plain diff-tree -r "$1" "$2" && _commits_are_plain
}
