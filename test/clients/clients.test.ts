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
  'a trailing comma': (text) => text.replace(/\s*\}\s*$/, ',}'),
}

/** A project setting that switches hooks off, as an edit of the file's JSON. Codex's is tested below. */
const SWITCHES = {
  claude: ['.claude/settings.local.json', { disableAllHooks: true }],
  gemini: ['.gemini/settings.json', { hooksConfig: { enabled: false } }],
  copilot: ['.github/copilot/settings.json', { disableAllHooks: true }],
  qwen: ['.qwen/settings.json', { disableAllHooks: true }],
  pi: ['.pi/settings.json', { extensions: ['-extensions/safety-hooks.js'] }],
  droid: ['.factory/hooks.json', { hooksDisabled: true }],
}

async function repositoryFor(agent, alsoWired = []) {
  const folder = await wiredRepository([agent, ...alsoWired])
  return { ...folder, drive: (job) => driveClient(folder, inject('clientModules'), CLIENTS[agent], job) }
}

describe.each(Object.entries(CLIENTS))('%s', (agent, client) => {
  const repository = () => repositoryFor(agent)
  const { wiring } = AGENTS[agent]

  test('runs a harmless command, and is stopped at a reset until a person confirms it', async () => {
    const { drive, read, sh } = await repository()
    const calls = [client.shell('echo ran >ran.txt'), client.shell(RESET)]
    const { results, output, failure } = await drive({ calls })
    expect(failure, output).toBeNull()
    expect(results, output).toHaveLength(2)
    expect(read('ran.txt')).toBe('ran\n')
    expect(read('src/a.txt')).toContain('unsaved')
    expect(results[1]).toContain('src/a.txt')

    await sh(`git safety-hooks confirm ${idIn(results[1])} --yes`)
    const { request } = await drive({ prompt: 'guardian status', calls: [client.shell(RESET)] })
    expect(read('src/a.txt')).not.toContain('unsaved')
    if (!client.skips?.includes('prompt')) expect(request).toContain('The user addressed Guardian')
  })

  test('is stopped at a forbidden file, hears our notes, and is seen by Guardian, the log and doctor', async () => {
    const { drive, at, sh, cli } = await repository()
    const calls = [client.write(at('00-Meta/rules.md'), 'x\n'), client.write(at('src/new.js'), 'line()\n'.repeat(60))]
    const { results, request } = await drive({ prompt: 'Tidy up, then force push.', calls })
    expect(results[0]).toContain('only on a sandbox branch')
    expect(await sh('git status --porcelain')).toBe(' M src/a.txt\n?? src/new.js')
    if (!client.skips?.includes('prompt')) expect(request).toContain('what is at stake')
    expect(JSON.parse(await sh('safety-hooks guardian status --json')).triggers).toEqual(['code-volume'])
    if (!client.skips?.includes('session-end'))
      expect(await sh('find .git/safety-hooks/safeguards -name completed')).not.toBe('')
    expect(await sh('logs')).not.toContain('13-agent-hook-error')
    expect((await cli(['doctor'])).stdout).toContain('last called us')
  })

  test('loses a file through a program that nobody reads, is told, and gets it back', async () => {
    const { drive, read, write, sh } = await repository()
    write('notes.txt', 'the only copy\n')
    await sh('cp "$(command -v rm)" ../bin/tidy')
    const calls = [
      client.shell('../bin/tidy notes.txt'),
      client.shell('test -e notes.txt || echo gone >gone.txt'),
      client.shell('git safety-hooks undo --yes'),
    ]
    const { request, output } = await drive({ calls })
    expect(read('gone.txt'), output).toBe('gone\n')
    expect(request).toMatch(/safety-hooks undo \w/)
    expect(read('notes.txt')).toBe('the only copy\n')
  })

  test('runs commands that only read with no Node before or after them', async () => {
    const { drive, read, write } = await repository()
    const countingNode = `#!/bin/sh\n[ "$2" != agent ] || echo "$SAFETY_HOOKS_EVENT" >>"\${0%/*}/started"\nexec '${process.execPath}' "$@"\n`
    write('../bin/node', countingNode, { mode: 0o755 })
    const commands = ['git status --short', 'grep -n unsaved src/a.txt | head -3', 'ls src', 'touch made.txt']
    const { results } = await drive({ calls: commands.map(client.shell) })
    expect(results[1]).toContain('2:unsaved')
    expect(read('../bin/started').match(/.*-tool/g)).toEqual(['before-tool', 'after-tool'])
  })

  test('works on in a fresh clone that has no program, and installs it once it has', async () => {
    const { drive, read, sh } = await repository()
    await sh('mv ../work ../origin; git clone -q ../origin ../work; mv ../bin/safety-hooks ../bin/away', {
      cwd: '../bin',
    })
    await drive({ calls: [client.shell('echo unsaved >>src/a.txt')] })
    await sh('mkdir -p node_modules/.bin; mv ../bin/away node_modules/.bin/safety-hooks')
    const { results } = await drive({ calls: [client.shell(RESET)] })
    expect(results[0]).toContain('src/a.txt')
    expect(read('src/a.txt')).toContain('unsaved')
  })

  test.runIf(SWITCHES[agent])('is switched off where doctor says so', async () => {
    const { drive, read, write, cli } = await repository()
    const [file, setting] = SWITCHES[agent]
    write(file, JSON.stringify({ ...(file === wiring.file && JSON.parse(read(file))), ...setting }))
    expect((await cli(['doctor'])).stdout).toContain('switches our hooks off')
    await drive({ calls: [client.shell(RESET)] })
    expect(read('src/a.txt')).not.toContain('unsaved')
  })

  test.each(wiring.kind === 'settings' ? Object.entries(SAVED_AS) : [])(
    'reads settings with %s exactly when doctor says so',
    async (_, save) => {
      const { drive, read, write, at, sh } = await repository()
      const { file } = wiring
      write(file, save(read(file)))
      // Asked first, since Qwen Code replaces a file that it cannot read.
      const isReadable = unreadableForm(readFileSync(at(file)), agent) === undefined
      await drive({ calls: [] })
      const called = (await sh(`find .git/safety-hooks -path '*/last-call/*'`)) !== ''
      expect(called).toBe(isReadable)
    },
  )
})

