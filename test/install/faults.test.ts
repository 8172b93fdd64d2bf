import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { runWithFault } from '../support/faults.js'
import { scratchRepository } from '../support/scratch.js'

const OWN_HOOK = `mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ../own-ran\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`
const OLDER_RELEASE = `safety-hooks install; cd .git; echo '// older' >>safety-hooks/runtime/cli.cjs; touch safety-hooks/runtime/old.cjs
  sed -i '3i # older' hooks/pre-commit hooks/pre-push hooks.safety/from-config/reference-transaction; sed -i 's/"version":"[^"]*"/"version":"0.0.1"/' safety-hooks/installation.json`
const STILL_USABLE = 'rm -f ../own-ran; save x; test -e ../own-ran'
const TRY_A_TARGET = 'put AGENTS.md; git commit -nm x'

/** Strikes the command at each of its writes in turn, starting from the same repository each time. */
async function atEachWrite(given, args, kind, inspect) {
  const repo = await scratchRepository()
  await repo.sh(`(${given}); cp -a . ../start`)
  for (let at = 1; ; at++) {
    await repo.sh('rm -rf work; cp -a start work', { cwd: '..' })
    const result = await runWithFault(repo, args, { at, kind })
    if (!result.struck) return at - 1
    await inspect(repo, result, `struck at write ${at}`)
  }
}

test('a killed install leaves a usable repository that doctor tells the truth about, and is mended by another', async () => {
  const writes = await atEachWrite(OWN_HOOK, ['install'], 'kill', async (repo, _, where) => {
    await repo.sh(STILL_USABLE)
    const guarded = (await repo.attempt(TRY_A_TARGET)).stderr.includes('refused (forbidden-target)')
    if (!guarded) expect((await repo.cli(['doctor'])).exitCode, where).toBe(1)
    await repo.sh(`git reset -q; safety-hooks install; ${STILL_USABLE}`)
    expect((await repo.attempt(TRY_A_TARGET)).stderr, where).toContain('refused (forbidden-target)')
  })
  expect(writes).toBeGreaterThan(20)
}, 600_000)

test.each(['kill', 'ENOSPC'])(
  'an upgrade that meets %s stays guarded throughout',
  async (kind) => {
    const writes = await atEachWrite(
      `${OWN_HOOK}; ${OLDER_RELEASE}`,
      ['install'],
      kind,
      async (repo, result, where) => {
        if (kind !== 'kill') expect(result.stderr, where).toMatch(/ENOSPC.*\n.*run it again/)
        await repo.sh(STILL_USABLE)
        expect((await repo.attempt(TRY_A_TARGET)).stderr, where).toContain('refused (forbidden-target)')
        await repo.sh(
          'safety-hooks install; ! grep -r older .git/hooks .git/safety-hooks/runtime/cli.cjs | grep "[#/] older"',
        )
      },
    )
    expect(writes).toBeGreaterThan(8)
  },
  600_000,
)

test('a killed uninstall never loses the earlier hook', async () => {
  const writes = await atEachWrite(`${OWN_HOOK}; safety-hooks install`, ['uninstall'], 'kill', async (repo) => {
    await repo.sh(
      `${STILL_USABLE}; safety-hooks uninstall; grep own-ran .git/hooks/pre-commit; test ! -e .git/hooks.safety`,
    )
  })
  expect(writes).toBeGreaterThan(5)
}, 600_000)

test.each(['kill', 'ENOSPC', 'EROFS'])(
  'an approval that meets %s is not recorded, and can be made again',
  async (kind) => {
    const args = ['approve', '--staged', '--reason', 'fine', '--yes']
    const writes = await atEachWrite('safety-hooks install; put AGENTS.md', args, kind, async (repo, result) => {
      expect(result.stdout).not.toContain('Approved')
      expect((await repo.attempt('git commit -m x')).exitCode).toBe(1)
      await repo.sh(`safety-hooks ${args.join(' ')}; git commit -m x`)
    })
    expect(writes).toBeGreaterThan(0)
  },
)

