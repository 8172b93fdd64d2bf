import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Policy } from '../policy/schema.js'
import { MODEL_BACKENDS } from '../policy/sections/critic.js'
import { BACKEND_VARIABLE } from '../policy/variables.js'

export type Backend = Exclude<(typeof MODEL_BACKENDS)[number], 'none'>

export type ModelSetup =
  | { ready: true; backend: Backend }
  /** `missing` is a sentence that says what to set. */
  | { ready: false; missing: string }

const NOT_OPTED_IN =
  `No model is switched on. To opt in, set ${BACKEND_VARIABLE}, or model.backend in the policy, ` +
  'to anthropic, claude-cli or openai.'

function isOnPath(program: string): boolean {
  const names = process.platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program]
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => names.some((name) => existsSync(join(folder, name))))
}

/** Whether a model may be asked. Cheap: it starts nothing and loads no SDK. A key alone is not consent. */
export function modelSetup(policy: Policy): ModelSetup {
  const backend = process.env[BACKEND_VARIABLE] || policy.model.backend
  const lacking = (missing: string): ModelSetup => ({ ready: false, missing })
  switch (backend) {
    case 'none':
      return lacking(NOT_OPTED_IN)
    case 'anthropic':
      return process.env.ANTHROPIC_API_KEY || process.env.ANTHROPIC_AUTH_TOKEN
        ? { ready: true, backend }
        : lacking('The anthropic back end needs ANTHROPIC_API_KEY, which is not set.')
    case 'claude-cli':
      return isOnPath('claude') ? { ready: true, backend } : lacking('The claude-cli back end needs claude on PATH.')
    case 'openai':
      return process.env.OPENAI_API_KEY || process.env.OPENAI_BASE_URL
        ? { ready: true, backend }
        : lacking('The openai back end needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server that takes no key.')
    default:
      return lacking(
        `${BACKEND_VARIABLE} is ${JSON.stringify(backend)}; it must be one of ${MODEL_BACKENDS.join(', ')}.`,
      )
  }
}
