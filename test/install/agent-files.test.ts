import { expect, test } from 'vitest'
import { newPolicyText } from '../../src/install/first-policy.js'
import { forbiddenTargetMatcher } from '../../src/policy/forbidden-targets.js'
import { parsePolicy } from '../../src/policy/parse.js'
import { POLICY, scratchRepository } from '../support/scratch.js'

const asked = (stdout) => stdout.match(/commit it: +(.*)/)[1]
const checkNamed = async (repo, wanted) =>
  JSON.parse((await repo.cli(['doctor', '--json'])).stdout).checks.find(({ name }) => name === wanted)

test("a new policy forbids the agents' files, and not their worktrees or local files", () => {
  const isForbidden = forbiddenTargetMatcher(parsePolicy(Buffer.from(newPolicyText('main'))).policy)
  const steering = `AGENTS.md 11.11-rules.md CLAUDE.md web/CLAUDE.md GEMINI.md .mcp.json .claude/settings.json
    web/.claude/skills/a/SKILL.md web/AGENTS.override.md
    .claude/skills/a/SKILL.md .claude/hooks/a.sh web/.cursor/rules/a.mdc .github/copilot-instructions.md .roo/rules-code/a.md`
  const others = `README.md CLAUDE.local.md .claude/settings.local.json .claude/worktrees/a/src/a.ts .github/workflows/ci.yml`
  expect(steering.split(/\s+/).filter((path) => !isForbidden(path))).toEqual([])
  expect(others.split(' ').filter(isForbidden)).toEqual([])
})

test.each([
  ['the default list', 'version: 1\n'],
  ['its own list', 'forbidden_targets:\n  - AGENTS.md\n  - "!package.json"\n'],
])('install and doctor name what an older policy with %s leaves open, and their lines close it', async (_, policy) => {
  const repo = await scratchRepository(policy)
  repo.write(
    'CLAUDE.md',
    '\ufeff@docs/style.md and @package.json.\r\n`@quoted.md` me@mail.md @gone.md\r\n```\r\n@fenced.md\r\n```',
  )
  repo.write('docs/style.md', 'See @more/[a]\\ b.md, and @../CLAUDE.md')
  await repo.sh(`for f in 'docs/more/[a] b.md' package.json quoted.md fenced.md mail.md .cursor/rules/a.mdc; do put "$f"; done
    git add -A; git commit -qm agents`)
  const { stdout } = await repo.cli(['install'])
  const { detail, fix } = await checkNamed(repo, 'agent files')
  expect(stdout).toContain(fix)
  const open = ['.cursor/rules/a.mdc', 'CLAUDE.md', 'docs/style.md', 'docs/more/[a] b.md']
  expect(detail.split(': ')[1].split(', ').sort()).toEqual(
    [...open, ...(policy.includes('!') ? [] : ['package.json'])].sort(),
  )
  expect(repo.read(POLICY)).toBe(policy)

  repo.write(POLICY, policy + fix.replace(/.*\n/, ''))
  await repo.sh('SKIP_RSI_HOOK=1 git commit -am close')
  expect(await checkNamed(repo, 'agent files')).toBeUndefined()
  for (const path of [...open, 'AGENTS.md'])
    expect((await repo.attempt(`git reset -q --hard; echo x >>'${path}'; git commit -am x`)).exitCode, path).toBe(1)
})

test('the commit that install asks for passes, also for an agent that is wired later', async () => {
  const repo = await scratchRepository()
  await repo.sh(`git init -q --bare ../origin.git; git remote add origin ../origin.git
    save .gemini/settings.json '{ "theme": "dark" }'; git push -qu origin main; put 00-Meta/staged.md`)
  for (const agent of ['claude', 'gemini']) {
    const { stdout } = await repo.cli(['install', '--agent', agent], { cwd: 'src' })
    await repo.sh(asked(stdout), { cwd: 'src' })
    const file = `.${agent}/settings.json`
    const unwired = await repo.attempt(`git restore --source origin/main ${file}; git commit -m x ${file}`)
    expect(unwired.stderr, 'the upstream lacks the wiring, which is no leave to remove it').toContain(
      `${file} may change`,
    )
    await repo.sh(`git restore ${file}; git push -q`)
    expect(await repo.sh('git status --short')).toBe('A  00-Meta/staged.md')
  }
})

test('install approves no edit but its own', async () => {
  const repo = await scratchRepository()
  const FILE = '.claude/settings.json'
  await repo.sh(`save ${FILE} {}; safety-hooks install; git add -A; git commit -qm policy`)
  repo.write(FILE, '{ "permissions": { "allow": ["Bash"] } }')
  const { stdout } = await repo.cli(['install', '--agent', 'claude'])
  expect((await repo.attempt('git add -A; git commit -m x')).stderr).toContain(`${FILE} may change only`)
  await repo.sh(asked(stdout).replace('approve', 'approve --yes'))

  await repo.sh(`safety-hooks install --agent gemini; sed -i '1a "model": "other",' .gemini/settings.json`)
  expect((await repo.attempt('git add -A; git commit -m x')).stderr).toContain('.gemini/settings.json may change only')
})

test('doctor suggests the newer settings that a policy does not mention', async () => {
  const repo = await scratchRepository('version: 1\n')
  await repo.sh('safety-hooks install')
  const { fix } = await checkNamed(repo, 'newer settings')
  expect(fix).toContain('\nsecrets: { enabled: true }')
  repo.write(POLICY, fix.replace(/.*\n/, '').replace('enabled: true', 'enabled: false'))
  expect(await checkNamed(repo, 'newer settings')).toBeUndefined()
  expect(await checkNamed(repo, 'policy')).toMatchObject({ status: 'warning' })
})
