import fc from 'fast-check'
import { expect, test } from 'vitest'
import { seeded } from '../support/seeded.js'
import { suggestion, useTeam } from '../support/team.js'

const { copy } = useTeam()

const DIVERGED = 'save x'
const MAILBOX = 'git format-patch --stdout $S~2..$S >../patch'
// A harmless commit, then the refused one.
const PAIR = 'git switch -qc rsi-sandbox-pair; save harmless; edit 3; git commit -qm second; git switch -q main'
const STACK =
  'git switch -qc lower; save low; git switch -qc middle; save mid; git switch -qc rsi-sandbox-top; save top'
const CONFLICT = 'edit 1 ours; override git commit -qm ours'
const RESOLVE = 'seq 20 >AGENTS.md; edit 1 resolved'

// `takes` is what git itself accepts in the work tree, and `stashes` whether it accepts more with an autostash.
// `stops` runs with the edits in place, and leaves the command half done.
const OPERATIONS = [
  { given: 'edit', run: 'commit -m x' },
  { given: 'edit; echo again >>AGENTS.md', run: 'commit -m x', staged: 'AGENTS.md' },
  { given: 'edit', run: 'commit --no-verify -m x' },
  { given: 'echo y >>AGENTS.md', run: 'commit -am x', unstages: true },
  { given: 'save x; edit', run: 'commit --no-verify --amend -m y' },
  { given: DIVERGED, stops: 'git merge --squash $S', run: 'commit -m x', takes: 'unstaged', stashes: true },
  { run: 'merge $S', stashes: true },
  { given: DIVERGED, run: 'merge $S', takes: 'unstaged', stashes: true },
  {
    given: CONFLICT,
    stops: `git merge $S || true; ${RESOLVE}`,
    run: 'merge --continue',
    takes: 'unstaged',
    stashes: true,
  },
  { run: 'pull origin $S', stashes: true },
  { given: DIVERGED, run: 'pull --rebase origin $S', takes: 'untracked', stashes: true },
  { run: 'rebase $S', takes: 'untracked', stashes: true },
  { given: DIVERGED, run: 'rebase $S', takes: 'untracked', stashes: true },
  { given: DIVERGED, run: 'rebase --apply --no-update-refs $S', takes: 'untracked', stashes: true },
  { given: STACK, run: 'rebase --update-refs $S', takes: 'untracked', stashes: true },
  { given: `${STACK}; git switch -q middle`, run: 'rebase $S', takes: 'untracked', stashes: true },
  {
    given: `git pull -q; git switch -q feat; edit 10 ours; override git commit -qm ours`,
    stops: `git rebase main || true; ${RESOLVE}`,
    run: 'rebase --continue',
    takes: 'untracked',
    stashes: true,
  },
  { run: 'cherry-pick $S~1', takes: 'unstaged' },
  { given: PAIR, run: 'cherry-pick main..rsi-sandbox-pair', takes: 'unstaged' },
  { run: 'cherry-pick --ff main..$S', takes: 'unstaged' },
  {
    given: CONFLICT,
    stops: `git cherry-pick $S~1 || true; ${RESOLVE}`,
    run: 'cherry-pick --continue',
    takes: 'unstaged',
  },
  { given: 'git pull -q', run: 'revert --edit HEAD', takes: 'unstaged' },
  { given: 'git pull -q; save x; save y', run: 'revert --no-edit HEAD HEAD~2 HEAD~1', takes: 'unstaged' },
  { given: MAILBOX, run: 'am "$ROOT/patch"', takes: 'unstaged' },
  {
    given: `${PAIR}; git format-patch --stdout ..rsi-sandbox-pair >../patch`,
    run: 'am "$ROOT/patch"',
    takes: 'unstaged',
  },
  { given: DIVERGED, run: 'reset --keep $S', unstages: true },
  { run: 'reset $S', unstages: true },
  { run: 'reset --hard $S', takes: 'untracked' },
  { run: 'checkout -B feat $S' },
  { run: 'branch -f feat $S' },
  { given: 'git pull -q; edit; unhooked commit -qm x', run: 'push' },
  { given: DIVERGED, run: 'push' },
  { given: 'git pull -q; git commit -q --amend -m y', run: 'push --force' },
]

