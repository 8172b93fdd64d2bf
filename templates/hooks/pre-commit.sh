#!/bin/sh
# safety-hooks
_hook=pre-commit
. ./parts/chain.sh
. ./parts/already-judged.sh
. ./parts/policy.sh
. ./parts/filter.sh
. ./parts/staged.sh

# Reads the files where it can, which saves a process.
_find_head() {
  _from='' _to=''
  [ ! -f "${GIT_DIR:-.git}/HEAD" ] || read -r _from <"${GIT_DIR:-.git}/HEAD"
  [ ! -f "$_hooks/../${_from#ref: }" ] || read -r _from <"$_hooks/../${_from#ref: }"
  case $_from in '' | *[!0-9a-f]*) _from=$(git rev-parse -q --verify HEAD) ;; esac
}

_is_ordinary() {
  _load_policy && _find_head || return 1
  # The commit leaves out what `git add -N` has marked.
  set -- diff-index --cached --ita-invisible-in-index "$_from"
  _note_staged
  _read_diff '' "$@" && _diff_is_plain "$@" && return 0
  _withdraw_staged
  _ref=$(git symbolic-ref -q HEAD) && _is_sandbox "${_ref#refs/heads/}" || return 1
  _exempt=1
  _diff_is_plain "$@"
}

_is_ordinary && _chain "$@"
. ./parts/hand-over.sh
_hand_over "$@"
_chain "$@"
