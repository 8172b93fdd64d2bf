#!/bin/sh
# safety-hooks
_hook=pre-receive
. ./parts/chain.sh
_input=$(cat)
_was_read=1
# Not from $0: a host may run this from a folder of its own.
_state=${GIT_DIR:-.}/safety-hooks
[ -d "$_state" ] || _state=$(git rev-parse --git-common-dir)/safety-hooks
# @shared

case $_input in *" refs/heads/"*) ;; *) _chain "$@" ;; esac
# A pushed refs/replace/ entry must not change what the rules see.
printf '%s\n' "$_input" | GIT_NO_REPLACE_OBJECTS=1 sh "$_state/run" hook pre-receive
_status=$?
case $_status in
  0) _chain "$@" ;;
  20) exit 1 ;;
esac
echo "${GL_PROTOCOL:+GL-HOOK-ERR: }safety-hooks: refused, because its rules could not run on the server (exit code $_status). Ask its administrator to run: safety-hooks doctor" >&2
exit 1
