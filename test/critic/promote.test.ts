import { describe, expect, test } from 'vitest'
import { runWithFault } from '../support/faults.js'
import { modelServer } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'
import { APPROVES, ON, onSandbox, report, snapshot, TOKEN } from './helpers.js'

const APPROVALS = '.git/safety-hooks/approvals.jsonl'
const PROMOTE = ['promote', 'rsi-sandbox-1']
const EDIT_TOP = 'sed -i.bak 1s/.*/top/ AGENTS.md; rm AGENTS.md.bak; git commit -qam top'

/** Hooks installed, and a sandbox branch that adds a line to AGENTS.md. `before` runs on main ahead of the install. */
async function setUp(before = ':', sandbox = 'save AGENTS.md new; save added/file.txt') {
  const repo = await scratchRepository('version: 1\n', `${onSandbox('1', sandbox)}; ${before}; safety-hooks install`)
  const model = await modelServer(APPROVES)
  const env = { ...ON, ...model.env }
  return { repo, model, env, promote: (options = {}) => repo.cli(PROMOTE, { env, ...options }) }
}

describe('merges through the hooks', () => {
  test.each([
    ['onto a main that changed the same file', EDIT_TOP, '.'],
    ['from the sandbox, with main checked out nowhere', `${EDIT_TOP}; git switch -q rsi-sandbox-1`, '.'],
    ['from a linked worktree, into the one that has main', 'git worktree add -q ../other rsi-sandbox-1', '../other'],
    [
      'whatever strategy the configuration asks for',
      `${EDIT_TOP}; git config branch.main.mergeOptions '-s ours'; git config merge.ff only`,
      'src',
    ],
  ])('%s', async (_, before, cwd) => {
    const { repo, promote } = await setUp(before)
    const branch = await repo.sh('git branch --show-current')
    expect(await promote({ cwd })).toMatchObject({ exitCode: 0, stderr: '' })
    expect(await repo.sh('git merge-base --is-ancestor rsi-sandbox-1 main; git show main:AGENTS.md | tail -1')).toBe(
      'new',
    )
    expect(await repo.sh('git status --porcelain; git branch --show-current')).toBe(branch)
  })

  test("from a newer upstream than the local main, judging only the branch's own commits", async () => {
    const { repo, model, promote } = await setUp(`git init -q --bare ../origin; git remote add origin ../origin
      save AGENTS.md "team ${TOKEN}"; save $POLICY '# team'; git push -qu origin main; git reset -q --hard HEAD~2
      git switch -qC rsi-sandbox-1 origin/main; seq 30 >AGENTS.md; git commit -qam mine; git switch -q main`)
    expect(await promote()).toMatchObject({ exitCode: 0, stderr: '' })
    expect(JSON.stringify(model.requests)).not.toContain('# team')
    expect(await repo.sh('git push -q; git -C ../origin show main:AGENTS.md | tail -1')).toBe('30')
  })

  test('with a large deletion of files that it first edited, which can then be pushed', async () => {
    const repo = await scratchRepository('mass_deletion: { files: 2 }\n')
    const { env } = await modelServer(APPROVES)
    await repo.sh(`for n in 1 2 3; do put old/$n; done; git commit -qm old; git init -q --bare ../origin
      git remote add origin ../origin; git push -qu origin main; safety-hooks install
      ${onSandbox('1', 'for n in 1 2 3; do put old/$n more; done; git commit -qm edit; git rm -qr old; git commit -qm gone')}`)
    expect(await repo.cli(PROMOTE, { env: { ...ON, ...env } })).toMatchObject({ exitCode: 0 })
    expect(await repo.sh('git push -q; git -C ../origin ls-tree --name-only main')).not.toContain('old')
  })
})

