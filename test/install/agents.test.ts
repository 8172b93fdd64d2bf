import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENT_NAMES, AGENTS, HOOK_SCRIPT } from '../../src/catalog/catalog.js'
import { requireRepository } from '../../src/git/repository.js'
import { planAgentUnwiring, planAgentWiring } from '../../src/install/agents/plan.js'
import { agentChecks } from '../../src/install/checks/agents.js'
import { applyAll } from '../../src/install/file-steps.js'
import { parseJsonc } from '../../src/text/jsonc.js'
import { wiredRepository } from '../agents/support.js'
import { scratchRepository } from '../support/scratch.js'

const FILE = AGENTS.claude.wiring.file
const THEIR_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: './theirs.sh' }] }
const THEIRS = { model: 'é', hooks: { PreToolUse: [THEIR_HOOK] } }
const PRETTY = `${JSON.stringify(THEIRS, null, 2)}\n`
const utf16 = () => Buffer.from(`\ufeff${PRETTY}`, 'utf16le')

async function settings(content?) {
  const folder = await scratchRepository()
  if (content !== undefined) folder.write(FILE, content)
  const repository = requireRepository(folder.work)
  const bytes = () => readFileSync(join(folder.work, FILE))
  const plan = (agents = ['claude']) => planAgentWiring(repository, agents)
  const value = () => parseJsonc(bytes(), FILE).value
  return {
    ...folder,
    bytes,
    value,
    plan,
    wire: () => applyAll(plan()),
    unwire: () => applyAll(planAgentUnwiring(repository)),
  }
}

test('every agent is wired with nothing of this machine, once, and uninstall leaves no trace', async () => {
  const { sh, read, root } = await scratchRepository('version: 1')
  const listing = 'find . -path ./.git -prune -o -print | sort'
  const before = await sh(listing)
  const install = `safety-hooks install ${AGENT_NAMES.map((agent) => `--agent ${agent}`).join(' ')}`
  await sh(`${install} --dry-run`)
  expect(await sh(listing)).toBe(before)
  await sh(install, { cwd: 'src' })
  for (const agent of AGENT_NAMES) {
    const text = read(AGENTS[agent].wiring.file) + read(HOOK_SCRIPT)
    expect(text).toContain(`agent ${agent}`)
    for (const path of [root, process.execPath, process.cwd()]) expect(text).not.toContain(path)
  }
  expect(await sh(install)).toContain('nothing needed changing')
  await sh('safety-hooks uninstall --purge')
  expect(await sh(listing)).toBe(before)
})

test.each(
  Object.entries({
    plain: PRETTY,
    compact: JSON.stringify(THEIRS),
    'a byte order mark': `\ufeff${PRETTY}`,
    'CRLF and tabs': PRETTY.replaceAll('\n', '\r\n').replaceAll('  ', '\t'),
    'UTF-16LE': utf16(),
    'UTF-16BE': utf16().swap16(),
    'comments and a trailing comma': `// top\n${PRETTY.replace('"é",', '"é", /* why */').replace(/\]\n {2}\}/, '], // last\n  }')}`,
  }),
)('settings with %s are merged, and restored byte for byte', async (_, content) => {
  const { wire, unwire, plan, bytes, value } = await settings(content)
  await wire()
  expect(value()).toMatchObject({ model: 'é', hooks: { PreToolUse: [THEIR_HOOK, {}], Stop: [{}] } })
  expect(plan()).toEqual([])
  await unwire()
  expect(bytes()).toEqual(Buffer.from(content))
})

test.each(['', '{}', '{"hooks":{}}', '{"hooks":{"Stop":[]}}'])('%j is restored as it was', async (content) => {
  const { wire, unwire, read } = await settings(content)
  await wire()
  await unwire()
  expect(read(FILE)).toBe(content)
})

test.each([
  ['{"a": 1,,}', `${FILE}:1`],
  ['{\n<<<<<<< HEAD\n}', `${FILE}:2`],
  ['[]', 'must hold a JSON object'],
  ['null', 'must hold a JSON object'],
  ['{"hooks": []}', 'must be an object'],
  ['{"hooks": {"Stop": {}}}', 'must be a list'],
  ['{"hooks": {}, "hooks": {}}', 'twice'],
  [Buffer.from('{"a": "é"}', 'latin1'), 'not UTF-8'],
  [`{}${' '.repeat(2 ** 20)}`, 'the limit is'],
])('settings that cannot be merged are refused with the cause: %#', async (content, cause) => {
  const { plan, unwire, bytes } = await settings(content)
  expect(() => plan()).toThrow(cause)
  await unwire()
  expect(bytes().equals(Buffer.from(content))).toBe(true)
})

test('a refusal comes before anything is written', async () => {
  const { cli, work } = await settings('{')
  for (const agent of ['claude', 'vim'])
    expect((await cli(['install', '--agent', 'codex', '--agent', agent])).exitCode).toBe(2)
  for (const path of ['.codex', '.git/safety-hooks']) expect(existsSync(join(work, path))).toBe(false)
})

test.each([0, 2])('edits made since install survive uninstall, with an indent of %i', async (indent) => {
  const { wire, unwire, write, value, read } = await settings(PRETTY)
  await wire()
  const edited = { ...value(), added: true }
  edited.hooks.Stop[0].hooks.push(THEIR_HOOK.hooks[0])
  write(FILE, `// mine\n${JSON.stringify(edited, null, indent)}`)
  await unwire()
  const expected = { model: 'é', hooks: { ...THEIRS.hooks, Stop: [{ hooks: THEIR_HOOK.hooks }] }, added: true }
  expect(read(FILE)).toBe(`// mine\n${JSON.stringify(expected, null, indent)}`)
})

