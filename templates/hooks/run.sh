#!/bin/sh
# Starts the copy of safety-hooks that lives beside this file.
# The agent's filter reads it in a subshell, with $_state set.
[ "${0##*/}" = agent-hook.sh ] || _state=${0%/*}
_program=$_state/runtime/cli.cjs
if ! [ -s "$_program" ]; then
  echo "safety-hooks: its program is gone from the git folder. Install it again." >&2
  exit 127
fi

case ${1-} in
  hook | agent)
    # Extra certificates slow Node's start, and a project's own options can stop it.
    [ -z "${NODE_EXTRA_CA_CERTS-}" ] || export SAFETY_HOOKS_CA_CERTS="$NODE_EXTRA_CA_CERTS"
    unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
    ;;
esac

if [ "$#:${1-}:${SAFETY_HOOKS_PAYLOAD_START+filtered}" = 2:agent: ] && [ -r "$_state/runtime/agent-filter.sh" ]; then
  _agent=$2
  # shellcheck source=/dev/null
  . "$_state/runtime/agent-filter.sh"
fi

_known=
[ ! -r "$_state/node-path" ] || IFS= read -r _known <"$_state/node-path"

# Becomes the program if $_node is a Node that can run it.
# shellcheck disable=SC3013 # dash, bash and busybox all have -ef and -nt
_try() {
  [ -f "$_node" ] && [ -x "$_node" ] || return 0
  if [ "$_node" -ef "$_known" ] && [ "$_state/node-path" -nt "$_node" ]; then
    exec "$_node" "$_program" "$@"
  fi
  case $("$_node" --version 2>/dev/null </dev/null) in
    v[2-9][0-9].* | v[1-9][0-9][0-9].*) exec "$_node" "$_program" "$@" ;;
  esac
}

_start() {
  _rest=$PATH:
  while [ -n "$_rest" ]; do
    _node=${_rest%%:*}/node _rest=${_rest#*:}
    _try "$@"
  done

  for _node in "$_known" \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
    "${FNM_DIR:-$HOME/.local/share/fnm}"/node-versions/*/installation/bin/node \
    "$HOME/Library/Application Support/fnm"/node-versions/*/installation/bin/node \
    "${VOLTA_HOME:-$HOME/.volta}"/tools/image/node/*/bin/node \
    "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
    "${MISE_DATA_DIR:-$HOME/.local/share/mise}"/installs/node/*/bin/node \
    "${NODENV_ROOT:-$HOME/.nodenv}"/versions/*/bin/node \
    /opt/homebrew/bin/node; do
    _try "$@"
  done

  echo "safety-hooks: found no Node 20 or later on PATH, where it was at install, or in a version manager." >&2
  exit 127
}

# Whether the agent is waiting for a call that will probably take a snapshot here.
_expects_snapshot() {
  case ${SAFETY_HOOKS_PAYLOAD_START+filtered}:${SAFETY_HOOKS_EVENT-} in
    filtered: | filtered:*-tool) ;;
    *) return 1 ;;
  esac
  # After a failure, snapshots pause.
  set -- "$_state"/snapshots/failures/*
  [ ! -e "$1" ] && [ -d "$_state/snapshots" ] && [ -e .git ] && [ -s "$_state/runtime/status-ahead.sh" ] &&
    command -v timeout >/dev/null
}

if _expects_snapshot; then
  export SAFETY_HOOKS_STATUS_AHEAD="$PWD"
  # The pipe is for git to write to. One shell starts both, and reaps git while it waits for Node: an orphan would stay
  # a zombie in a container that has no init.
  # shellcheck source=/dev/null
  { true | { exec 4<&0 <&3 3<&- && . "$_state/runtime/status-ahead.sh"; (_start "$@"); exit; }; } 3<&0
else
  _start "$@"
fi
