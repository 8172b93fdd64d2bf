# shellcheck shell=sh disable=SC2154
# Git goes on to the hook file, even after a refusal. The note tells ours that the change is judged, and how.
[ -z "${_safety_folder-}" ] ||
  trap '_status=$?; umask 002; { echo "$PPID $_status" 1<>"$_hooks/notes/$_hook-${GIT_DIR##*/}"; } 2>/dev/null; exit "$_status"' EXIT
