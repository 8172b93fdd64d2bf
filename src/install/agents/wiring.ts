import { LAUNCHER } from '../../agents/settings-files.js'
import { AGENTS, type AgentName } from '../../catalog/catalog.js'
import type { HookEvent } from '../../catalog/protocol.js'

/** One item in the list that a settings file keeps for an event. */
export interface WiredEvent {
  event: string
  entry: Record<string, unknown>
}

/** Room for the Critic's model call before an MCP tool. Our own deadlines are shorter. */
const GATE_SECONDS = 60
const WATCH_SECONDS = 10
/** Codex warns at every start about anything longer. */
const SESSION_END_SECONDS = 3
const NOT_INSTALLED =
  'safety-hooks is not installed in this clone, so nothing guards this agent. ' +
  'Add the package, then run: npx --no-install safety-hooks install'

function scriptFor(agent: AgentName, event: HookEvent): string {
  const { projectFolder, warning } = AGENTS[agent].wiring
  const enter = projectFolder ? `cd "${projectFolder}"; ` : ''
  const locate = 'git_dir=.git; [ -d .git ] || git_dir=$(git rev-parse --git-common-dir 2>/dev/null)'
  // A crash must deny a tool call, where most agents would run it, and must never block at any other event.
  const run = `sh "$git_dir/${LAUNCHER}" agent ${agent} || exit ${event === 'before-tool' ? 2 : 0}`
  const warns = event === 'before-tool' || event === 'session-start'
  const otherwise = warns ? ` else echo '${JSON.stringify(warning(NOT_INSTALLED, event))}';` : ''
  return `${enter}${locate}; if [ -s "$git_dir/${LAUNCHER}" ] && [ -f "$git_dir/safety-hooks/runtime/cli.cjs" ]; then ${run};${otherwise} fi`
}

export function wiringOf(agent: AgentName): WiredEvent[] {
  const { matchers, unwired, entry } = AGENTS[agent].wiring
  return Object.entries(AGENTS[agent].protocol.events)
    .filter(([name]) => !unwired?.test(name))
    .map(([name, event]) => {
      const isGate = event === 'before-tool'
      const matcher = matchers[name]
      const watchSeconds = event === 'session-end' ? SESSION_END_SECONDS : WATCH_SECONDS
      const handler = entry(scriptFor(agent, event), isGate ? GATE_SECONDS : watchSeconds, isGate)
      return { event: name, entry: { ...(matcher && { matcher }), ...handler } }
    })
}