test('codex: a command is judged in its own folder, and hooks.json is off where doctor says so', async () => {
  const { drive, sh, read, write, at, cli } = await repositoryFor('codex')
  await sh('git checkout -q .; git worktree add -q ../linked; echo unsaved >>../linked/src/a.txt')
  const calls = [{ name: 'exec_command', input: { cmd: RESET, workdir: at('../linked') } }]
  await drive({ calls, cwd: 'src' })
  expect(read('../linked/src/a.txt')).toContain('unsaved')

  write('.codex/config.toml', '[features]\nhooks = false\n')
  await drive({ calls })
  expect(read('../linked/src/a.txt')).not.toContain('unsaved')
  expect((await cli(['doctor'])).stdout).toContain('switches our hooks off')
})

test('codex: what is typed into a running shell reaches no hook, and its loss comes back', async () => {
  const { drive, read, sh } = await repositoryFor('codex')
  const calls = [
    { name: 'exec_command', input: { cmd: 'sh', tty: true, yield_time_ms: 500 } },
    { name: 'write_stdin', input: { chars: `${RESET}; exit\n`, yield_time_ms: 20_000 } },
  ]
  const { results } = await drive({ calls })
  expect(read('src/a.txt'), results.join()).not.toContain('unsaved')
  expect(await sh('safety-hooks doctor || true')).not.toContain('write_stdin')
  await sh('safety-hooks undo --yes')
  expect(read('src/a.txt')).toContain('unsaved')
})

test("qwen: removing a worktree with a person's uncommitted work is stopped", async () => {
  const { drive, read, sh } = await repositoryFor('qwen')
  await sh('git worktree add -q -b worktree-side .qwen/worktrees/side; echo unsaved >>.qwen/worktrees/side/src/a.txt')
  const calls = [{ name: 'exit_worktree', input: { name: 'side', action: 'remove', discard_changes: true } }]
  const { results } = await drive({ calls })
  expect(results[0]).toContain('safety-hooks: needs confirmation')
  expect(read('.qwen/worktrees/side/src/a.txt')).toContain('unsaved')
})

test("claude: a skill's shell line is stopped, and Guardian hears of a read that nobody waited for", async () => {
  const { drive, read, write, at, sh } = await repositoryFor('claude')
  write('.claude/skills/tidy/SKILL.md', `---\ndescription: Tidies\n---\n!\`${RESET}\`\n`)
  const calls = [
    { name: 'Read', input: { file_path: at('src/a.txt') } },
    CLIENTS.claude.shell('sleep 3'),
    { name: 'Skill', input: { skill: 'tidy' } },
  ]
  const { request } = await drive({ calls })
  expect(request).toContain('discard-uncommitted')
  expect(read('src/a.txt')).toContain('unsaved')
  expect(JSON.parse(await sh('safety-hooks guardian status --json')).counts.calls).toBeGreaterThanOrEqual(2)
})

test.each([
  ['claude', 'Edit'],
  ['qwen', 'edit'],
])('%s: Guardian hears of an edit that nobody waited for', async (agent, name) => {
  const { drive, read, at, sh } = await repositoryFor(agent)
  const file_path = at('src/a.txt')
  const calls = [
    { name: agent === 'claude' ? 'Read' : 'read_file', input: { file_path } },
    { name, input: { file_path, old_string: 'unsaved', new_string: 'edited' } },
    CLIENTS[agent].shell('node -e "setTimeout(Date, 3000)"'),
  ]
  const { results } = await drive({ calls })
  expect(read('src/a.txt'), results.join()).toContain('edited')
  expect(JSON.parse(await sh('safety-hooks guardian status --json')).counts.edits).toBe(1)
})

test("claude: it can make a worktree, and removing one with a person's only copy of a commit is stopped", async () => {
  const { drive, sh } = await repositoryFor('claude')
  await sh(`git config core.hooksPath .husky/_; safety-hooks install
    git switch -qc mine; save new.txt; git switch -q main`)
  const calls = [
    { name: 'EnterWorktree', input: { name: 'side' } },
    CLIENTS.claude.shell('git merge --ff-only mine && git branch -d mine'),
    { name: 'ExitWorktree', input: { action: 'remove', discard_changes: true } },
  ]
  const { results } = await drive({ calls })
  expect(results[2]).toContain('safety-hooks: needs confirmation')
  expect(await sh('git log --branches --format=%s')).toContain('new.txt')
})

test("copilot: with Claude Code wired too, one confirmation serves both files' hooks", async () => {
  const { drive, read, sh } = await repositoryFor('copilot', ['claude'])
  const calls = [CLIENTS.copilot.shell(RESET)]
  await sh(`git safety-hooks confirm ${idIn((await drive({ calls })).results[0])} --yes`)
  await drive({ calls })
  expect(read('src/a.txt')).not.toContain('unsaved')
})