test('altered wiring is replaced, not doubled', async () => {
  const { wire, unwire, write, read } = await settings(PRETTY)
  await wire()
  const wired = read(FILE)
  write(FILE, wired.replace('"timeout": 60', '"timeout": 1'))
  await wire()
  expect(read(FILE)).toBe(wired)
  await unwire()
  expect(read(FILE)).toBe(PRETTY)
})

test('uninstall also forgets wiring that was removed by hand', async () => {
  const { wire, unwire, write, read, work } = await settings()
  await wire()
  write(FILE, PRETTY)
  await unwire()
  expect(read(FILE)).toBe(PRETTY)
  expect(await agentChecks(requireRepository(work))).toMatchObject([{ name: 'agents', status: 'warning' }])
})

test('a link stays a link, and a private file stays private', async () => {
  const { wire, sh, work, read } = await settings()
  await sh(`echo {} >real.json; chmod 600 real.json; mkdir .claude; ln -s ../real.json ${FILE}`)
  await wire()
  expect(lstatSync(join(work, FILE)).isSymbolicLink()).toBe(true)
  expect(statSync(join(work, 'real.json')).mode & 0o777).toBe(0o600)
  expect(read('real.json')).toContain('agent claude')
})

test('uninstall leaves committed wiring, and prints the command that removes it for the team', async () => {
  const { sh, runWired, work } = await wiredRepository(['claude', 'pi'])
  await sh('git restore .')
  const said = await sh('safety-hooks uninstall')
  expect(await sh('git status --porcelain')).toBe('')
  const start = { hook_event_name: 'SessionStart', cwd: work }
  expect((await runWired('claude', 'SessionStart', start)).stdout).toContain('not installed in this clone')
  await sh(said.match(/node .* uninstall --agent claude --agent pi/)[0])
  expect(await sh('git status --porcelain')).toBe(
    [FILE, AGENTS.pi.wiring.file, '.vault-rsi/.gitattributes', HOOK_SCRIPT].map((file) => ` D ${file}`).join('\n'),
  )
})

test('uninstall leaves a committed script, also when no wiring is left to run it', async () => {
  const { sh } = await wiredRepository()
  await sh(`git restore .; rm ${FILE}; safety-hooks uninstall`)
  expect(await sh('git status --porcelain')).toBe(` D ${FILE}`)
})

test("someone else's plugin is not overwritten, nor are Droid's hooks hidden", async () => {
  const { write, plan } = await settings()
  write(AGENTS.pi.wiring.file, 'mine')
  expect(() => plan(['pi'])).toThrow('is not ours')
  write('.factory/settings.json', PRETTY)
  expect(() => plan(['droid'])).toThrow('would hide the hooks')
})

test("Droid's own hooks stay, at the top of its file", async () => {
  const { write, read, plan, unwire } = await settings()
  const { file } = AGENTS.droid.wiring
  write(file, JSON.stringify(THEIRS.hooks))
  await applyAll(plan(['droid']))
  const wired = JSON.parse(read(file))
  expect(wired).toMatchObject({ PreToolUse: [THEIR_HOOK, {}], Stop: [{}] })
  write(file, JSON.stringify(wired))
  await unwire()
  expect(JSON.parse(read(file))).toEqual(THEIRS.hooks)
})

test('install names the agents that the repository uses and that are not wired', async () => {
  const { sh } = await scratchRepository()
  const said = await sh('put CLAUDE.md; put .cursor/rules/a.mdc; safety-hooks install')
  expect(said).toContain('files for Claude Code, Cursor,')
  const next = await sh(said.match(/git safety-hooks install --agent claude --agent cursor/)[0])
  expect(next).not.toContain('has files for')
  expect(next).toContain('Windows')
})

test('doctor reports a script or a plugin that was changed', async () => {
  const { sh, work } = await wiredRepository(['claude', 'pi'])
  await sh(`echo exit >>${HOOK_SCRIPT}; echo >${AGENTS.pi.wiring.file}`)
  const checks = () => agentChecks(requireRepository(work))
  expect(await checks()).toMatchObject([
    { status: 'fault', detail: expect.stringContaining(`${HOOK_SCRIPT} is missing or altered`) },
    { status: 'fault', detail: expect.stringContaining('the plugin') },
  ])
  await sh((await checks()).map(({ fix }) => fix).join('; '))
  expect((await checks()).map(({ status }) => status)).toEqual(['warning', 'warning'])
})

test('doctor checks the wiring, and shows when the agent last called', async () => {
  const { cli, claude, sh, read, write } = await wiredRepository()
  const check = async () =>
    JSON.parse((await cli(['doctor', '--json'])).stdout).checks.find(({ name }) => name === 'agent claude')
  const says = (status, detail) => ({ status, detail: expect.stringMatching(detail) })
  expect(await check()).toMatchObject(says('warning', /never called/))
  await claude('SessionStart')
  expect(await check()).toMatchObject(says('ok', /last called us at \d{4}-/))
  await sh('touch -t 200106150000 .git/safety-hooks/agents/last-call/claude')
  expect((await check()).detail).toContain('at 2001-')
  await claude('SessionStart')
  expect((await check()).detail).not.toContain('at 2001-')
  write('.claude/settings.local.json', '{"disableAllHooks": true}')
  expect(await check()).toMatchObject(says('fault', /disableAllHooks/))
  await sh(`rm .claude/settings.local.json; echo '// mine' >${FILE}`)
  const lost = await check()
  expect(lost).toMatchObject(says('fault', /missing or altered for PreToolUse/))
  expect(await sh(lost.fix)).toContain('has comments, so claude will not read it')
  expect(await check()).toMatchObject(says('fault', /has comments/))
  write(FILE, read(FILE).replace('// mine', ''))
  expect((await check()).status).toBe('ok')
})
