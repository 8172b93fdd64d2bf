import { afterAll, beforeAll, expect, test } from 'vitest'
import { parsePolicy } from '../../src/policy/parse.js'
import { createScratch, POLICY } from '../support/scratch.js'
import { judgeIn } from './fixture.js'

const scratch = createScratch()
const TEMPLATE = `git init -q template; cd template; mkdir src; seq 80 >src/a.txt; seq 40 >src/b.txt
printf '%s\\n' '*.db' '*.log' .env data/ dist/ .wt/ >.gitignore; git add -A; git commit -qm first`
beforeAll(() => scratch.sh(TEMPLATE))
afterAll(scratch.remove)

const WORDS = `
policy() { mkdir -p .vault-rsi/config; echo "$1" >${POLICY}; git add -A; git commit -qm policy; }
origin() { git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin --all; }
branch() { git switch -qc "$1" main; save "$1-one"; echo "$1" >>src/b.txt; git commit -qam two; git switch -q main; }
`

/** Each command with the rule that stops it, or null. */
async function expectRules(preparation, expected) {
  const folder = `${expect.getState().currentTestName.replace(/\W+/g, '-').slice(0, 60)}/repo`
  await scratch.sh(`${WORDS}mkdir -p ${folder}; cp -R template/. ${folder}; cd ${folder}; ${preparation}`)
  const found = {}
  for (const command of Object.keys(expected)) {
    const { verdict, rule } = await judgeIn(`${scratch.work}/${folder}`, command)
    found[command] = verdict === 'allow' ? null : verdict === 'block' ? `block ${rule}` : rule
  }
  expect(found).toEqual(expected)
}

test('a branch whose changes have landed, and no other', () =>
  expectRules(
    `for name in squashed late spaced; do branch $name; done; git switch -qc picked main; save p; save p more; git switch -q main
     sed -i.log 1d src/b.txt; git commit -qam moved
     git cherry-pick main..picked; git merge -q --squash squashed; git commit -qm squashed; save squashed-one later
     save late-one; sed -i.log '$s/.*/late/' src/b.txt; git commit -qam x; git switch -q late; save late-one late-one; git switch -q main
     git switch -qc indented; save i.py '  x'; git switch -q main; save i.py x`,
    {
      'git branch -D squashed picked': null,
      'git switch squashed && git reset --hard main': null,
      'git branch -D late': 'delete-unmerged-branch',
      'git branch -D spaced': 'delete-unmerged-branch',
      'git branch -D indented': 'delete-unmerged-branch',
    },
  ))

test('hundreds of merged branches cost a few git calls, and hide no unmerged one', async () => {
  await expectRules(
    `for n in $(seq 300); do printf 'commit refs/heads/main\\ncommitter T <t@example.invalid> 1 +0000\\ndata 0\\n'
       [ $n != 1 ] || echo 'from main^0'; printf '\\nreset refs/heads/old/%s\\nfrom refs/heads/main\\n\\n' $n; done | git fast-import --quiet; branch work`,
    {
      'git branch --merged | grep -v main | xargs -n1 git branch -D': null,
      'git branch | grep -v main | xargs git branch -D': 'delete-unmerged-branch',
    },
  )
})

test('a stash whose content is applied or committed', () =>
  expectRules(
    `echo only >>src/b.txt; git stash -q
     echo staged >>src/a.txt; git add -A; git checkout -q HEAD -- src/b.txt; git show HEAD:src/a.txt >src/a.txt; git stash -q
     sed -i.log 5d src/b.txt; git stash -q; git stash apply -q; git commit -qam kept; save src/b.txt since
     sed -i.log 9d src/a.txt; echo new >new; git stash -qu; git stash apply -q; echo further >>src/a.txt`,
    {
      'git stash drop': null,
      'git stash drop 1': null,
      'git stash drop 2': 'drop-stash',
      'git stash drop 3': 'drop-stash',
      'git stash clear': 'drop-stash',
      'git stash -u && git stash drop 1 && git stash drop': 'drop-stash',
    },
  ))

