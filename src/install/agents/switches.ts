import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { type ParseError, type ParseOptions, parse } from 'jsonc-parser'
import type { JsonForm, SettingsReader } from '../../catalog/agent.js'
import type { AgentName } from '../../catalog/catalog.js'
import { AGENTS } from '../../catalog/catalog.js'
import { fieldsOf } from '../../catalog/fields.js'
import type { Repository } from '../../git/repository.js'
import { decodeText, encodingOf } from '../../text/decode.js'
import { parseJsonc } from '../../text/jsonc.js'
import { bytesOf } from './settings.js'

// The ways in which an agent ignores wiring that is there.

export function settingsReader(repository: Repository): SettingsReader {
  const bytesAt = (path: string): Buffer => bytesOf(resolve(repository.cwd, path.replace(/^~(?=\/)/, homedir)))
  return {
    text: (path) => decodeText(bytesAt(path)),
    json(path) {
      const parsed = parseJsonc(bytesAt(path), path)
      return 'value' in parsed ? fieldsOf(parsed.value) : {}
    },
  }
}

const FORMS: Record<JsonForm, (bytes: Buffer) => boolean> = {
  'is in UTF-16': (bytes) => encodingOf(bytes) !== 'utf-8',
  'starts with a byte order mark': (bytes) => bytes.toString('hex', 0, 3) === 'efbbbf',
  'has comments': (bytes) => breaksUnder(bytes, { disallowComments: true, allowTrailingComma: true }),
  'has a trailing comma': (bytes) => breaksUnder(bytes, { allowTrailingComma: false }),
}

function breaksUnder(bytes: Buffer, options: ParseOptions): boolean {
  const errors: ParseError[] = []
  parse(decodeText(bytes), errors, options)
  return errors.length > 0
}

/** A sentence about what we can read in a settings file but the agent cannot, so that it loads none of its hooks. */
export function unreadableForm(bytes: Buffer, agent: AgentName): string | undefined {
  const { wiring } = AGENTS[agent]
  if (wiring.kind === 'plugin') return undefined
  const { file, accepts } = wiring
  const forms = (Object.keys(FORMS) as JsonForm[]).filter((form) => !accepts?.includes(form) && FORMS[form](bytes))
  if (forms.length === 0) return undefined
  return `${file} ${forms.join(' and ')}, so ${agent} ${accepts ? 'will' : 'may'} not read it`
}
