import { spawn } from 'node:child_process'

const asText = (chunks: Buffer[]) =>
  Buffer.concat(chunks)
    .toString()
    .replace(/\r?\n$/, '')

/**
 * Never rejects: gives `exitCode`, and `stdout`, `stderr` and `all` without their last line end, once they close.
 * The promise holds the running `child`, whose stdin stays open if `input` is null. execa costs three times as much.
 */
export function runProgram(program, args, { input = '', ...options }) {
  const child = spawn(program, args, options)
  const chunks = { stdout: [], stderr: [], all: [] }
  for (const stream of ['stdout', 'stderr'])
    child[stream].on('data', (chunk) => {
      chunks[stream].push(chunk)
      chunks.all.push(chunk)
    })
  child.on('error', ({ message }) => chunks.all.push(Buffer.from(message)))
  // A program need not read its input.
  child.stdin.on('error', () => {})
  if (input !== null) child.stdin.end(input)
  const ended = new Promise((resolve) => {
    child.on('close', (exitCode) => {
      resolve({ exitCode, stdout: asText(chunks.stdout), stderr: asText(chunks.stderr), all: asText(chunks.all) })
    })
  })
  return Object.assign(ended, { child })
}
