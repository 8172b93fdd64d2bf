# shellcheck shell=sh
_session='' _by_agent='' # @agent-variables

# Runs the rule, and ends this script if it refuses.
_hand_over() {
  _status=127
  if [ -s "$_state/run" ]; then
    printf %s "$_input" 2>/dev/null | SAFETY_HOOKS_GIT_PID=$PPID sh "$_state/run" hook "$_hook" "$@"
    _status=$?
  fi
  case $_status in 0) return 0 ;; 20) exit 1 ;; esac
  if [ "${SKIP_RSI_HOOK-}" = 1 ]; then
    _log_override
    return 0
  fi
  {
    echo "safety-hooks: refused, because this change needs its rules and they could not run (exit code $_status)."
    echo
    echo "  Repair it:        make sure that Node 20 or later is on PATH, and install safety-hooks again"
    [ "$_hook" != reference-transaction ] || echo "  See what is left: git status"
    [ -n "$_by_agent" ] ||
      echo "  In an emergency:  repeat the command with SKIP_RSI_HOOK=1   (logged)"
  } >&2
  exit 1
}

# The rule's own log line, for when Node cannot write it.
_log_override() {
  # One git command can run two hooks.
  [ "$(cat "$_state/last-override" 2>/dev/null)" != "$PPID" ] || return 0
  _detail=$(
    printf '%s' "$_hook unchecked, as the rules could not run, by $(git config user.name) <$(git config user.email)>" \
      "${SKIP_RSI_REASON:+, reason: $SKIP_RSI_REASON}: $_diff $_input" |
      LC_ALL=C tr -c ' -~' ' ' | sed -E 's#://[^/ ]*@#://[redacted]@#g; s/[A-Za-z0-9_-]{20,}/[redacted]/g' | cut -c 1-500
  )
  _line="$(date -u +%Y-%m-%dT%H:%M:%S.000Z) | 04-override | $_detail"
  printf '%s\n' "$_line" >&2
  _run=${SAFETY_HOOKS_RUN_ID:-$_session}
  _run=$(printf %s "${_run:-local-${_line%%T*}}" | LC_ALL=C tr -c 'A-Za-z0-9_.-' _ | sed 's/^\./_/' | cut -c 1-128)
  _run=${SAFETY_HOOKS_CAMPAIGN_DIR:-$_state}/safeguards/$_run
  { mkdir -p "$_run" && printf '%s\n' "$_line" >>"$_run/SAFEGUARDS_LOG.txt" && echo "$PPID" >"$_state/last-override"; } 2>/dev/null
}
