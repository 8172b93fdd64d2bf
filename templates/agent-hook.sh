#!/bin/sh
# Hands a coding agent's hook call, which comes on stdin, to the copy of safety-hooks in this clone's git folder.
# Usage, from the work tree's root: sh .vault-rsi/agent-hook.sh AGENT EVENT
# Written by `safety-hooks install --agent`. Commit it, and do not edit it.
agent=$1
event=$2

git_dir=.git
if ! [ -d .git ]; then
  # A linked worktree says where its git folder is, which saves asking git.
  { IFS= read -r link <.git; } 2>/dev/null
  git_dir=${link#gitdir: }
  if [ -f "$git_dir/commondir" ] && [ -d "$git_dir/../../safety-hooks" ]; then
    git_dir=$git_dir/../..
  else
    git_dir=$(git rev-parse --git-common-dir 2>/dev/null)
  fi
fi
state=$git_dir/safety-hooks

is_installed() {
  [ -s "$state/run" ] && [ -f "$state/runtime/cli.cjs" ]
}

find_program() {
  program=node_modules/.bin/safety-hooks
  [ -x "$program" ] || { program=safety-hooks && command -v "$program" >/dev/null; }
}

# A fresh clone installs from a program that is already on this machine. Nothing is downloaded.
if [ "$event" = session-start ] && ! is_installed && [ ! -e "$state/uninstalled" ] && find_program; then
  "$program" install --hooks-only </dev/null >&2 && export SAFETY_HOOKS_JUST_INSTALLED=1
fi

if is_installed; then
  export SAFETY_HOOKS_EVENT="$event"
  if [ -r "$state/runtime/agent-filter.sh" ]; then
    # It answers a call that only reads, and exits.
    _state=$state _agent=$agent
    # shellcheck source=/dev/null
    . "$state/runtime/agent-filter.sh"
  elif [ "$event" = notes ]; then
    # A release from before the filter would record the call a second time.
    exit 0
  fi
  # The agent waits this long for a prompt's hook.
  [ "$event" != prompt ] || export SAFETY_HOOKS_WAIT_SECONDS=60
  sh "$state/run" agent "$agent" && exit 0
  # A crash denies a tool call, which most agents would otherwise run. It blocks nothing else.
  [ "$event" = before-tool ] && exit 2
  exit 0
fi

[ "$event" = before-tool ] || [ "$event" = session-start ] || exit 0

if find_program; then
  advice="Run: $program install --hooks-only"
elif grep -qs '"safety-hooks" *:' package.json; then
  advice="Install the project's packages, then run: node_modules/.bin/safety-hooks install --hooks-only"
else
  advice='Put safety-hooks on PATH, as its README shows, then run: safety-hooks install --hooks-only'
fi
warning="safety-hooks is not installed in this clone, so nothing guards this agent. $advice"

# Each agent has its own form for a warning that stops nothing.
case $agent:$event in
  # @warnings
  *) printf '{"systemMessage":"%s"}\n' "$warning" ;;
esac
