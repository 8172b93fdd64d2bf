import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { delimiter, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** A whole message whose text is `answer`, as JSON unless it is a string. */
export function answers(answer, stopReason = 'end_turn') {
  const text = typeof answer === 'string' ? answer : JSON.stringify(answer)
  const content = [
    { type: 'thinking', thinking: 'Reading.', signature: 's' },
    { type: 'text', text },
  ]
  const usage = { input_tokens: 1, output_tokens: 1 }
  return {
    body: { id: 'm1', type: 'message', role: 'assistant', model: 'mock', content, stop_reason: stopReason, usage },
  }
}

/** The same from a server that speaks OpenAI's chat completions. */
export function completes(answer, finishReason = 'stop') {
  const content = typeof answer === 'string' ? answer : JSON.stringify(answer)
  return { body: { choices: [{ index: 0, finish_reason: finishReason, message: { role: 'assistant', content } }] } }
}

export function failsWith(status: number, headers = { 'retry-after-ms': '1' }) {
  return { status, headers, body: { type: 'error', error: { type: 'api_error', message: `status ${status}` } } }
}

/** Sends nothing. */
export const HANGS = { hang: 'before the headers' }
/** Sends the headers and half a body. */
export const STALLS = { hang: 'in the body' }

/**
 * A loopback Anthropic API that closes when the test ends. It gives the replies in turn and repeats the last.
 * A reply may be a function of the request's body. `env` opts in and points the SDK here, and `openAiEnv` the other SDK.
 */
export async function modelServer(...replies) {
  return listen(createServer(), 'http', replies)
}

/** As `modelServer`, over TLS with this key and certificate. */
export async function tlsModelServer(keyAndCert, ...replies) {
  return listen(createTlsServer(keyAndCert), 'https', replies)
}

async function listen(server, scheme, replies) {
  const requests = []
  let script = replies
  server.on('request', async (request, response) => {
    const body = await json(request)
    requests.push({ url: request.url, headers: request.headers, body })
    const next = script.length > 1 ? script.shift() : script[0]
    const reply = typeof next === 'function' ? await next(body) : next
    if (reply === HANGS) return
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers })
    if (reply === STALLS) response.write('{"id":')
    else response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return {
    requests,
    /** Replaces the replies still to come. */
    reply(...next) {
      script = next
    },
    env: {
      SAFETY_HOOKS_MODEL_BACKEND: 'anthropic',
      ANTHROPIC_API_KEY: 'dummy-key',
      ANTHROPIC_BASE_URL: `${scheme}://127.0.0.1:${server.address().port}`,
    },
    openAiEnv: {
      SAFETY_HOOKS_MODEL_BACKEND: 'openai',
      OPENAI_API_KEY: 'dummy-key',
      OPENAI_BASE_URL: `${scheme}://127.0.0.1:${server.address().port}/v1`,
    },
  }
}

/** What `claude -p --output-format json` prints for a good answer. */
export function claudeResult(answer, fields = {}) {
  return { type: 'result', subtype: 'success', is_error: false, result: '', structured_output: answer, ...fields }
}

/** Puts a stand-in `claude` in a scratch folder. It prints `output`, or with `HANGS` never ends. */
export function standInClaude({ root, env }, output, exitCode = 0) {
  const folder = join(root, 'stand-in')
  const log = join(folder, 'calls.jsonl')
  const printed = typeof output === 'string' ? output : JSON.stringify(output)
  const program = `#!${process.execPath}
const fs = require('node:fs')
const call = { args: process.argv.slice(2), stdin: fs.readFileSync(0, 'utf8'), files: fs.readdirSync('.'), env: process.env }
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(call) + '\\n')
${output === HANGS ? 'setTimeout(() => {}, 60_000)' : `console.log(${JSON.stringify(printed)})`}
process.exitCode = ${exitCode}
`
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'claude'), program, { mode: 0o755 })
  return {
    env: { SAFETY_HOOKS_MODEL_BACKEND: 'claude-cli', PATH: `${folder}${delimiter}${env.PATH}` },
    calls: () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
  }
}