test('a stash that was applied and then built on, or committed on another branch', () =>
  expectRules(
    `echo lost >>src/a.txt; git stash -q; echo there >>src/b.txt; git stash -q
     git switch -qc side; git stash apply -q; git commit -qam kept; git switch -q main
     echo here >>src/a.txt; git stash -q; git stash apply -q; echo 'lost not' >>src/a.txt`,
    { 'git stash drop': null, 'git stash drop 1': null, 'git stash drop 2': 'drop-stash' },
  ))

test('empty files, and a file that its replacement contains', () =>
  expectRules(
    `: >empty; put added; : >src/b.txt; echo edit >>src/a.txt; { echo top; cat src/a.txt; } >../more; sed 3d src/a.txt >../less`,
    {
      'rm empty && git restore src/b.txt': null,
      'git clean -f': null,
      'cp ../more src/a.txt': null,
      'cat ../more >src/a.txt': null,
      'mv ../less src/a.txt': 'overwrite-uncommitted',
      'cat src/a.txt ../less >src/a.txt': 'overwrite-uncommitted',
      'sort ../more >src/a.txt': 'overwrite-uncommitted',
    },
  ))

test("an untracked log is work, but a program's next log may replace it", () =>
  expectRules('echo old | tee out.tmp >out.txt', {
    'make-it >out.tmp': null,
    'make-it 2>out.tmp': null,
    'make-it >out.txt': 'overwrite-uncommitted',
    'echo >out.tmp': 'overwrite-uncommitted',
    'truncate -s 0 out.tmp': 'overwrite-uncommitted',
  }))

test("a conflict in a forbidden target may be resolved in a sandbox branch's rebase", () =>
  expectRules(
    `git switch -qc rsi-sandbox-1; save AGENTS.md one; git switch -q main; save AGENTS.md two; ! git rebase main rsi-sandbox-1`,
    { 'sed -i /^=/d AGENTS.md': null, 'git switch main && sed -i 1d AGENTS.md': 'block forbidden-target' },
  ))

test('a clone with nothing of its own', () =>
  expectRules(
    `mkdir big; seq -f big/%g 120 | xargs touch; git add -A; git commit -qm big; git worktree add -q ../linked
     for name in clean ahead dirty stashed secret source; do git clone -q . ../$name; done; git clone -q ../source ../second
     (cd ../ahead; save x); echo x >../dirty/new; (cd ../stashed; put x; git stash -q); echo K=1 >../secret/.env`,
    {
      'rm -rf ../clean ../linked': null,
      'rm -rf ../ahead': 'remove-repository',
      'rm -rf ../dirty': 'remove-repository',
      'rm -rf ../stashed': 'remove-repository',
      'rm -rf ../secret': 'remove-uncommitted',
      'rm -rf ../source ../second': 'remove-repository',
    },
  ))

test("a sample of an agent's folder", () =>
  expectRules('save docs/sample/.claude/settings.json {}; save .claude/settings.json {}', {
    'git rm -r docs/sample/.claude': null,
    'echo {} >docs/sample/.claude/settings.json': null,
    'rm -r .claude': 'bypass',
    'echo {} >"$SOMEWHERE/.claude/settings.json"': 'bypass',
  }))

test('ignored databases, credentials and what no snapshot would hold are work', () =>
  expectRules(
    `policy 'snapshots: { file_megabytes: 1, exclude: [data/private] }'; mkdir -p data/{few,many,large,private} dist
     echo x | tee app.db run.log data/few/a.csv data/private/a.csv >dist/a.js; echo x | tee $(seq -f data/many/%g 101)
     seq 300000 | tee data/large/weights big.log >dist/app.bin; { printf 'SQLite format 3\\0'; head -c 496 /dev/zero; } >data/store`,
    {
      'rm -r data/few dist run.log big.log': null,
      'git clean -fdx dist data/few': null,
      'rm app.db': 'remove-uncommitted',
      'cp src/a.txt app.db': 'overwrite-uncommitted',
      'rm data/store': 'remove-uncommitted',
      'rm -r data/large': 'remove-uncommitted',
      'rm -r data/private': 'remove-uncommitted',
      'rm -r data/many': 'remove-many-files',
      'git clean -fX': 'clean-untracked',
      'git clean -fX data/few/a.csv': 'clean-untracked',
      'git clean -fdx data/many': 'remove-many-files',
      'git stash -a && git clean -fdx': null,
    },
  ))

