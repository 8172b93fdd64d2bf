# shellcheck shell=sh disable=SC2034,SC2154
# Git 2.54 and later runs this copy from its config: ahead of the hook file, and wherever core.hooksPath points.
_hooks=${_safety_folder:-${0%/*/*}}
_input=
_was_read=
_nl='
'
# Git goes on to the hook file, even after a refusal. The note tells ours that the change is judged, and how.
[ -z "${_safety_folder-}" ] ||
  trap '_status=$?; umask 002; { echo "$PPID $_status" 1<>"$_hooks/notes/$_hook-${GIT_DIR##*/}"; } 2>/dev/null; exit "$_status"' EXIT

_chain() { exit 0; }
