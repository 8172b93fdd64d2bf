#!/bin/sh
# safety-hooks
_hook=pre-push
. ./parts/chain.sh
. ./parts/lfs.sh
. ./parts/already-judged.sh
. ./parts/read-input.sh
. ./parts/policy.sh
. ./parts/filter.sh
. ./parts/update.sh
. ./parts/caller.sh

# git does not list what a mirror push deletes. A sandbox can keep us from seeing the command.
_may_be_mirror() {
  _read_caller || _caller=$(ps -o args= -p "$PPID" 2>/dev/null)
  case $_caller in *--m* | *hook-impl*) return 0 ;; *git*) return 1 ;; *) return 0 ;; esac
}

_update_is_plain() {
  _child='' _exempt=''
  case $3 in refs/heads/*) ;; *) _push_is_plain "$@"; return ;; esac
  _is_protected "${3#refs/heads/}" || _exempt=1
  ! _is_child "$1" "$2" || _child=1
  _push_is_plain "$@" || return 1
  if [ -n "$_child" ]; then
    _diff_is_plain diff-tree -r --no-commit-id "$2"
  elif [ -n "$_exempt" ]; then
    _unpublished_is_plain "$@"
  else
    _range_is_plain "$1" "$2"
  fi
}

_is_ordinary() {
  _may_be_mirror && return 1
  git config --get "remote.$1.mirror" >/dev/null &
  _mirror_setting=$!
  _updates_are_plain && ! wait "$_mirror_setting"
}

_updates_are_plain() {
  [ -n "$_input" ] || return 0
  _load_policy || return 1
  IFS=$_nl
  # shellcheck disable=SC2086 # one argument a line
  set -- $_input
  unset IFS
  for _line; do
    # From the right: the first field is the user's own text, and can hold spaces.
    _old=${_line##* } _line=${_line% *}
    _ref=${_line##* } _line=${_line% *}
    _update_is_plain "$_old" "${_line##* }" "$_ref" || return 1
  done
}

if ! _is_ordinary "$@"; then
  . ./parts/hand-over.sh
  _hand_over "$@"
fi
_chain "$@"
