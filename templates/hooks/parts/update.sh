# shellcheck shell=sh
# Whether $2 is one commit on top of $1. Leaves its diff in $_diff.
_is_child() {
  _from=$1 _to=$2
  _read_diff '--always --format=%P' diff-tree -r "$2" || return 1
  case $_diff in "$1" | "$1$_nl"*) return 0 ;; *) return 1 ;; esac
}

_list_commits() {
  _commits=$(GIT_NO_LAZY_FETCH=1 git rev-list --ignore-missing "$@" -- 2>/dev/null)
}

# For an exempt branch, from $1 to $2: only the commits that no remote has are judged.
_unpublished_is_plain() {
  _list_commits "$2" --not "$1" --remotes || return 1
  [ -z "$_commits" ] || _commits_are_plain
}

# Whether a branch may go from $1 to $2, whatever lies between them.
# shellcheck disable=SC2154 # set by the compiled policy
_range_is_plain() {
  case $1 in *[!0]*) ;; *) return 1 ;; esac
  [ -z "$_exempt" ] || { _unpublished_is_plain "$@"; return; }
  _list_commits "$2" --not "$1" "$_upstream" || return 1
  [ -n "$_commits" ] || return 0
  _from=$1 _to=$2
  _read_diff '' diff-tree -r "$1" "$2" && _diff_is_plain diff-tree -r "$1" "$2" && _commits_are_plain
}