test('credentials and databases by their folder, and files that are empty however many', () =>
  expectRules(
    `printf '%s\\n' tmp/ secrets/ prod.env >>.gitignore; git commit -qam ignore; mkdir -p data/pg/base data/marks secrets tmp
     echo x | tee data/pg/PG_VERSION data/pg/base/1 secrets/token prod.env tmp/dev.sqlite3 tmp/a.txt; seq -f data/marks/%g 150 | xargs touch`,
    {
      'rm -r data/pg/base': 'remove-uncommitted',
      'rm -r secrets': 'remove-uncommitted',
      'rm prod.env': 'remove-uncommitted',
      'rm -r tmp': 'remove-uncommitted',
      'rm -r tmp/a.txt data/marks': null,
    },
  ))

test("a worktree's ignored files go with it", () =>
  expectRules(
    `echo K=1 >.env; for name in built twin secret notes; do git worktree add -q .wt/$name; done; cd .wt
     mkdir built/dist notes/data; echo x | tee built/dist/a.js built/a.log notes/data/plan >secret/.env; cp ../.env twin`,
    {
      'git worktree remove .wt/built': null,
      'git worktree remove .wt/twin': null,
      'git worktree remove .wt/secret': 'discard-uncommitted',
      'git worktree remove .wt/notes': 'discard-uncommitted',
    },
  ))

test.skipIf(process.platform === 'darwin')('names that are not UTF-8', () =>
  expectRules(`mkdir -p out/$'caf\\xe9'; echo work | tee $'out/caf\\xe9/notes' >$'top\\xe9'`, {
    'git clean -fd out': 'clean-untracked',
    'rm -r out': 'remove-uncommitted',
    'rm top*': 'remove-uncommitted',
  }),
)

test('own-force-push is a lease over commits that the branch has held', () =>
  expectRules(
    `policy 'guard: { verdicts: { own-force-push: allow } }'; branch feat; branch shared; origin
     git switch -q --detach shared; save theirs; git push -q origin HEAD:shared; git switch -q feat; git commit -q --amend -m reworded`,
    {
      'git push --force-with-lease': null,
      'git fetch origin main && git rebase origin/main && git push --force-with-lease origin HEAD': null,
      'git fetch && git push --force-with-lease --force-if-includes': null,
      'git fetch && git push --force-with-lease': 'force-push',
      'git push --force-with-lease origin shared': 'force-push',
      'git push --force-with-lease=feat:origin/shared': 'force-push',
      'git push --force-with-lease --force': 'force-push',
      'git push --force-with-lease origin +feat': 'force-push',
      'git push --force-with-lease origin feat:main': 'block force-push-protected',
    },
  ))

test("the policy sets a rule's verdict", () =>
  expectRules(
    `policy 'guard: { verdicts: { drop-stash: allow, drop-table: block, commit-no-verify: allow, force-push: allow } }'
     put x; git stash -q`,
    {
      'git stash drop': null,
      'psql -c "drop table t"': 'block drop-table',
      'git commit -nm x': null,
      'git -c core.hooksPath=x commit -nm x': 'bypass',
      'git push --no-verify': 'bypass',
      'git push -f origin x': null,
      'git push -f origin main': 'block force-push-protected',
    },
  ))

test.each([
  ['bypass: allow', 'only commit-no-verify can be allowed'],
  ['force-push-protected: needs-confirm', 'cannot be relaxed'],
  ['drop-stsh: allow', 'drop-stash'],
  ['wipe: deny', 'must be allow, needs-confirm or block'],
])('guard.verdicts cannot hold %s', (entry, message) => {
  expect(parsePolicy(Buffer.from(`guard: { verdicts: { ${entry} } }`)).problems.join()).toContain(message)
})
