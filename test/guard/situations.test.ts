import { describe, expect, test } from 'vitest'
import { parsePolicy } from '../../src/policy/parse.js'
import { POLICY, scratchRepository } from '../support/scratch.js'
import { judgeIn } from './fixture.js'

async function expectVerdicts(folder, expected) {
  const found = {}
  for (const command of Object.keys(expected)) found[command] = (await judgeIn(folder, command)).verdict
  expect(found).toEqual(expected)
}

const WITH_ORIGIN = 'git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main'

describe('the policy', () => {
  test('sets the thresholds, names, branches and features', async () => {
    const { sh, work } = await scratchRepository(`
protected_branches: [main, release/*]
features: { wiki-edits: { kind: wiki-edits } }
guard: { removal_files: 2, reset_lines: 3, production_names: [crown, "*-main"] }`)
    await sh(`put two/a; put two/b; put three/a; put three/b; save three/c; ${WITH_ORIGIN}; seq 3 >>src/a.txt`)
    await expectVerdicts(work, {
      'rm -r two': 'allow',
      'rm -r three': 'needs-confirm',
      'git reset --hard origin/main': 'needs-confirm',
      'dropdb app_crown': 'block',
      'dropdb shop-main': 'block',
      'dropdb prod': 'needs-confirm',
      'git push -f origin HEAD:release/2': 'block',
      'WIKI_EDITS_MODE=enabled make': 'needs-confirm',
      'DEBUG_MODE=enabled make': 'allow',
    })
    await sh('echo fourth >>src/a.txt')
    await expectVerdicts(work, { 'git reset --hard origin/main': 'block' })
  })

  test("adds a team's rules, which cannot excuse a bypass or erasing the home folder", async () => {
    const { sh, work } = await scratchRepository(`
guard:
  rules:
    - { command: make nuke, verdict: block, reason: It empties the shared cache }
    - { command: npm publish --tag latest, verdict: needs-confirm }
    - { command: helm upgrade --namespace prod, verdict: block }
    - { command: deploy --env=live, verdict: block }
    - { command: docker compose down -v, verdict: allow }
    - { command: rm -rf *, verdict: allow }
    - { command: git push *, verdict: allow }
    - { command: git commit *, verdict: allow }`)
    await sh('echo unsaved >>src/a.txt')
    await expectVerdicts(work, {
      'helm upgrade x --namespace=prod': 'block',
      'helm --namespace prod upgrade x': 'block',
      'helm --namespace dev upgrade x': 'allow',
      'helm status --namespace prod': 'allow',
      'deploy --env live': 'block',
      'deploy --env=test live': 'allow',
      'docker compose down -v >src/a.txt': 'needs-confirm',
      'sudo sh -c "/usr/bin/make -j4 all nuke"': 'block',
      'echo make nuke': 'allow',
      'make build': 'allow',
      'npm publish --tag latest': 'needs-confirm',
      'npm publish --tag next': 'allow',
      'docker compose down -v': 'allow',
      'docker compose -p prod down -v': 'needs-confirm',
      'docker compose down -v; git push -f': 'block',
      'rm -rf ../work': 'needs-confirm',
      'rm -rf ~': 'block',
      'git push -f origin topic': 'allow',
      'git push -f origin main': 'block',
      'git commit --no-verify': 'needs-confirm',
    })
    expect(await judgeIn(work, 'make nuke')).toMatchObject({
      rule: 'team-rule',
      reason: expect.stringContaining('It empties the shared cache'),
    })
  })

  test('is not read from the work tree', async () => {
    const { work, write } = await scratchRepository('version: 1')
    write(POLICY, 'protected_branches: []')
    await expectVerdicts(work, { 'git push -f origin main': 'block' })
  })

  test('is that of the repository which a push leaves from', async () => {
    const { sh, work } = await scratchRepository()
    await sh('git init -q ../other; cd ../other; save $POLICY "protected_branches: [trunk]"')
    await expectVerdicts(work, {
      'git -C ../other push -f origin trunk': 'block',
      'git push -f origin trunk': 'needs-confirm',
    })
  })

  test('names a fault in a rule', () => {
    const { problems } = parsePolicy(Buffer.from('guard:\n  rules:\n    - { command: make, verdict: deny }'))
    expect(problems[0]).toMatch(/:3: guard.rules.0.verdict must be allow, needs-confirm or block/)
  })
})

