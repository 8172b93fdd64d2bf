import { existsSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENT_NAMES, AGENTS } from '../../src/catalog/catalog.js'
import { NO_HOOKS } from '../support/environment.mjs'
import { POLICY } from '../support/scratch.js'
import { filterOf, onPath } from './filter-support.js'
import { RESET, SHELL_CALLS, wiredRepository } from './support.js'

const STATE = '.git/safety-hooks'
const READS = [
  'git status --short && git log --oneline -5 2>&1 | head -3',
  String.raw`cd src; grep -rn "a\|é" . 2>/dev/null || sed -n '1,5p;/x/p' a.txt`,
  '[ -f a ] && ls *.[ch]\nfind . -name \\*.ts | sort -u',
]

/** `call` goes through Claude Code's wiring, and tells whether Node started. */
async function watchedRepository(policy?: string) {
  const repo = await wiredRepository(['claude'], policy)
  await repo.claude('SessionStart')
  const mark = join(repo.root, 'node-ran')
  repo.write(
    '../bin/node',
    `#!/bin/sh\n: >'${mark}'\n[ "$1" != --version ] || exec echo v20.0.0\nexec '${process.execPath}' "$@"\n`,
    { mode: 0o755 },
  )
  /** Since it was last asked. */
  function nodeRan() {
    const ran = existsSync(mark)
    rmSync(mark, { force: true })
    return ran
  }
  async function call(event, command, fields = {}, options = {}) {
    nodeRan()
    const payload = { ...SHELL_CALLS.claude(repo.work, command)[1], hook_event_name: event, ...fields }
    const { all } = await repo.runWired('claude', event, payload, options)
    return { said: all, node: nodeRan() }
  }
  return { ...repo, call, nodeRan }
}
const STARTS_STATUS_AHEAD = onPath('timeout') && process.platform === 'linux'
const FILTERED = { said: '', node: false }
const saying = (text) => ({ said: expect.stringContaining(text), node: true })

test("every agent's reads start no Node, with each shell and awk", async () => {
  const repo = await wiredRepository()
  await repo.claude('SessionStart')
  for (const agent of AGENT_NAMES) repo.write(`${STATE}/agents/last-call/${agent}`, '')
  const { ask, toolSets } = filterOf(repo)
  const shell = (agent, command) => ({ agent, payload: JSON.stringify(SHELL_CALLS[agent](repo.work, command)[1]) })
  const reading = (agent, wanted) => {
    const { protocol, tools } = AGENTS[agent]
    const [hook_event_name] = Object.entries(protocol.events).find(
      ([name, event]) => event === wanted && /tool/i.test(name),
    )
    const fields = { hook_event_name, tool_name: tools.reads[0], tool_input: {}, tool_response: { exitCode: 0 } }
    return { agent, payload: JSON.stringify({ session_id: 's1', cwd: repo.at('src'), ...fields }) }
  }
  const calls = [
    ...READS.flatMap((command) => Array(toolSets).fill(shell('copilot', command))),
    ...AGENT_NAMES.flatMap((agent) => [
      shell(agent, READS[1]),
      reading(agent, 'before-tool'),
      reading(agent, 'after-tool'),
    ]),
  ]
  const answers = await ask(calls)
  expect(calls.filter((_, at) => answers[at].handedOver)).toEqual([])
  expect(answers.map(({ said }) => said).join('')).toBe('{"permission":"allow"}\n'.repeat(2))
})

test('a raw NUL, which is not JSON, is never passed', async () => {
  const repo = await wiredRepository()
  await repo.claude('SessionStart')
  const { ask, toolSets } = filterOf(repo)
  const payload = JSON.stringify(SHELL_CALLS.claude(repo.work, 'ls')[1]).replace('s1', 's\0')
  for (const { handedOver } of await ask(Array(toolSets).fill({ agent: 'claude', payload })))
    expect(handedOver).toBeDefined()
})

test("a team's rule holds from the moment that it is in force, and other reads stay quick", async () => {
  const { call, sh, write, at } = await watchedRepository()
  utimesSync(at(`${STATE}/agents/last-call/claude`), 1, 1)
  expect(await call('PreToolUse', 'cat key.pem')).toEqual(FILTERED)
  expect(statSync(at(`${STATE}/agents/last-call/claude`)).mtimeMs).toBeGreaterThan(1_000)
  write(POLICY, 'guard: { rules: [{ command: cat key.pem, verdict: block }] }')
  await sh(`git add ${POLICY}; git ${NO_HOOKS} commit -qm rule`)
  expect(await call('PreToolUse', 'cat key.pem')).toEqual(saying('team-rule'))
  expect(await call('PreToolUse', 'ls; cat key.pem')).toEqual(saying('team-rule'))
  expect(await call('PreToolUse', 'cat notes.md')).toEqual(FILTERED)
})

