// Runs inside the network namespace: serves Guardian's model, which always gives one answer, while a client runs.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'

const [content, program, ...args] = process.argv.slice(2)
const server = createServer((request, response) => {
  request.resume()
  response.writeHead(200, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ choices: [{ finish_reason: 'stop', message: { content } }] }))
}).listen(0, '127.0.0.1')
await once(server, 'listening')

const env = {
  ...process.env,
  SAFETY_HOOKS_MODEL_BACKEND: 'openai',
  OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
  OPENAI_API_KEY: 'dummy-key',
}
const [exitCode] = await once(spawn(program, args, { env, stdio: 'inherit' }), 'exit')
process.exit(exitCode ?? 1)
