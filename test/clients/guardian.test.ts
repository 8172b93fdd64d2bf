import { randomUUID } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { expect, inject, test } from 'vitest'
import { wiredRepository } from '../agents/support.js'
import { suggestion } from '../guardian/support.js'
import { CLIENTS, driveClient } from './clients.mjs'

const REVIEWER = fileURLToPath(new URL('with-reviewer.mjs', import.meta.url))
const ANSWER = JSON.stringify({
  suggestions: ['Finish the last line.', 'Rename the file.'].map((text) => suggestion(text, { file: 'src/a.txt' })),
})

test('Claude Code takes a typed "guardian review", and then "1"', async () => {
  const folder = await wiredRepository(['claude'])
  const session = randomUUID()
  function type(prompt, sessionFlag) {
    const command = (modules) => [
      ...[process.execPath, REVIEWER, ANSWER, ...CLIENTS.claude.command(modules, prompt)],
      ...[sessionFlag, session, '--output-format', 'stream-json', '--verbose'],
    ]
    return driveClient(folder, inject('clientModules'), { ...CLIENTS.claude, command }, { calls: [] })
  }

  const review = await type('guardian review', '--session-id')
  expect(review.output).toMatch(/Finish the last line.*Rename the file.*Reply with just a/s)
  expect(review.request).toContain('The user addressed Guardian')
  expect(review.request).not.toContain('Finish the last line')

  const answer = await type('1', '--resume')
  expect(answer.output).toContain('Accepted 1 suggestion')
  expect(answer.request).toContain('The user accepted this suggestion from Guardian for src/a.txt:1: Finish the last')
  expect(answer.request).not.toContain('Rename the file')
  expect(JSON.parse(await folder.sh('safety-hooks guardian respond --json')).open).toMatchObject([{ number: 2 }])
  expect(await folder.sh('logs')).not.toContain('-error')
})
