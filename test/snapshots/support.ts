import { execFileSync } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { beforeAll } from 'vitest'
import { requireRepository } from '../../src/git/repository.js'
import { defaultPolicy } from '../../src/policy/schema.js'
import { applyReturn } from '../../src/snapshots/apply.js'
import { beginStep } from '../../src/snapshots/begin.js'
import { finishStep } from '../../src/snapshots/finish.js'
import { History } from '../../src/snapshots/history.js'
import { nameOfLoss } from '../../src/snapshots/notice.js'
import { restoreOf, undoOf } from '../../src/snapshots/plan.js'
import { openSnapshots } from '../../src/snapshots/store.js'
import { takeSnapshot } from '../../src/snapshots/take.js'
import { scratch, setUpOnce } from '../support/scratch.js'

export const PRUNE = 'git reflog expire --expire=now --all; git gc -q --prune=now'

const PROJECT = `
git init -q; git init -q --bare ../origin.git; git remote add origin ../origin.git
printf '%s\\n' .env data/ dist/ node_modules/ '*.log' >.gitignore
mkdir src; seq 20 >AGENTS.md; seq 100 120 >src/a.txt; seq 200 220 >src/b.txt
git add -A; git commit -qm first; git push -qu origin main; rm -r ../origin.git/hooks .git/hooks
`
const IN_PROGRESS = `
seq 500 560 >>src/a.txt; seq 1000 1040 >notes.md; echo K=dummy >.env; chmod 600 .env; mkdir data; seq 2000 2009 >data/rows.csv
`

/** Every file and link outside git folders, by the bytes of its name: its mode and its content. */
export function listing(folder, prefix = '') {
  const entries = {}
  for (const name of readdirSync(folder, 'latin1').filter((name) => name !== '.git')) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, 'latin1')])
    const stats = lstatSync(path)
    if (stats.isDirectory()) Object.assign(entries, listing(path, `${prefix}${name}/`))
    else if (stats.isSymbolicLink()) entries[prefix + name] = `link ${readlinkSync(path, 'latin1')}`
    else if (stats.isFile() && stats.size < 2 ** 22)
      entries[prefix + name] = `${(stats.mode & 0o7777).toString(8)} ${readFileSync(path, 'latin1')}`
  }
  return entries
}

/** Drives snapshots in a scratch folder through the source, as the hooks and commands do. */
export function driven(folder, limits = {}, workTree = folder.work) {
  const policy = defaultPolicy()
  Object.assign(policy.snapshots, limits)
  const store = openSnapshots(requireRepository(workTree), policy)
  const run = (script) =>
    execFileSync('bash', ['-ec', script], { cwd: workTree, env: folder.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  const begin = (about = {}, named = []) =>
    beginStep(store, { kind: 'agent', workTree, command: 'tool', session: 'night', ...about }, named)
  const history = () => new History(store)
  const carryOut = (back) => applyReturn(store, back, back.kind, () => true).done
  return {
    ...folder,
    store,
    run,
    begin,
    history,
    files: () => listing(workTree),
    /** `script` is bash, or a function. */
    step(script, about = {}, named = []) {
      const { step } = begin({ command: String(script), ...about }, named)
      typeof script === 'string' ? run(script) : script()
      const end = finishStep(store, step)
      return { id: step.id, end, lost: (end?.losses ?? []).filter(({ minor }) => !minor).map(nameOfLoss) }
    },
    undo(id) {
      const steps = history()
      return carryOut(undoOf(steps, id ? steps.find(id) : steps.stepToUndo(workTree)))
    },
    restore(id, ...places) {
      const steps = history()
      const now = takeSnapshot(store, workTree, [], ({ snapshot }) => snapshot)
      return carryOut(restoreOf(steps, steps.find(id), now, places))
    },
  }
}

/** A pushed project with an edit, a new file, an ignored `.env` and ignored data. Built once, and copied for each test. */
export function useProject({ given = '', inProgress = true } = {}) {
  const script = `${PROJECT}\n${given}\n${inProgress ? IN_PROGRESS : ''}`
  let copy = null
  beforeAll(async () => {
    copy = await setUpOnce(script, ({ sh }) => sh(script))
  })
  return (limits = {}, folder = scratch()) => driven(copy(folder), limits)
}
