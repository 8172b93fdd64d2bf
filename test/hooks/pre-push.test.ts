import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam()
const REWRITE_MAIN = 'git pull; git commit --amend -m y'
const REWRITE_FEAT = 'git switch feat; git commit --amend -m y'

describe('force-push', () => {
  const refuses = refusesBy('force-push')
  allows('a fast-forward', 'git pull; save x; save y', 'git push', 'test -z "$(logs)"')
  allows('a deploy', 'git pull', 'git push production main')
  allows('--force that rewrites nothing', 'git pull; save x', 'git push --force')
  allows(
    'forcing a feature, and logs it',
    REWRITE_FEAT,
    'git push --force-with-lease',
    'logs | grep 05-forced-branch | grep feat',
  )
  allows('deleting a feature', '', 'git push origin :feat')
  allows('a new tag on production', '', 'git push production first')
  allows('a first push to an empty remote', 'git init -q --bare ../new.git', 'git push ../new.git --all')
  allows('a mirror that drops nothing protected', 'git pull; git branch -D feat', 'git push --mirror origin')
  refuses('forcing main', REWRITE_MAIN, 'git push --force', 'logs | grep 02-force-push | grep main')
  refuses('forcing main with a lease', REWRITE_MAIN, 'git push --force-with-lease')
  refuses('a forced refspec', 'git fetch', 'git push origin +feat:main')
  refuses('a source with spaces', 'git fetch', `git push origin '+feat^{/feature|a b}:main'`)
  refuses('forcing over a tip that was never fetched', 'save x', 'git push --force')
  refuses('deleting main', '', 'git push origin :main')
  refuses('forcing a feature on production', REWRITE_FEAT, 'git push --force production feat')
  refuses('deleting a feature on production', '', 'git push production :feat')
  refuses(
    'moving a tag on production',
    'git push production first; git tag -f first main',
    'git push -f production first',
  )
  refuses('production by its path', REWRITE_FEAT, 'git push --force "$PWD/../live.git/" feat')
  refuses('production by a file URL', REWRITE_FEAT, 'git push --force "file://$PWD/../live" feat')
  refuses(
    'production under another name',
    `${REWRITE_FEAT}; git remote add deploy ../live.git`,
    'git push --force deploy feat',
  )
  refuses('a mirror that drops main', 'git switch feat; git branch -D main', 'git push --mirror origin')
  refuses(
    'a configured mirror that drops main',
    'git switch feat; git branch -D main; git config remote.origin.mirror true',
    'git push origin',
  )

  // As in a macOS sandbox: no /proc, and a ps that is denied. Some builds of git need /proc to find their libraries.
  const BLIND = `unshare -rm sh -c 'mount -t tmpfs none /proc && exec "$@"' sh`
  test.runIf(spawnSync('sh', ['-c', `${BLIND} git --version`]).status === 0)(
    'a mirror that drops main is refused where the process list cannot be read, and a plain push is not',
    async () => {
      const team = copy()
      team.write('../bin/ps', '#!/bin/sh\nexit 1\n', { mode: 0o755 })
      await team.sh(`git switch feat; git branch -D main; save x; ${BLIND} git push origin feat`)
      expect((await team.attempt(`${BLIND} git push --mirror origin`)).stderr).toContain('would delete main on origin')
    },
  )

  test('a push that is merely behind is told to pull, and offered no override', async () => {
    const { stderr } = await copy().attempt('save x; git push')
    expect(stderr).toMatch(/refused \(force-push\)\n.*has commits to pull/)
    expect(stderr).not.toContain('SKIP_RSI_HOOK')
  })

  test('so is one from a partial clone', async () => {
    const { stderr } = await copy().attempt(`git -C ../origin.git config uploadpack.allowFilter true
      git clone -q --filter=blob:none "file://$PWD/../origin.git" ../part; cd ../part; safety-hooks install
      mate 'save y; git push -q'; save x; git push`)
    expect(stderr).toContain('pull')
    expect(stderr).not.toContain('SKIP_RSI_HOOK')
  })

  test('a token in the URL is neither shown nor logged', async () => {
    const team = copy()
    const url = 'https://robot:hunter2secret@git.invalid/app.git'
    await team.sh(`${REWRITE_MAIN}; git config 'url.../origin.git.insteadOf' ${url}`)
    const { all } = await team.attempt(`git push --force ${url} main || logs`)
    expect(all).toContain('02-force-push')
    expect(all).not.toContain('hunter2secret')
  })
})

describe('content', () => {
  const refuses = refusesBy('forbidden-target')
  allows('a sandbox under its own name', 'git switch $S; edit; git commit -m x', 'git push')
  refuses('a sandbox onto main', 'git fetch; git switch $S; git rebase origin/main', 'git push origin $S:main')
  refuses('a sandbox as a new protected branch', '', 'git push origin $S:refs/heads/master')
  refuses(
    'a main that was overwritten where no hook runs',
    'git fetch; git switch $S; git rebase origin/main; git branch -C $S main',
    'git push origin main',
  )
  refuses('a merge that drops a reviewed change', 'save x; git pull -s ours', 'git push')
  refusesBy('mass-deletion')(
    'a deletion that skipped the hooks',
    'git pull; git rm -rq data; unhooked commit -m x; save y',
    'git push',
  )
})
