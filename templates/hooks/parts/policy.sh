# shellcheck shell=sh
_state=$_hooks/../safety-hooks
_signature=
_filter_id=default
_watched_refs=
_passed=
set -f

# Loads the policy as the rule last compiled it, and fails unless that is still the one in force.
_load_policy() {
  if [ -r "$_state/filter.sh" ]; then
    # shellcheck source=/dev/null
    . "$_state/filter.sh"
  elif [ -f "$_state/runtime/cli.cjs" ]; then
    return 1
  else
    echo "safety-hooks: warning: its files are gone from the git folder, so only the default policy is checked. Install it again." >&2
    # @default-filter
    return 0
  fi
  _refs_are_unmoved && return 0
  IFS=$_nl
  # shellcheck disable=SC2046 # one argument a line
  set -- $(_find_policy_blobs 2>/dev/null)
  unset IFS
  _policy_is_current "$@" || return 1
  _note_checked "$_value"
}

# Saves asking git: whether all that decides the policy reads as it did when git was last asked.
# It goes by content, since a copy of the repository has new modification times.
# The default branch is the last of the refs, and its value is left in $_value.
# shellcheck disable=SC2154 # the compiled policy sets these
_refs_are_unmoved() {
  _signature=$_filter_id
  _value=
  _packed=
  for _name in $_watched_refs; do
    _signature=$_signature,$_value
    _value=
    if [ -f "$_hooks/../$_name" ]; then read -r _value <"$_hooks/../$_name"; else _packed=packed-refs; fi
  done
  _count=0
  for _name in $_packed reftable/tables.list config; do
    [ -f "$_hooks/../$_name" ] || continue
    while read -r _text || [ -n "$_text" ]; do
      # Git answers sooner than the shell reads a long file.
      [ $((_count += 1)) -le 50 ] || { _signature='' && return 1; }
      case $_name:$_text in config:\[branch* | config:\[remote* | config:remote* | config:merge* | config:fetch* | [!c]*)
        _signature=$_text,$_signature
      esac
    done <"$_hooks/../$_name"
  done
  [ -r "$_state/checked" ] && read -r _checked <"$_state/checked" || return 1
  [ "$_checked" != "$_signature,$_value" ] || return 0
  # A commit that has passed leaves the policy alone.
  _find_passed_parent "$_value" && [ "$_checked" = "$_signature,$_parent" ] && _note_checked "$_value"
}

# Notes that the compiled policy holds while the default branch is at $1.
_note_checked() {
  # Overwritten in place: ext4 flushes a file that is truncated.
  [ -z "$_signature" ] || { printf '%s\n' "$_signature,$1" 1<>"$_state/checked"; } 2>/dev/null
  return 0
}

# Notes that the commit $2, whose one parent is $1, has passed every rule's precheck.
_note_passed() { { echo "$_filter_id $1 $2" 1<>"$_state/passed"; } 2>/dev/null; }

# Sets $_parent, if $1 is the commit that passed last, and under this policy.
_find_passed_parent() {
  [ -n "$_passed" ] || { [ -r "$_state/passed" ] && read -r _passed_by _parent _passed <"$_state/passed"; } || return 1
  [ "$_passed_by $_passed" = "$_filter_id $1" ]
}
