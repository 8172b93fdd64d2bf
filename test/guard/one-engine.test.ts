import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judgeFileChanges } from '../../src/guard/tools/files.js'
import { shellQuote } from '../../src/text/shell-quote.js'
import { scratchRepository } from '../support/scratch.js'
import { seeded } from '../support/seeded.js'
import { judgeIn } from './fixture.js'

const FOLDERS = ['.', 'dist', 'node_modules', 'data', '00-Meta']
const NAMES = ['a b.txt', 'debug.log', 'app.db', 'key.pem']
// Each state is a prefix of the file's name, so that one repository holds every combination.
const TRACKED = ['committed', 'edited', 'staged', 'hidden', 'uncached']
const STATES = [...TRACKED, 'added', 'untracked', 'ignored', 'empty', 'link', 'missing']
const each = (states, script) =>
  `for d in ${FOLDERS.join(' ')}; do mkdir -p $d; for s in ${states.join(' ')}; do
     for n in ${NAMES.map(shellQuote).join(' ')}; do f="$d/$s-$n"; ${script}; done; done; done`
const SET_UP = `
${each(TRACKED, 'echo "$f" >"$f"')}; printf 'ignored-*\\ndist/\\ndata/\\n' >.gitignore; git add -Af; git commit -qm files
${each(['edited', 'staged', 'hidden', 'added', 'untracked', 'ignored'], 'echo more >>"$f"')}
git add -f '*staged-*' '*added-*'; git rm -q --cached '*uncached-*'
git ls-files -z '*hidden-*' | git update-index -z --assume-unchanged --stdin
${each(['empty'], ': >"$f"')}; ${each(['link'], 'ln -s "untracked-$n" "$f"')}`

async function judgeBoth(cwd, name, removes, isOwn = false) {
  const path = join(cwd, name)
  const created = () => new Set(isOwn ? [path] : [])
  const change = removes ? { action: 'remove', path } : { action: 'write', path, content: '' }
  return Promise.all([
    judgeIn(cwd, `${removes ? 'rm' : ': >'} ${shellQuote(name)}`, { created }),
    judgeFileChanges([change], { cwd, created, deadlineMs: 60_000 }),
  ])
}

test('removing or emptying a file gets one verdict and one loss, by the shell and by a file tool', async () => {
  const { sh, work } = await scratchRepository()
  await sh(SET_UP)
  const seen = new Set()
  const parts = [FOLDERS, STATES, NAMES].map((choices) => fc.constantFrom(...choices))
  await fc.assert(
    fc.asyncProperty(...parts, fc.boolean(), fc.nat(4), async (folder, state, name, removes, own) => {
      const [shell, tool] = await judgeBoth(work, `${folder}/${state}-${name}`, removes, own === 4)
      expect([tool.verdict, tool.losses]).toEqual([shell.verdict, shell.losses])
      seen.add(shell.verdict)
    }),
    seeded(50),
  )
  expect(seen.size).toBe(3)

  for (const name of ['staged-a b.txt', 'untracked-debug.log', 'hidden-a b.txt']) {
    const losses = [{ kind: 'files', paths: [join(work, name)] }]
    expect(await judgeBoth(work, name, true)).toMatchObject([
      { rule: 'remove-uncommitted', losses },
      { rule: 'only-copy', losses },
    ])
  }
})
