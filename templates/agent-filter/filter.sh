# shellcheck shell=sh
# shellcheck disable=SC2031,SC2154 # the caller sets $_state and $_agent
# It can only say "this call reads and nothing more", and exit, or leave the call to the program. That gets the bytes
# which were taken from stdin in a variable, and reads the rest itself.
# Read by `run`, and before that by a team's committed agent-hook.sh of any release, with $_state and $_agent set.
_nl='
'
_pass=
# @catalog

# Whether the folder $1 is in a worktree of this repository. Another one has a policy of its own.
_is_ours() {
  _folder=$1
  until [ -e "$_folder/.git" ]; do
    # shellcheck disable=SC3013 # dash, bash and busybox all have -ef
    [ -d "$_folder/.." ] && ! [ "$_folder" -ef / ] || return 1
    _folder=$_folder/..
  done
  _common=$_folder/.git
  if [ -f "$_common" ]; then
    IFS= read -r _link <"$_common"
    case $_link in
      'gitdir: /'*) _common=${_link#gitdir: } ;;
      *) _common=$_folder/${_link#gitdir: } ;;
    esac
    [ ! -f "$_common/commondir" ] || _common=$_common/../..
  fi
  # shellcheck disable=SC3013
  [ "$_common/safety-hooks" -ef "$_state" ]
}

# A subshell, which a damaged file may end.
# shellcheck disable=SC2030
_policy_allows() (
  _hooks=$_state
  # shellcheck source=templates/hooks/parts/policy.sh
  . ../hooks/parts/policy.sh
  _load_policy || exit 2
  _no_team_rule_applies "$1"
)

# Leaves the marks $2 for Guardian's count of the session $1. It fails once so much has been read that Guardian should
# look at the context window again.
_count_read() {
  _marks=
  [ ! -f "$_state/agents/reads/$1" ] || read -r _marks <"$_state/agents/reads/$1"
  [ $((${#_marks} + ${#2})) -le "$_MOST_MARKS" ] && printf %s "$2" >>"$_state/agents/reads/$1"
}

# The agent may still be writing it.
_discard_payload() { exec cat >/dev/null; }

# Takes the lines that call.awk prints after the first.
_answer() {
  _event=$1 _session=$2
  read -r _stored <"$_state/format" && [ "$_stored" = "$_FORMAT" ] || return 1
  [ "$_event" = before-tool ] || [ ! -e "$_state/agents/held/$_session" ] || return 1
  [ "$_event" != notes ] || _discard_payload
  [ $# = 5 ] && _is_ours "$3" || return 1
  [ "$4" = - ] || _policy_allows "$4" || {
    [ $? = 1 ] || export SAFETY_HOOKS_STALE_FILTER=1
    return 1
  }
  [ -f "$_state/agents/last-call/$_agent" ] && true >"$_state/agents/last-call/$_agent" || return 1
  if [ "$_event" = after-tool ]; then
    _count_read "$_session" "$5"
  elif [ -n "$_pass" ]; then
    printf '%s\n' "$_pass"
  fi
}

_filter() {
  if [ "${SAFETY_HOOKS_EVENT-}" = notes ]; then
    set -- "$_state"/agents/held/*
    [ -e "$1" ] || [ -e "$_state/guardian/mail.jsonl" ] || _discard_payload
  fi
  # gawk takes three times as long to start.
  _awk='awk'
  ! command -v mawk >/dev/null || _awk=mawk
  set -f
  IFS=$_nl
  # dd reads once, and leaves the rest. If awk cannot start, od saves what dd took.
  # shellcheck disable=SC2046 # one argument a line
  set -- $(LC_ALL=C dd bs="$_CHUNK" count=1 | {
    LC_ALL=C AGENT=$_agent STATE=$_state "$_awk" -f "$_state/runtime/agent-filter.awk" ||
      { printf '=' && od -An -v -tx1 | sed 's/ *\(..\) */%\1/g' | tr -d '\n'; }
  })
  unset IFS
  set +f
  _start=${1#=}
  [ $# -gt 2 ] && shift && _answer "$@" && exit 0
  export SAFETY_HOOKS_PAYLOAD_START="$_start"
}

case ${SAFETY_HOOKS_EVENT-} in
  '' | *-tool* | notes) [ ! -s "$_state/runtime/agent-filter.awk" ] || _filter 2>/dev/null ;;
esac

# This ends as agent-hook.sh would, without the start of another shell.
if [ "${0##*/}:${SAFETY_HOOKS_PAYLOAD_START+filtered}" = agent-hook.sh:filtered ]; then
  set -- agent "$_agent"
  # shellcheck source=/dev/null
  (. "$_state/run") && exit 0
  [ "$SAFETY_HOOKS_EVENT" = before-tool ] && exit 2
  exit 0
fi