test('with a full disk under the log and the approvals, each decision stands', async () => {
  const repo = await scratchRepository()
  await repo.sh(
    `safety-hooks install; cd .git/safety-hooks; mkdir -p safeguards/run; ln -s /dev/full safeguards/run/SAFEGUARDS_LOG.txt`,
  )
  const env = { SAFETY_HOOKS_RUN_ID: 'run' }
  expect((await repo.attempt(TRY_A_TARGET, { env })).stderr).toMatch(/refused \(forbidden-target\)[\s\S]*ENOSPC/)
  await repo.sh('SKIP_RSI_HOOK=1 git commit -m x; save y', { env })
})

// Permissions do not bind root, so the folder is mounted read-only, where this user may do that.
test.runIf(spawnSync('unshare', ['-rm', 'true']).status === 0)(
  'with a read-only state folder, each decision stands',
  async () => {
    const repo = await scratchRepository()
    await repo.sh('safety-hooks install')
    const readOnly = (script) =>
      repo.exec('unshare', ['-rm', 'sh', '-ec', `mount --bind -o ro .git/safety-hooks .git/safety-hooks; ${script}`])
    const change = (file) => `echo more >>${file}; git commit -qam more`
    expect(await readOnly(change('src/a.txt'))).toMatchObject({ exitCode: 0, stderr: '' })
    expect((await readOnly(change('AGENTS.md'))).stderr).toMatch(/refused \(forbidden-target\)[\s\S]*not in the log/)
    expect((await readOnly('git safety-hooks doctor')).stdout).toContain('is read-only')
    expect(await readOnly('SKIP_RSI_HOOK=1 git commit -qam more')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('04-override'),
    })
  },
)

test.each([['install'], ['uninstall', '--purge'], ['approve', '--staged', '--reason', 'x', '--yes']])(
  '%s refuses state from a newer release and overwrites nothing',
  async (...args) => {
    const repo = await scratchRepository()
    const STATE = 'find .git/safety-hooks .git/hooks* -type f | sort | xargs cksum'
    const before = await repo.sh(
      `safety-hooks install >/dev/null; put AGENTS.md; echo 2 >.git/safety-hooks/format; ${STATE}`,
    )
    expect(await repo.cli(args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('from a newer safety-hooks'),
    })
    expect(await repo.sh(STATE)).toBe(before)
  },
)

test('eight worktrees committing at once lose no approval and no log line', async () => {
  const repo = await scratchRepository()
  await repo.sh('safety-hooks install; for n in $(seq 8); do git worktree add -q ../tree$n; done')
  const work = (n) => `put 00-Meta/${n}a; git safety-hooks approve --staged --reason x --yes; git commit -m x
    put 00-Meta/${n}b; SKIP_RSI_HOOK=1 git commit -m x; put 00-Meta/${n}c; ! git commit -m x`
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => repo.sh(work(n), { cwd: `../tree${n}` })))
  expect(await repo.sh(`logs | grep . | cut -d '|' -f 2 | sort | uniq -c | xargs`)).toBe(
    '8 01-forbidden-target 8 04-override',
  )
  await repo.sh('for n in $(seq 8); do git merge -q tree$n; done')
})

test('a worktree waits while a hook in another holds the lock on the refs', async () => {
  const repo = await scratchRepository()
  repo.write('.git/hooks/reference-transaction', '#!/bin/sh\n[ "$1" != prepared ] || sleep 0.5\n', { mode: 0o755 })
  await repo.sh('safety-hooks install; git -c core.hooksPath=/dev/null worktree add -q ../other')
  await Promise.all(['.', '../other'].map((cwd) => repo.sh('save new', { cwd })))
  expect(await repo.sh('git ls-tree --name-only main new; git ls-tree --name-only other new')).toBe('new\nnew')
})