const EDITS = {
  untracked: { make: 'echo mine-untracked >untracked.txt', files: ['untracked.txt'] },
  unstaged: { make: 'echo mine-unstaged >>data/1.txt', files: ['data/1.txt'] },
  staged: { make: 'put data/2.txt mine-staged; put added.txt mine-added', files: ['data/2.txt', 'added.txt'] },
  twice: { make: 'put data/3.txt mine-first; sed -i s/first/second/ data/3.txt', files: ['data/3.txt'] },
}
const KINDS = Object.keys(EDITS)

const mostly = fc.constantFrom(true, true, true, false)
const circumstances = fc.record({
  untracked: mostly,
  unstaged: mostly,
  staged: mostly,
  twice: mostly,
  autostash: mostly,
  updateRefs: fc.boolean(),
  linked: fc.boolean(),
  typedIn: fc.constantFrom('root', 'subfolder', 'other worktree'),
  retry: fc.boolean(),
  /** An edit, and a stash in the other worktree, between the refusal and the remedy. */
  late: fc.boolean(),
  remedy: fc.nat(59),
})

const UNFINISHED = `ls "$(git rev-parse --git-dir)" | grep -E '^(rebase-|sequencer|MERGE_HEAD)' || true
  for ref in CHERRY_PICK_HEAD REVERT_HEAD MERGE_AUTOSTASH; do git rev-parse -q --verify $ref || true; done`
const PLACE = `git branch --show-current; git for-each-ref refs/heads; cat AGENTS.md; git ls-files -s AGENTS.md notes.txt; ${UNFINISHED}`

