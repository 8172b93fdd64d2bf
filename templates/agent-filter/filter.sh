# shellcheck shell=sh
# shellcheck disable=SC2154 # `run` sets $_state and defines _start
# Read by `run` for `agent NAME`. It can only say "this call reads and nothing more", or hand the call to the program.
_agent=$2
_nl='
'
_pass=
_changes_files() { false; }
# @catalog

# Fails with this where the policy has to be compiled again.
_STALE=3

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

# Leaves the marks $2 for Guardian's count of the session $1. It fails when the program has something to say, or when so
# much has been read that Guardian should look at the context window again.
_count_read() {
  [ ! -e "$_state/agents/held/$1" ] || return 1
  _marks=
  [ ! -f "$_state/agents/reads/$1" ] || read -r _marks <"$_state/agents/reads/$1"
  [ $((${#_marks} + ${#2})) -le "$_MOST_MARKS" ] && printf %s "$2" >>"$_state/agents/reads/$1"
}

_only_reads() (
  [ "${#_payload}" -le "$_LONGEST_PAYLOAD" ] && ! _changes_files "$_payload" || exit 1
  read -r _stored <"$_state/format" && [ "$_stored" = "$_FORMAT" ] || exit 1
  set -f
  IFS=$_nl
  # shellcheck disable=SC2046 # one argument a line
  set -- $(printf '%s\n' "${_payload%"$_nl"}" |
    LC_ALL=C AGENT=$_agent MAIL_FILE=$_state/guardian/mail.jsonl awk -f "$_state/runtime/agent-filter.awk")
  unset IFS
  [ $# = 5 ] && _is_ours "$2" || exit 1
  if [ "$3" != - ]; then
    _hooks=$_state
    # shellcheck source=templates/hooks/parts/policy.sh
    . ../hooks/parts/policy.sh
    _load_policy || exit "$_STALE"
    _no_team_rule_applies "$3" || exit 1
  fi
  [ -f "$_state/agents/last-call/$_agent" ] && true >"$_state/agents/last-call/$_agent" || exit 1
  if [ "$1" = after-tool ]; then
    _count_read "$4" "$5" || exit 1
  elif [ -n "$_pass" ]; then
    printf '%s\n' "$_pass"
  fi
)

command -v tr >/dev/null || return 0
# A variable cannot hold a NUL, and would lose the last line feeds without the dot.
_payload=$(head -c "$_READ_LIMIT" 2>/dev/null | LC_ALL=C tr '\000' '\001' && echo .)
_payload=${_payload%.}
[ -n "$_payload" ] || return 0

_only_reads 2>/dev/null && exit 0
[ $? = 1 ] || export SAFETY_HOOKS_STALE_FILTER=1
case $_payload in
  *"$_NUL_MARK"*) printf %s "$_payload" 2>/dev/null | LC_ALL=C tr '\001' '\000' | _start "$@" ;;
  *) printf %s "$_payload" 2>/dev/null | _start "$@" ;;
esac
exit
