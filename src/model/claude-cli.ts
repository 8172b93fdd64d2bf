import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import * as v from 'valibot'
import { BACKEND_VARIABLE } from '../policy/variables.js'
import { parseJson } from '../state/store.js'
import { type BackendReply, type BackendRequest, failureOfStop, malformed, setAsideCertificates } from './backend.js'

const OUTPUT_LIMIT = 4 * 1024 * 1024

// No tools, no MCP servers, no hooks and no project instructions: it can only answer.
const ANSWER_ONLY = [
  ...['--safe-mode', '--settings', '{"disableAllHooks":true}'],
  ...['--tools', '', '--disallowedTools', 'mcp__*', '--strict-mcp-config', '--no-session-persistence'],
]

const resultSchema = v.object({
  subtype: v.string(),
  is_error: v.boolean(),
  result: v.optional(v.string(), ''),
  structured_output: v.optional(v.unknown()),
  stop_reason: v.nullish(v.string()),
})

// With its `verbose` setting on, it prints every message of the conversation, and the result among them.
const outputSchema = v.pipe(
  v.unknown(),
  v.transform((output) => (Array.isArray(output) ? output.findLast((message) => message?.type === 'result') : output)),
  resultSchema,
)

export async function askClaudeCli({
  model,
  system,
  prompt,
  jsonSchema,
  signal,
}: BackendRequest): Promise<BackendReply> {
  const emptyFolder = mkdtempSync(join(tmpdir(), 'safety-hooks-model-'))
  const answerFormat = ['--output-format', 'json', '--json-schema', JSON.stringify(jsonSchema)]
  const child = execa('claude', ['-p', '--model', model, ...ANSWER_ONLY, '--system-prompt', system, ...answerFormat], {
    cwd: emptyFolder,
    input: prompt,
    // Should an administrator's hooks run ours after all, they must not ask a model in turn.
    env: { [BACKEND_VARIABLE]: 'none', NODE_EXTRA_CA_CERTS: setAsideCertificates() ?? process.env.NODE_EXTRA_CA_CERTS },
    maxBuffer: OUTPUT_LIMIT,
    reject: false,
  })
  const stop = (): void => {
    child.kill('SIGKILL')
    // A process that it started may still hold the pipes open.
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
  }
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)
  const { stdout, stderr, failed, exitCode, code } = await child
  signal.removeEventListener('abort', stop)
  rmSync(emptyFolder, { recursive: true, force: true })

  const result = parseJson(stdout ?? '', outputSchema)
  const stopped = failureOfStop(result?.stop_reason)
  if (stopped) return stopped
  if (result?.subtype === 'error_max_structured_output_retries') return malformed('it never had the shape asked for')
  if (failed || (result && (result.is_error || result.subtype !== 'success'))) {
    const said = result?.result || (result?.subtype === 'success' ? '' : result?.subtype)
    throw new Error(`claude: ${said || stderr || code || `exit code ${exitCode}`}`)
  }
  if (!result) return malformed('claude printed no result')
  return { text: result.structured_output === undefined ? result.result : JSON.stringify(result.structured_output) }
}
