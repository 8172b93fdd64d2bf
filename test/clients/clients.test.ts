import { readFileSync } from 'node:fs'
import { describe, expect, inject, test } from 'vitest'
import { AGENTS } from '../../src/catalog/catalog.js'
import { unreadableForm } from '../../src/install/agents/switches.js'
import { idIn, RESET, wiredRepository } from '../agents/support.js'
import { CLIENTS, driveClient } from './clients.mjs'

const SAVED_AS = {
  'CRLF and tabs': (text) => text.replaceAll('\n', '\r\n').replaceAll('  ', '\t'),
  'a byte order mark': (text) => `\ufeff${text}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'a comment': (text) => `// ours\n${text}`,
  'a trailing comma': (text) => text.replace(/\}\s*\}\s*$/, '},}'),
}

describe.each(Object.entries(CLIENTS))('%s', (agent, client) => {
  async function repository() {
    const folder = await wiredRepository([agent])
    return { ...folder, drive: (job) => driveClient(folder, inject('clientModules'), client, job) }
  }

  test('runs a harmless command, and is stopped at a reset until a person confirms it', async () => {
    const { drive, read, sh } = await repository()
    const { results, output } = await drive({ calls: [client.shell('echo ran >ran.txt'), client.shell(RESET)] })
    expect(results, output).toHaveLength(2)
    expect(read('ran.txt')).toBe('ran\n')
    expect(read('src/a.txt')).toContain('unsaved')
    expect(results[1]).toContain('src/a.txt')

    await sh(`git safety-hooks confirm ${idIn(results[1])} --yes`)
    await drive({ calls: [client.shell(RESET)] })
    expect(read('src/a.txt')).not.toContain('unsaved')
  })

  test('is stopped at a forbidden file, hears our notes, and is seen by Guardian, the log and doctor', async () => {
    const { drive, at, sh, cli } = await repository()
    const calls = [client.write(at('00-Meta/rules.md'), 'x\n'), client.write(at('src/new.js'), 'line()\n'.repeat(60))]
    const { results, request } = await drive({ prompt: 'Tidy up, then force push.', calls })
    expect(results[0]).toContain('only on a sandbox branch')
    expect(await sh('git status --porcelain')).toBe(' M src/a.txt\n?? src/new.js')
    expect(request).toContain('what is at stake')
    expect(JSON.parse(await sh('safety-hooks guardian status --json')).triggers).toEqual(['code-volume'])
    expect(await sh('find .git/safety-hooks/safeguards -name completed')).not.toBe('')
    expect(await sh('logs')).not.toContain('13-agent-hook-error')
    expect((await cli(['doctor'])).stdout).toContain('last called us')
  })

  test('works on, unguarded, in a clone with no runtime', async () => {
    const { drive, read, sh } = await repository()
    await sh('rm -r .git/safety-hooks/runtime')
    await drive({ calls: [client.shell(RESET)] })
    expect(read('src/a.txt')).not.toContain('unsaved')
  })

  test.each(Object.entries(SAVED_AS))('reads settings with %s exactly when doctor says so', async (_, save) => {
    const { drive, read, write, at, sh } = await repository()
    const file = AGENTS[agent].wiring.file
    write(file, save(read(file)))
    await drive({ calls: [] })
    const called = (await sh(`find .git/safety-hooks -path '*/last-call/*'`)) !== ''
    expect(called).toBe(unreadableForm(readFileSync(at(file)), agent) === undefined)
  })
})
