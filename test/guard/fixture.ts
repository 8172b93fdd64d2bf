import { readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll } from 'vitest'
import { judgeCommand } from '../../src/guard/judge.js'
import { createScratch } from '../support/scratch.js'

const BUILD = `
mkdir -p clean/repo; cd clean/repo; git init -q
mkdir -p src big dist node_modules/pkg vendor/lib
printf '%s\\n' node_modules/ dist/ vendor/ >.gitignore
for name in a b c d e; do seq -f "$name line %g" 10 >src/$name.txt; done
for n in $(seq 150); do echo data >big/f$n.txt; done
git add -A; git commit -qm first; git branch merged; save src/e.txt
for remote in origin production; do
  git init -q --bare ../repo.$remote.git; git remote add $remote ../repo.$remote.git; git push -q $remote main
done
git branch -qu origin/main; git remote set-head origin main
git switch -qc wip; save src/b.txt one; save src/b.txt two; git switch -q main
echo idea >>src/c.txt; git stash -q
for n in $(seq 300); do : >node_modules/pkg/m$n.js; done
for name in index.js index.js.map index.d.ts; do echo built >dist/$name; done
(cd vendor/lib; git init -q; save lib.txt)
: >.git/hooks/pre-commit
cd ../..; for state in dirty very-dirty feature; do cp -R clean $state; done
seq 5 >>dirty/repo/src/a.txt; seq 120 >>very-dirty/repo/src/a.txt
echo notes | tee dirty/repo/notes.txt very-dirty/repo/notes.txt >"$OWN_HOME/letter.txt"
cd feature/repo; git switch -qc feature; save src/d.txt; git push -qu origin feature
`

/** With a deadline that a busy machine cannot miss. */
export const judgeIn = (cwd, command, options = {}) => judgeCommand(command, { cwd, deadlineMs: 60_000, ...options })

/**
 * One repository in four states. Each has 150 tracked files in big/, ignored build folders, a nested repository in
 * vendor/lib, a stash, and a branch wip that no remote has.
 * - clean: on main, level with origin
 * - dirty: 5 uncommitted lines in src/a.txt, and an untracked notes.txt
 * - very-dirty: the same with 120 lines
 * - feature: on a pushed branch
 */
export function useFixture() {
  const scratch = createScratch()
  beforeAll(() => scratch.sh(BUILD, { env: { OWN_HOME: homedir() } }))
  afterAll(scratch.remove)
  const folder = (state) => join(scratch.work, state, 'repo')
  return { scratch, folder, judge: (state, command, options) => judgeIn(folder(state), command, options) }
}

/**
 * The model-labelled commands in commands/*.txt. They are only ever text: some would erase the machine.
 * A heading reads `[allow when STATE]` or `[VERDICT RULE when STATE]`. A line that starts with a tab continues the
 * command above it.
 */
export function labelledCommands() {
  const folder = join(import.meta.dirname, 'commands')
  return readdirSync(folder).flatMap((file) =>
    readFileSync(join(folder, file), 'utf8')
      .split('\n\n')
      .flatMap((section) => {
        const [heading, ...commands] = section.trimEnd().split(/\n(?!\t)/)
        const [, verdict, rule = null, state] = heading.match(/^\[(\S+)(?: (\S+))? when (\S+)\]$/)
        return commands.map((command) => ({ verdict, rule, state, command: command.replaceAll('\n\t', '\n') }))
      }),
  )
}
