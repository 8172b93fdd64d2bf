import { join } from 'node:path'
import { NO_HOOKS, PROJECT } from '../test/support/environment.mjs'

// The binary itself, as lefthook's own hook script would find it. Going through Node would flatter us.
const LEFTHOOK_BIN = join(PROJECT, `node_modules/lefthook-${process.platform}-${process.arch}/bin/lefthook`)
const TARGETS = String.raw`^(AGENTS\.md|00-Meta/|\.vault-rsi/|11\.11)`
const CHECKS = `
cat >commit-check.sh <<'END'
#!/bin/bash
case $(git symbolic-ref --short HEAD) in rsi-sandbox-*) exit 0 ;; esac
! git diff --cached --name-only | grep -qE '${TARGETS}'
END
cat >push-check.sh <<'END'
#!/bin/bash
while read -r _ new _ old; do
  if git diff --name-only "$old" "$new" | grep -qE '${TARGETS}'; then exit 1; fi
done
END
chmod +x ./*-check.sh`

const SET_UPS = {
  none: '',
  ours: 'safety-hooks install; git add -A; git commit -qm policy; git push -q',
  bash: 'cp commit-check.sh .git/hooks/pre-commit; cp push-check.sh .git/hooks/pre-push',
  husky: 'husky; echo ./commit-check.sh >.husky/pre-commit; echo ./push-check.sh >.husky/pre-push',
  lefthook: `printf '%s\\n' 'pre-commit: { commands: { check: { run: ./commit-check.sh } } }' \\
    'pre-push: { commands: { check: { run: ./push-check.sh, use_stdin: true } } }' >lefthook.yml; "$LEFTHOOK_BIN" install`,
  idle: `printf '#!/bin/sh\\nexit 0\\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/reference-transaction`,
}

export default function hooks(bench) {
  const env = { LEFTHOOK_BIN }
  const sh = (cwd, script) => bench.sh(script, { cwd, env })
  const git = (cwd, ...args) => bench.run('git', args, { cwd, env })
  sh(
    '.',
    `git init -q seed; cd seed; git config gc.auto 0; mkdir src; for n in $(seq 1000); do echo $n >src/$n.txt; done; ${CHECKS}
    git add -A; git commit -qm files`,
  )
  for (const [name, setUp] of Object.entries(SET_UPS)) {
    sh('.', `git clone -q --bare seed ${name}.git; git clone -q -c gc.auto=0 ${name}.git ${name}; cd ${name}; ${setUp}`)
  }
  const race = (names, before, args, rounds = 51) =>
    bench.compare(
      Object.fromEntries(
        names.map((name) => [name, { before: () => sh(name, before), timed: () => git(name, ...args) }]),
      ),
      rounds,
    )
  const change = 'echo more >>src/1.txt; git add src/1.txt'
  const managers = ['none', 'ours', 'bash', 'husky', 'lefthook']

  // The figures are with the secret rule on.
  sh('ours', 'echo DB_PASSWORD=k3jx9 >.env; git add .env; git commit -m x 2>&1 | grep -q "(secret)"; git rm -qf .env')
  const commit = race(managers, change, ['commit', '-qm', 'more'])
  bench.ratio(
    'commit, with the secret rule on / the faster of husky and lefthook',
    commit.ours,
    Math.min(commit.husky, commit.lefthook),
    0.7,
  )
  bench.ratio('commit / one bash hook', commit.ours, commit.bash)
  bench.ratio('commit / no hooks', commit.ours, commit.none)

  const push = race(managers, `${change}; git commit -qm more`, ['push', '-q'])
  bench.ratio('push / the faster of husky and lefthook', push.ours, Math.min(push.husky, push.lefthook), 1)

  const pair = ['ours', 'idle']
  for (const name of pair) {
    sh(name, 'git switch -qc topic; for n in $(seq 2 21); do echo more >>src/$n.txt; git commit -qam $n; done')
    sh(`${name}.git`, 'for n in $(seq 200); do echo "create refs/heads/many/$n main"; done | git update-ref --stdin')
  }
  const rebase = race(
    pair,
    `git switch -q main; ${change}; git commit -qm more; git switch -q topic`,
    ['rebase', '-q', 'main'],
    11,
  )
  bench.ratio('20-commit rebase / a hook that only exits 0', rebase.ours, rebase.idle, 1.3)

  const forget = `git for-each-ref --format='delete %(refname)' refs/remotes/origin/many | git ${NO_HOOKS} update-ref --stdin`
  const fetch = race(pair, forget, ['fetch', '-q'], 11)
  bench.ratio('200-ref fetch / a hook that only exits 0', fetch.ours, fetch.idle, 1.3)
}
