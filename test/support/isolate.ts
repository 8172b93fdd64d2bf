import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { AGENT_VARIABLES, fromEveryAgent } from '../../src/catalog/catalog.js'
import { scratchEnvironment } from './environment.mjs'

const PREFIXES = [
  'GIT_',
  'XDG_',
  'SAFETY_HOOKS_',
  'SKIP_RSI_',
  'RSI_',
  ...AGENT_VARIABLES,
  ...fromEveryAgent(({ variables }) => variables.prefixes),
]

// Source that a test calls directly runs git with this process's variables, so they are replaced too.
const root = realpathSync(mkdtempSync(join(tmpdir(), 'safety-hooks-')))
for (const name of Object.keys(process.env)) {
  if (PREFIXES.some((prefix) => name.startsWith(prefix))) {
    delete process.env[name]
  }
}
Object.assign(process.env, scratchEnvironment(root))
afterAll(() => rmSync(root, { recursive: true, force: true }))
