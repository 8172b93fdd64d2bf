# shellcheck shell=sh
# Sets $_caller to the words of the git that runs this hook, with nothing between them. Only Linux tells so cheaply.
_read_caller() {
  _caller=
  [ -r "/proc/$PPID/cmdline" ] || return 1
  while IFS= read -r _line || [ -n "$_line" ]; do _caller=$_caller$_line; done <"/proc/$PPID/cmdline"
}
