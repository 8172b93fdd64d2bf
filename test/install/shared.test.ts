import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { scratchRepository } from '../support/scratch.js'

const GROUP = 4200
const AS = `as() { local user=$1; shift; setpriv --reuid $user --regid $user --groups ${GROUP} "$@"; }`
const canSwitchUser = spawnSync('bash', ['-c', `${AS}; as 4201 "$0" -e ''`, process.execPath]).status === 0
const SHARE = `git config core.sharedRepository group; git config --global safe.directory '*'; chmod -R a+rX ..
  chgrp -R ${GROUP} .; chmod -R g+w .; find . -type d -exec chmod g+s {} +`

test.runIf(canSwitchUser)('a second user approves, and is logged beside the first', async () => {
  const repo = await scratchRepository()
  await repo.sh(`${AS}; ${SHARE}; umask 077; safety-hooks install --hooks-only; put AGENTS.md
    export SAFETY_HOOKS_RUN_ID=day
    for user in 4201 4202; do
      as $user git commit -m x && exit 1
      as $user git safety-hooks approve --staged --reason "fine by $user" --yes
      as $user git commit -m x
      as $user git safety-hooks doctor
      put AGENTS.md
    done`)
  expect((await repo.sh('logs')).match(/01-forbidden-target/g)).toHaveLength(2)
  expect(repo.read('.git/safety-hooks/approvals.jsonl')).toMatch(/fine by 4201.*\n.*fine by 4202/)
})

test('a repository that is shared later is opened by install, but not its snapshots', async () => {
  const repo = await scratchRepository()
  await repo.sh(`safety-hooks install; put AGENTS.md; git safety-hooks approve --staged --reason x --yes
    mkdir -p -m 700 .git/safety-hooks/snapshots; git config core.sharedRepository 0660`)
  expect((await repo.cli(['doctor'])).stdout).toMatch(/fault +runtime: .* closed to the others/)
  const modes = 'cd .git/safety-hooks; stat -c %a . approvals.jsonl snapshots | xargs'
  const ordinaryWork = 'git reset -q --hard; save a; save b'
  expect(await repo.sh(`{ safety-hooks install; ${ordinaryWork}; safety-hooks doctor; } >&2; ${modes}`)).toBe(
    '2775 664 700',
  )
})