test('a linked worktree is filtered, and another repository is judged by its own policy', async () => {
  const { call, sh, write, at } = await watchedRepository()
  write(`nested/${POLICY}`, 'guard: { rules: [{ command: ls, verdict: block }] }')
  await sh(`git worktree add -qb linked "../it's linked"; cd nested; git init -q; git add -A; git commit -qm first
    safety-hooks install; ln -s "$PWD/.vault-rsi" ../link`)
  const linked = at("../it's linked")
  expect(await call('PreToolUse', 'ls', { cwd: linked }, { cwd: linked })).toEqual(FILTERED)
  expect(await call('PreToolUse', 'ls', { cwd: at('link') })).toEqual(saying('team-rule'))
})

test('after a read, waiting notes are delivered, and Guardian counts the calls and sees the context fill', async () => {
  const { call, write, at, cli } = await watchedRepository()
  expect(await call('PostToolUse', 'ls')).toEqual(FILTERED)
  write(`${STATE}/agents/held/s1`, 'a held note\n')
  expect(await call('PostToolUse', 'ls')).toEqual(saying('a held note'))
  const letter = { at: Date.now(), to: 'user', text: 'a letter', workTree: at('.'), personal: true }
  write(`${STATE}/guardian/mail.jsonl`, JSON.stringify({ ...letter, session: 'other' }))
  expect(await call('PostToolUse', 'ls')).toEqual(FILTERED)
  write(`${STATE}/guardian/mail.jsonl`, JSON.stringify({ ...letter, session: 's1' }))
  expect(await call('PostToolUse', 'ls')).toEqual(saying('a letter'))

  write('../transcript', JSON.stringify({ type: 'assistant', message: { usage: { input_tokens: 190_000 } } }))
  const long = { transcript_path: at('../transcript'), tool_response: { stdout: 'x'.repeat(20_000) } }
  expect(await call('PostToolUse', 'ls', long)).toEqual(FILTERED)
  expect(await call('PostToolUse', 'ls', long)).toEqual(saying('95% of the context'))
  expect(JSON.parse((await cli(['guardian', 'status', '--json'])).stdout).counts.calls).toBe(6)
})

test('the agent does not wait for the record of an edit, and hears of a trigger at the next one', async () => {
  const { read, exec, at, work, cli, nodeRan } = await watchedRepository()
  await cli(['guardian', 'config', 'set', 'sensitivity.file_churn_threshold', '2'])
  const hooks = JSON.parse(read('.claude/settings.json'))
    .hooks.PostToolUse.filter(({ matcher }) => new RegExp(matcher).test('Edit'))
    .flatMap(({ hooks }) => hooks)
  const input = JSON.stringify({
    ...SHELL_CALLS.claude(work, '')[1],
    hook_event_name: 'PostToolUse',
    tool_name: 'Edit',
    tool_input: { file_path: at('src/a.txt'), old_string: 'a', new_string: 'b' },
    tool_response: { originalFile: 'é'.repeat(100_000) },
  })
  async function edit() {
    nodeRan()
    const waited = await exec('sh', ['-c', hooks.find((hook) => !hook.async).command], { input })
    const answer = { said: waited.all, node: nodeRan() }
    expect((await exec('sh', ['-c', hooks.find((hook) => hook.async).command], { input })).all).toBe('')
    return answer
  }
  expect(hooks).toHaveLength(2)
  expect([await edit(), await edit()]).toEqual([FILTERED, FILTERED])
  expect(await edit()).toEqual(saying('edited 2 times'))
  expect(JSON.parse((await cli(['guardian', 'status', '--json'])).stdout).counts.edits).toBe(3)
})

