#!/bin/sh
# safety-hooks
# This runs hundreds of times in a rebase or a fetch, so it leaves as early as it can and until then starts nothing.
_hook=reference-transaction
. ./parts/chain.sh
[ "$1" = prepared ] || _chain "$@"
. ./parts/read-input.sh
case $_input in *" refs/"*) ;; *) _chain "$@" ;; esac

. ./parts/repair.sh
case $_input in *" refs/heads/"*) ;; *) _chain "$@" ;; esac
. ./parts/already-judged.sh

. ./parts/policy.sh
. ./parts/caller.sh
. ./parts/staged.sh
. ./parts/filter.sh
. ./parts/update.sh

_update_is_plain() {
  # Refusing a deletion or a no-op breaks gc and stash, and can lose a branch.
  case $2 in "$1") return 0 ;; ref:*) return 1 ;; *[!0]*) ;; *) return 0 ;; esac
  if [ -z "$_loaded" ] && _commits_what_was_staged "$1"; then
    _note_passed "$1" "$2"
    return 0
  fi
  [ -n "$_loaded" ] || _load_policy || return 1
  _loaded=1
  _exempt=
  ! _is_sandbox "${3#refs/heads/}" || _exempt=1
  case $1 in
    ref:*) return 1 ;;
    *[!0]*) ;;
    *)
      # No old value does not mean a new branch.
      [ -n "$_branches" ] || _branches=$_nl$(git for-each-ref --format='%(objectname) %(refname)' refs/heads/)$_nl || return 1
      case $_branches in
        *"$_nl$2 $3$_nl"*) return 0 ;;
        *" $3$_nl"*) _old=$(git rev-parse -q --verify "$3") || return 1 ;;
        *) ! _is_protected "${3#refs/heads/}"; return ;;
      esac
      set -- "$_old" "$2" "$3"
      ;;
  esac
  if _is_child "$1" "$2" && _diff_is_plain diff-tree -r --no-commit-id "$2"; then
    [ -n "$_exempt" ] || _note_passed "$1" "$2"
    return 0
  fi
  _range_is_plain "$1" "$2"
}

_is_ordinary() {
  _loaded=
  _branches=
  # shellcheck disable=SC2086 # three arguments a line
  set -- $_input
  # Past this, looking each one up in the list of branches is slower than starting Node.
  [ $# -le 3000 ] || return 1
  while [ $# -ge 3 ]; do
    case $3 in refs/heads/*) _update_is_plain "$1" "$2" "$3" || return 1 ;; esac
    shift 3
  done
}

_is_ordinary && _chain "$@"
. ./parts/hand-over.sh
_hand_over "$@"
_chain "$@"
