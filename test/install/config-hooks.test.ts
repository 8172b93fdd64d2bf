import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { useTeam } from '../support/team.js'

const hasConfigHooks = (git) => {
  const [major, minor] = `${spawnSync(git, ['--version']).stdout}`.match(/\d+/g)?.map(Number) ?? []
  return major === undefined ? undefined : major > 2 || minor >= 54
}
const OLDER = '/usr/bin/git'
const hasBoth = hasConfigHooks('git') && hasConfigHooks(OLDER) === false && !process.env.TEST_REF_FORMAT

describe.runIf(hasConfigHooks('git'))('on git 2.54 and later', () => {
  const { copy, allows, refusesBy } = useTeam()
  const refuses = refusesBy('forbidden-target')
  const ONCE = 'test "$(logs | grep -c -e 01-forbidden-target -e 02-force-push)" = 1'
  const OVERWRITE = `for hook in pre-commit pre-push reference-transaction post-index-change prepare-commit-msg; do
    printf '#!/bin/sh\\n' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done`

  describe.each([
    ['as installed', 'true'],
    ['after a later core.hooksPath', 'git config core.hooksPath elsewhere'],
    ['with every hook file overwritten', OVERWRITE],
  ])('%s, once', (_, change) => {
    refuses('a commit', `edit; ${change}`, 'git commit -m x', ONCE)
    refuses('a fast-forward', change, 'git merge $S', ONCE)
    refusesBy('force-push')('a force-push', `git pull -q; ${change}`, 'git push -f origin HEAD~:main', ONCE)
  })

  refuses(
    'in a linked worktree of a moved repository',
    'cp -a . ../moved; cd ../moved; git config core.hooksPath elsewhere; git worktree add -q ../tree feat; cd ../tree; edit',
    'git -C ../tree commit -nm x',
  )
  refuses('inside the git folder', 'true', 'cd .git/refs; git update-ref refs/heads/main $S')
  allows('an override, logged once', 'edit', 'override git commit -m x', 'test "$(logs | grep -c 04-override)" = 1')

  test("a refusal stops the user's own hook too", async () => {
    const team = copy()
    team.write('.git/hooks/pre-commit', '#!/bin/sh\ntouch ../ran\n', { mode: 0o755 })
    await team.sh('edit; ! git commit -m x; test ! -e ../ran; git reset -q --hard; save x; test -e ../ran')
  })

  allows(
    "a reference-transaction hook that is added beside husky's",
    `husky; safety-hooks install; printf '#!/bin/sh\\ntouch ../ran\\n' >.husky/_/reference-transaction; chmod +x .husky/_/*`,
    'save x',
    'test -e ../ran',
  )

  test('doctor reports a hook that the config switches off', async () => {
    const team = copy()
    await team.sh('git config hook.reference-transaction.enabled false')
    expect((await team.cli(['doctor'])).stdout).toMatch(/fault +reference-transaction: git's config switches/)
  })

  describe.runIf(hasBoth)('shared with an older git', () => {
    refuses('its first merge', 'true', `${OLDER} merge $S`, ONCE)
    refuses('its first commit, with the index unchanged', 'edit; git write-tree', `${OLDER} commit -nm x`, ONCE)
    refusesBy('force-push')('its first push', 'git pull -q', `${OLDER} push -f origin HEAD~:main`, ONCE)
    for (const git of [OLDER, 'git']) {
      refuses(`after both have run, by ${git}`, `${OLDER} commit --allow-empty -m x`, `${git} branch -f feat $S`, ONCE)
      refuses(
        `after an install with the older, by ${git}`,
        'safety-hooks uninstall; PATH=/usr/bin:$PATH safety-hooks install; safety-hooks install; safety-hooks doctor',
        `${git} branch -f feat $S`,
        ONCE,
      )
    }
  })
})
