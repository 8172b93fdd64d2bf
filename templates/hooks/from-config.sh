# shellcheck shell=sh disable=SC2034
# Git 2.54 and later runs this copy from its config: ahead of the hook file, and wherever core.hooksPath points.
_hooks=${_safety_folder:-${0%/*/*}}
_input=
_was_read=
_nl='
'

_chain() { exit 0; }