test("an edit's late record does not hide what the next step destroyed", async () => {
  const { claude, sh, at } = await wiredRepository()
  const edit = { tool_name: 'Edit', tool_input: { file_path: at('src/a.txt'), old_string: 'a', new_string: 'b' } }
  const clean = { tool_name: 'Bash', tool_input: { command: 'frob' } }
  await sh('seq 30 >notes.md')
  await claude('PreToolUse', edit)
  await sh('echo edited >>src/a.txt')
  await claude('PreToolUse', clean)
  await sh('rm notes.md')
  await claude('PostToolUse', edit, { env: { SAFETY_HOOKS_EVENT: 'after-tool-async' } })
  await sh(`rm -rf ${STATE}/agents/held`)
  expect((await claude('PostToolUse', clean)).stdout).toContain('notes.md')
})

test.runIf(STARTS_STATUS_AHEAD)(
  'a snapshot takes the status that was started ahead of Node, unless git had something to add',
  async () => {
    const { call, sh, write, read } = await watchedRepository()
    const git = await sh('command -v git; safety-hooks snapshot >/dev/null')
    for (const [warning, runs] of [
      ['', 2],
      ['echo warning >&2;', 4],
    ]) {
      write('../statuses', '')
      write(
        '../bin/git',
        `#!/bin/sh\ncase "$*" in *porcelain=v2*) ${warning} printf . >>../statuses ;; esac\nexec ${git} "$@"`,
        { mode: 0o755 },
      )
      await sh(`seq 30 >'é ${runs}.md'`)
      await call('PreToolUse', 'frob')
      await sh(`rm 'é ${runs}.md'`)
      expect(await call('PostToolUse', 'frob')).toEqual(saying(`é ${runs}.md`))
      expect(read('../statuses')).toHaveLength(runs)
    }
  },
)

test.runIf(STARTS_STATUS_AHEAD)('a stop uses that status too, and does not wait for a late one', async () => {
  const { call, sh, write, read } = await watchedRepository()
  const git = await sh('command -v git; safety-hooks snapshot >/dev/null; seq 7 >"é b.md"; git add "é b.md"')
  const denial = async (beforeEarlyStatus) => {
    write('../statuses', '')
    const cases = `*submodules=dirty*) ${beforeEarlyStatus} ;; *porcelain*) printf . >>../statuses`
    write('../bin/git', `#!/bin/sh\ncase "$*" in ${cases} ;; esac\nexec ${git} "$@"`, { mode: 0o755 })
    const { said } = await call('PreToolUse', RESET, { permission_mode: 'bypassPermissions' })
    return { said: said.slice(said.indexOf('{')), ownStatuses: read('../statuses').length }
  }
  // Node starts late, so that a quick status has surely ended.
  write('../bin/node', read('../bin/node').replace("exec '", "sleep 0.3; exec '"), { mode: 0o755 })
  const shared = await denial('true')
  expect(shared).toEqual({ said: expect.stringContaining('7 uncommitted lines in é b.md'), ownStatuses: 0 })
  expect(await denial('sleep 4')).toEqual({ said: shared.said, ownStatuses: 1 })
})

test.runIf(STARTS_STATUS_AHEAD && onPath('python3'))('a call leaves no orphan for an init to reap', async () => {
  const { exec, sh, work } = await watchedRepository()
  await sh('safety-hooks snapshot')
  const adopter = `import ctypes, os, subprocess
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER
subprocess.run(['sh', '.vault-rsi/agent-hook.sh', 'claude', 'before-tool'], check=True)
os.wait()`
  const input = JSON.stringify(SHELL_CALLS.claude(work, 'frob')[1])
  // The first may start pruning, which is meant to outlive it.
  await exec('python3', ['-c', adopter], { input })
  expect((await exec('python3', ['-c', adopter], { input })).stderr).toContain('No child processes')
})

test('a damaged filter, a broken tool or state from a newer release leaves the call to the program', async () => {
  const { call, write, sh } = await watchedRepository()
  write(`${STATE}/filter.sh`, 'if (')
  expect(await call('PreToolUse', 'ls')).toEqual({ said: '', node: true })
  expect(await call('PreToolUse', 'ls')).toEqual(FILTERED)
  for (const tool of ['mawk', 'dd']) {
    write(`../bin/${tool}`, '#!/bin/sh\nexit 1\n', { mode: 0o755 })
    expect(await call('PreToolUse', `echo 'é %41'; ${RESET}`)).toEqual(saying('"ask"'))
    await sh(`rm ../bin/${tool}`)
  }
  write(`${STATE}/format`, '99\n')
  expect((await call('PreToolUse', 'ls')).node).toBe(true)
})