async function follow(operation, { autostash, updateRefs, linked, typedIn, retry, late, remedy, ...wanted }) {
  const team = copy()
  const [here, other] = linked ? ['../linked', '.'] : ['.', '../linked']
  const env = { ROOT: team.root }
  const sh = (script, cwd = here) => team.sh(script, { cwd, env })
  const stashes = autostash && operation.stashes
  const limit = stashes || !operation.takes ? KINDS.length : KINDS.indexOf(operation.takes) + 1
  const kinds = KINDS.slice(0, limit).filter((kind) => wanted[kind])
  await sh(
    `git config merge.autoStash ${autostash}; git config rebase.autoStash ${autostash}; git config rebase.updateRefs ${updateRefs}
    ${linked ? 'git switch -q --detach; git worktree add -q ../linked main' : 'git worktree add -q --detach ../linked'}
    cd ${other}; put stashed.txt; git stash -qm older; ${KINDS.map((kind) => EDITS[kind].make).join('; ')}`,
    '.',
  )
  const OTHER = 'git status --short; git diff; git diff --cached; git stash list | grep -c older'
  const otherBefore = await sh(OTHER, other)
  const files = kinds.flatMap((kind) => EDITS[kind].files)
  const contents = `cat /dev/null ${files.join(' ')}`
  const editsBefore = await sh(
    `{ ${operation.given ?? 'true'}; } >&2; ${kinds.map((kind) => `${EDITS[kind].make}; `).join('')}${contents}`,
  )
  const placeBefore = await sh(PLACE)
  if (operation.stops) await sh(operation.stops)

  const cwd = { root: here, subfolder: `${here}/src`, 'other worktree': other }[typedIn]
  const git = typedIn === 'other worktree' ? `git -C ../${linked ? 'linked' : 'work'}` : 'git'
  const attempt = (command) => team.attempt(command, { cwd, env })
  let said = (await attempt(`${git} ${operation.run}`)).stderr
  expect(said).toContain('safety-hooks: refused')
  const editLate = () =>
    sh(
      `echo mine-late >>data/4.txt; cd "$ROOT/${linked ? 'work' : 'linked'}"; git stash store -m newer $(git stash create)`,
    )
  const labels = [...said.matchAll(/^ {2}([A-Z][a-z, ]+): {2,}\S/gm)].map(([, label]) => label)
  const label = typeof remedy === 'string' ? remedy : labels[remedy % labels.length]
  const isLate = late && label === 'First, go back'
  if (isLate) await editLate()
  if (retry) {
    const again = (await attempt(`${git} ${operation.run}`)).stderr
    if (again.includes(`  ${label}:`)) said = again
  }

  const ran = []
  const run = async (label) => {
    const command = suggestion(said, label).replace('--reason reviewed', '$& --yes')
    ran.push(command)
    const result = await attempt(command)
    // A later commit or branch of the same command can need an approval of its own.
    const goesOn = /Approve|emergency/.test(label) && result.stderr.includes('safety-hooks: refused') && ran.length < 4
    if (!goesOn) return expect(result.exitCode, `${said}\n${ran.join('\n')}\n${result.all}`).toBe(0)
    said = result.stderr
    await run('Approve it')
  }
  const goesBack = labels.includes('First, go back') && /^(First|Then|Keep)/.test(label)
  if (goesBack && label !== 'First, go back') await run('First, go back')
  await run(label)

  const story = `${said}\n${ran.join('\n')}`
  expect(await sh(OTHER, other), story).toBe(otherBefore)
  // Leaving a path out of a squash does not end it, so its autostash waits for the commit.
  if (label === 'Leave it out') await sh('git commit -q --allow-empty -m rest')
  expect(await sh(contents), story).toBe(editsBefore)
  if (isLate) await sh('grep mine-late data/4.txt')
  const everywhere = `git grep -q --cached "$1" || git grep -q "$1" HEAD $(git stash list --format=%H^2)`
  const isKept = async (text) =>
    (await attempt(`set -- ${text}; cd "$ROOT/work/${here}"; ${everywhere}`)).exitCode === 0
  // Git itself drops a version that only the index holds when it resets, or completes an autostash.
  const gitDropsIt = operation.unstages || (stashes && (label !== 'First, go back' || operation.given === STACK))
  if (kinds.includes('twice') && !gitDropsIt) expect(await isKept('mine-first'), story).toBe(true)
  if (operation.staged) expect(await isKept('^edited$'), story).toBe(true)
  if (operation.stops?.includes(RESOLVE) && label === 'First, go back')
    await sh(`git grep resolved rsi-sandbox-agents; test -z "$(${UNFINISHED})"`)
  else if (label === 'First, go back') expect(await sh(PLACE), story).toBe(placeBefore)
  if (/Approve|emergency/.test(label)) {
    expect(await sh(UNFINISHED), story).toBe('')
    const moved = await sh(
      `git symbolic-ref -q HEAD >&2; ${operation.run.startsWith('push') ? 'git diff --quiet HEAD @{u} && echo' : PLACE}`,
    )
    expect(moved, story).not.toBe(placeBefore)
  }
  team.remove()
}

const ALL_EDITS = {
  untracked: true,
  unstaged: true,
  staged: true,
  twice: true,
  autostash: true,
  updateRefs: true,
  typedIn: 'root',
}
const BACK = 'First, go back'

test.each([
  ['going back from a stacked branch keeps the applied autostash', 'rebase --update-refs $S', { remedy: BACK }],
  ['advice after -C names the folder', 'merge $S', { remedy: BACK, typedIn: 'other worktree' }],
  ['going back from a second try brings back the first autostash', 'merge $S', { remedy: BACK, retry: true }],
  ['and the edits made between the tries', 'merge $S', { remedy: BACK, retry: true, late: true }],
  ['the approval after a conflict lets the rebase go on', 'rebase --continue', { remedy: 'Approve it' }],
])('%s', (_, run, drawn) =>
  follow(
    OPERATIONS.find((operation) => operation.run === run),
    { ...ALL_EDITS, ...drawn },
  ),
)

const { seed, numRuns } = seeded(1)
// The default run takes every fourth operation, and a larger scale takes all.
const chosen = OPERATIONS.map((operation, index) => ({ ...operation, index })).filter(
  ({ index }) => numRuns > 1 || index % 4 === seed % 4,
)

test.each(chosen)(
  'every printed remedy works and keeps every edit: $run ($index)',
  (operation) =>
    fc.assert(
      fc.asyncProperty(circumstances, (drawn) => follow(operation, drawn)),
      { ...seeded(1), seed: seed * 1000 + operation.index, unbiased: true },
    ),
  numRuns * 60_000,
)