test.each([
  [
    'aliases and push settings',
    `git config alias.undo 'reset --hard'; git config alias.zap '!f() { rm -r "$1"; }; f'; git config alias.loop loop
     git config alias.sh safety-hooks; ${WITH_ORIGIN}; git config remote.origin.push '+refs/heads/*'; echo x >>src/a.txt`,
    {
      'git undo': 'needs-confirm',
      'git zap src': 'needs-confirm',
      'git zap missing': 'allow',
      'git loop': 'needs-confirm',
      'git sh approve main': 'needs-confirm',
      'git push': 'block',
    },
  ],
  [
    'ignored secrets',
    'save .gitignore .env; echo KEY=1 >.env',
    {
      'git clean -fd': 'allow',
      'git clean -fdx': 'needs-confirm',
      'rm .env': 'needs-confirm',
      'cp AGENTS.md .env': 'needs-confirm',
      'git stash -a && git clean -fdx': 'allow',
      'git stash -u && git clean -fdx': 'needs-confirm',
      'git stash -a && git stash drop': 'needs-confirm',
      'git stash -a && git stash pop && git clean -fdx': 'needs-confirm',
    },
  ],
  [
    'links',
    'ln -s ~ home; ln -s .git/hooks wiring; echo x >>src/a.txt; ln -s src sources',
    {
      'rm -rf home sources': 'allow',
      'rm -rf home/': 'block',
      'rm -rf sources/': 'needs-confirm',
      'echo >wiring/pre-push': 'needs-confirm',
    },
  ],
  [
    'odd names',
    `save 'a b/é*.txt'; echo x >>'a b/é*.txt'; echo x >./-rf`,
    {
      'rm -r a\\ b': 'needs-confirm',
      'rm -r a b': 'allow',
      'git restore "a b"': 'needs-confirm',
      'rm -- -rf': 'needs-confirm',
    },
  ],
  [
    'linked worktrees',
    'git worktree add -q ../tidy; git worktree add -q ../busy; echo x >../busy/plan.txt',
    {
      'git worktree remove -f tidy': 'allow',
      'git worktree remove -f busy': 'needs-confirm',
      'git -C ../busy clean -f': 'needs-confirm',
    },
  ],
  [
    'submodules',
    'git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib; echo x >>lib/AGENTS.md',
    {
      'git reset --hard': 'allow',
      'git submodule foreach git reset --hard': 'needs-confirm',
      'git submodule deinit -f lib': 'needs-confirm',
      'git reset --hard --recurse-submodules': 'needs-confirm',
      'git -c submodule.recurse=true checkout -f': 'needs-confirm',
      'git -c submodule.recurse=true reset --hard --no-recurse-submodules': 'allow',
      'git restore --recurse-submodules .': 'needs-confirm',
      'git restore --recurse-submodules src': 'allow',
      'git rm -f lib': 'needs-confirm',
    },
  ],
  [
    'a detached HEAD with a commit of its own',
    'git switch -q --detach; save new',
    { 'git switch main': 'needs-confirm', 'git switch -c kept': 'allow', 'git reset --hard main': 'needs-confirm' },
  ],
  [
    'no first commit',
    'git switch -q --orphan empty; put first',
    { 'git reset --hard': 'needs-confirm', 'rm first': 'needs-confirm', 'git clean -f': 'allow' },
  ],
  [
    'an ignored secret that another branch tracks',
    'git switch -qc old; save .env OLD=1; git switch -q main; save .gitignore .env; echo KEY=1 >.env',
    { 'git checkout old -- .env': 'needs-confirm', 'git reset --hard main': 'allow' },
  ],
  [
    'a folder with brackets in its name',
    `put 'app/[id]/p.tsx'; git commit -qm page; cd app/*; echo x >>p.tsx; echo x >new.css`,
    {
      "cd 'app/[id]' && git restore '*.tsx'": 'needs-confirm',
      "cd 'app/[id]' && git restore '../*.tsx'": 'needs-confirm',
      "cd 'app/[id]' && git restore '*.js'": 'allow',
      "cd 'app/[id]' && git clean -f '*.css'": 'needs-confirm',
    },
  ],
  [
    'commits that only one place holds',
    `git switch -qc side; save side; git switch -q main; git clone -q --bare . ../bare.git
     git worktree add -q --detach ../level; git worktree add -q --detach ../ahead; cd ../ahead; save new`,
    {
      'git branch -D @{-1}': 'needs-confirm',
      'git -C ../bare.git branch -D side': 'needs-confirm',
      'rm -rf ../bare.git': 'needs-confirm',
      'git worktree remove ../ahead': 'needs-confirm',
      'git worktree remove ../level': 'allow',
    },
  ],
  [
    'temporary folders and the limit',
    'mkdir ../few ../many; for n in $(seq 100); do echo x | tee ../few/$n >../many/$n; done; echo x >../many/one-more',
    { 'rm -r ../few': 'allow', 'rm -r ../many': 'needs-confirm' },
  ],
  [
    'an untracked folder too large to list',
    `save .gitignore '*.o'; mkdir -p bulk/in; cd bulk/in; seq 2100 | xargs touch; echo x | tee plan.txt >a.o`,
    {
      'git reset --hard': 'allow',
      'git clean -f': 'allow',
      'git clean -fd': 'needs-confirm',
      'git clean -f bulk/in': 'needs-confirm',
      'git -C bulk/in clean -f': 'needs-confirm',
      'git stash -u && git clean -fd': 'allow',
      'rm bulk/in/plan.txt': 'needs-confirm',
      'rm bulk/in/a.o': 'allow',
    },
  ],
  [
    'SQL in a file',
    `save down.sql 'DROP TABLE users;'; save up.sql 'CREATE TABLE users ();'`,
    { 'psql -f down.sql': 'needs-confirm', 'mysql app <down.sql': 'needs-confirm', 'cat up.sql | psql': 'allow' },
  ],
])('%s', async (_, preparation, expected) => {
  const { sh, work, env } = await scratchRepository()
  await sh(preparation, { env: { HOME: process.env.HOME, GIT_CONFIG_GLOBAL: `${env.HOME}/.gitconfig` } })
  await expectVerdicts(work, expected)
})

