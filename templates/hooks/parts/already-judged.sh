# shellcheck shell=sh
_note=$_safety/notes/$_hook-${GIT_DIR##*/}
if [ -s "$_note" ] && read -r _pid _status <"$_note" && [ -n "$_status" ]; then
  # Under Python pre-commit, git is not our parent.
  if [ "$_pid" = "$PPID" ] || [ "${0%.legacy}" != "$0" ]; then
    # Overwritten in place: ext4 flushes a file that is truncated.
    if { echo 1<>"$_note"; } 2>/dev/null; then
      [ "$_status" = 0 ] || exit 1
      _chain "$@"
    fi
  fi
fi
