#!/bin/sh
# safety-hooks
_hook=pre-commit
. ./parts/chain.sh
. ./parts/already-judged.sh
. ./parts/policy.sh
. ./parts/filter.sh

_is_ordinary() {
  _load_policy && _diff=$(_git_diff diff-index --cached --numstat HEAD --) || return 1
  _diff_is_plain diff-index --cached HEAD && return 0
  _ref=$(git symbolic-ref -q HEAD) && _is_sandbox "${_ref#refs/heads/}" || return 1
  _exempt=1
  _diff_is_plain diff-index --cached HEAD
}

_is_ordinary && _chain "$@"
. ./parts/hand-over.sh
_hand_over "$@"
_chain "$@"
