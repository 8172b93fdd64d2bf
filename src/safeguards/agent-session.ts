import { AGENT_VARIABLES, SESSION_VARIABLES } from '../catalog/catalog.js'

export function agentSessionId(): string | undefined {
  return SESSION_VARIABLES.map((name) => process.env[name]).find(Boolean)
}

/** A hint only, since a command can unset these. It changes wording, never a decision. */
export function agentIsRunning(): boolean {
  return AGENT_VARIABLES.some((name) => process.env[name])
}