describe('leaves everything as it was', () => {
  test.each([
    ['a conflict', 'save AGENTS.md other', /conflicts with main in AGENTS.md/],
    ['an edit', 'echo mine >>src/a.txt', /uncommitted changes to src\/a.txt/],
    ['a staged file', 'put mine.txt', /uncommitted changes to mine.txt/],
    ['an edit on the sandbox', 'git switch -q rsi-sandbox-1; echo mine >>src/a.txt', /uncommitted changes/],
    [
      'an ignored file in the way',
      'echo added >.git/info/exclude; mkdir added; echo mine >added/file.txt',
      /in the way/,
    ],
    ['a file where a folder must go', 'echo mine >added', /in the way/],
    [
      'a merge in progress',
      `${onSandbox('2', 'git commit -q --allow-empty -m x')}; git merge -q --no-ff --no-commit rsi-sandbox-2`,
      /in progress/,
    ],
  ])('after %s', async (_, before, message) => {
    const { repo, model, promote } = await setUp(before)
    const was = await snapshot(repo)
    expect(await promote()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) })
    expect(await snapshot(repo)).toBe(was)
    expect(model.requests).toEqual([])
    expect(() => repo.read(APPROVALS)).toThrow('ENOENT')
  })

  test.each([
    ['reference-transaction', ':', '[ "$1" != prepared ] || ! grep -q refs/heads/main'],
    ['commit-msg', EDIT_TOP, 'false'],
  ])("when the team's own %s hook refuses", async (hook, before, script) => {
    const refusing = `printf '#!/bin/sh\\n%s\\n' '${script}' >.git/hooks/${hook}; chmod +x .git/hooks/${hook}`
    const { repo, promote } = await setUp(`${before}; ${refusing}`)
    const was = await snapshot(repo)
    expect(await promote()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Git refused the merge') })
    expect(await snapshot(repo)).toBe(was)
  })

  test('when the gate closes during the review', async () => {
    const { repo, model, promote } = await setUp()
    model.reply(() => repo.sh('safety-hooks gate disable --reason now').then(() => APPROVES))
    const was = await snapshot(repo)
    expect((await promote()).exitCode).toBe(2)
    expect(await snapshot(repo)).toBe(was)
  })

  test('for a branch that is no sandbox, or none at all', async () => {
    const { repo, env } = await setUp('git branch feature rsi-sandbox-1')
    expect((await repo.cli(['promote', 'feature'], { env })).stderr).toContain('Only a sandbox branch')
    expect((await repo.cli(['promote', 'rsi-sandbox-9'], { env })).stderr).toContain('no branch or commit')
  })
})

test('a commit that arrives during the review is neither merged nor approved', async () => {
  const { repo, model, promote } = await setUp('git worktree add -q ../other rsi-sandbox-1')
  model.reply(() => repo.sh('save AGENTS.md unreviewed', { cwd: '../other' }).then(() => APPROVES))
  expect((await promote()).exitCode).toBe(0)
  expect(await repo.sh('tail -1 AGENTS.md')).toBe('new')
  expect((await repo.attempt('git merge rsi-sandbox-1')).all).toContain('forbidden-target')
})

test('a version that the branch passed through is not approved', async () => {
  const { repo, promote } = await setUp(
    ':',
    'echo short >AGENTS.md; git commit -qam short; seq 21 >AGENTS.md; git commit -qam long',
  )
  expect((await promote()).exitCode).toBe(0)
  const approved = JSON.parse(repo.read(APPROVALS)).changes.map(({ to }) => to)
  expect(approved).toEqual([`100644:${await repo.sh('git rev-parse main:AGENTS.md')}`])
})

test('two promotions at once both land', async () => {
  const { repo, env, promote } = await setUp(onSandbox('2', 'save 00-Meta/b'))
  const both = await Promise.all([promote(), repo.cli(['promote', 'rsi-sandbox-2'], { env })])
  expect(both.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual([
    [0, ''],
    [0, ''],
  ])
  expect(await repo.sh('git branch --no-merged; git status --porcelain')).toBe('')
})

describe('bad days', () => {
  const MEND = `safety-hooks promote rsi-sandbox-1 >&2; tail -1 AGENTS.md; git rev-list --count --merges main
    grep -q "$(git rev-parse rsi-sandbox-1:AGENTS.md)" ${APPROVALS}`

  test.each(['kill', 'ENOSPC'])(
    '%s at each write leaves a usable repository, and a second run mends it',
    async (kind) => {
      const { repo, env } = await setUp(EDIT_TOP)
      let at = 0
      for (let struck = true; struck; ) {
        const cwd = `../copy-${++at}`
        await repo.sh(`cp -a . ${cwd}`)
        struck = (await runWithFault(repo, PROMOTE, { at, kind, env, cwd })).struck
        expect(await repo.sh('git status --porcelain', { cwd }), `write ${at}`).toBe('')
        expect(await repo.sh(MEND, { cwd, env }), `write ${at}`).toBe('new\n1')
      }
      expect(at).toBeGreaterThan(5)
    },
  )

  test.each([':', EDIT_TOP])('a merge that git left half done is finished (main: %s)', async (before) => {
    const { repo, env } = await setUp(before)
    expect((await repo.attempt('git merge --no-edit rsi-sandbox-1')).all).toContain('forbidden-target')
    expect(await repo.sh('git status --porcelain')).toContain('M  AGENTS.md')
    expect(await report(repo, PROMOTE, env)).toMatchObject({
      exitCode: 0,
      target: 'main',
      commit: await repo.sh('git rev-parse main'),
    })
    expect(await repo.sh('git status --porcelain; git branch --no-merged')).toBe('')
  })
})
