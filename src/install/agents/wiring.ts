import { allBut, type SettingsWiring, type WiredEvent } from '../../catalog/agent.js'
import { AGENTS, type AgentName, HOOK_SCRIPT } from '../../catalog/catalog.js'

/** One item in the list that a settings file keeps for an event. */
export interface WiredEntry {
  /** The agent's name for it. */
  event: string
  entry: Record<string, unknown>
}

/** Room for the Critic's or Guardian's model call, and for an install at the start. Our own deadlines are shorter. */
export const LONG_SECONDS = 60
const USUAL_SECONDS = 10
const SECONDS: Partial<Record<WiredEvent, number>> = {
  'before-tool': LONG_SECONDS,
  prompt: LONG_SECONDS,
  'session-start': LONG_SECONDS,
  // Codex warns at every start about anything longer.
  'session-end': 3,
}

/** The alias serves when the script is gone, as on an older branch under an agent that keeps the hooks it has loaded. */
export function hookCommand(agent: AgentName, event: string): string {
  const otherwise = event === 'notes' ? '' : ` else git safety-hooks agent ${agent};`
  return `f=${HOOK_SCRIPT}; if [ -s $f ]; then sh $f ${agent} ${event};${otherwise} fi`
}

export function entriesFor(agent: AgentName, wiring: SettingsWiring): WiredEntry[] {
  const { matchers, unwired, projectFolder, inBackground } = wiring
  function wired(name: string, event: WiredEvent, matcher: string | undefined): WiredEntry {
    const enter = projectFolder ? `cd "${projectFolder}"; ` : ''
    // At other events a failure would discard the user's prompt, or keep the agent from stopping.
    const command = enter + hookCommand(agent, event) + (event === 'before-tool' ? '' : ' || true')
    return {
      event: name,
      entry: { ...(matcher && { matcher }), ...wiring.entry(command, SECONDS[event] ?? USUAL_SECONDS, event) },
    }
  }
  return Object.entries(AGENTS[agent].protocol.events)
    .filter(([name]) => !unwired?.test(name))
    .flatMap(([name, event]) => {
      if (event !== 'after-tool' || !inBackground) return [wired(name, event, matchers[name])]
      const { reads, edits } = inBackground
      return [
        wired(name, event, allBut(`${reads}|${edits}`)),
        wired(name, 'after-tool-async', `^(${reads}|${edits})$`),
        wired(name, 'notes', `^(${edits})$`),
      ]
    })
}