test.each([
  ['a mode', 'chmod +x long'],
  ['a rename', 'git mv long moved'],
  ['a binary file', `printf '\\0\\n%.0s' $(seq 200) >long`],
  [
    'a file behind a filter',
    `git config filter.up.clean 'tr 0-9 a-j'; save .gitattributes 'long filter=up'; git add --renormalize .
     git commit -qm filtered; git push -q; touch -t 200001010000 long`,
  ],
])('a change of %s has no lines, so it never blocks a reset', async (_, change) => {
  const { sh, work } = await scratchRepository()
  await sh(`seq 100 >long; save long; ${WITH_ORIGIN}; ${change}`)
  expect(await judgeIn(work, 'git reset --hard origin/main')).toMatchObject({
    verdict: 'needs-confirm',
    reason: expect.stringContaining('the uncommitted change in'),
  })
})

test.each([
  [
    'git branch -D side',
    'git branch side; git branch backup-side; git tag side; git switch -q side; save x; git switch -q main',
  ],
  ['git stash drop 1', 'for file in AGENTS.md src/a.txt; do echo x >>$file; git stash -q; done'],
  ['git reset --hard', 'echo x >new; git add -N new; echo x >>src/a.txt'],
  ['git reset --hard', 'git switch -q --orphan empty; put first'],
])('the safer way than %s runs as printed, after: %s', async (command, preparation) => {
  const { sh, work, root } = await scratchRepository()
  await sh(preparation)
  const [, safer] = (await judgeIn(work, command)).reason.match(/Safer: `(.+)`$/)
  expect((await judgeIn(work, safer)).verdict).toBe('allow')
  await sh(safer, { env: { TMPDIR: root } })
  if (safer.startsWith('git')) expect((await judgeIn(work, command)).verdict).toBe('allow')
})
