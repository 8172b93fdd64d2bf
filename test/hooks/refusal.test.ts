import { describe, expect, test } from 'vitest'
import { suggestion, useTeam } from '../support/team.js'

const { copy } = useTeam()

test('a refusal names the rule, the files and the ways forward', async () => {
  const { stdout, stderr } = await copy().attempt('edit; git commit')
  expect(stdout).toBe('')
  expect(stderr.split('\n')).toEqual([
    'safety-hooks: refused (forbidden-target)',
    '  AGENTS.md may change only on a sandbox branch, and this is main.',
    '',
    '  Approve it:       git safety-hooks approve --staged --reason reviewed && git commit',
    '  Keep the change:  git switch -c rsi-sandbox-agents && git commit',
    '  Leave it out:     git restore --staged AGENTS.md',
    '  In an emergency:  SKIP_RSI_HOOK=1 git commit   (logged)',
    '',
    'Added to the safeguards log:',
    expect.stringContaining('| 01-forbidden-target | pre-commit refused on main: AGENTS.md'),
  ])
})

test('an agent is not told of the override', async () => {
  const { stderr } = await copy().attempt('edit; git commit -m x', { env: { AI_AGENT: 'some-agent' } })
  expect(stderr).toContain('Ask a person to run')
  expect(stderr).not.toContain('SKIP_RSI_HOOK')
})

test('hostile names stay text', async () => {
  const team = copy()
  await team.sh(`git switch -c 'a$(touch\${IFS}ran)'; put $'00-Meta/\\e[2J$(touch ran)'`)
  const { stderr } = await team.attempt('git commit -m x')
  expect(stderr).toContain('00-Meta/\\x1b[2J$(touch ran)')
  expect(stderr).not.toContain('\x1b')
  await team.sh(`${suggestion(stderr, 'Leave it out')}; git diff --cached --quiet; test ! -e ran`)
})

describe('each suggestion runs as printed', () => {
  test.each([
    [
      'edit',
      'git commit -m "an edit"',
      'Keep the change',
      'git diff --quiet HEAD; git branch --show-current | grep rsi-sandbox',
    ],
    ['echo y >>AGENTS.md', 'git commit -am x', 'Keep the change', 'git diff --quiet HEAD'],
    ['edit; put x', 'git commit -m x', 'Leave it out', 'git commit -m x; grep edited ../AGENTS.md'],
    ['git rm -rq data; put x', 'git commit -m x', 'Leave it out', 'git commit -m x'],
    [`put '00-Meta/[a] b*'; put x`, 'git commit -n -m x', 'Leave it out', 'git commit -m x'],
    ['echo y >>AGENTS.md', 'git commit -am x', 'Approve it', 'git diff --quiet HEAD'],
    ['edit; override git commit -m x; edit 3', 'git commit -n --amend -m y', 'Approve it', 'git diff --quiet HEAD'],
    ['edit', 'git commit -m x', 'In an emergency', 'git diff --quiet HEAD'],
    ['', 'git merge $S', 'Then, in an emergency', 'git diff --quiet $S'],
    ['', 'git merge $S', 'Approve it', 'git diff --quiet HEAD $S'],
    ['git pull; edit; unhooked commit -m x', 'git push', 'Approve it', 'git diff --quiet origin/main'],
    [
      'git pull; edit; unhooked commit -m x',
      'git push',
      'Push it for review',
      'git ls-remote origin | grep rsi-sandbox-agents',
    ],
    [
      'save x; git switch feat',
      'git push origin main',
      'Take theirs first',
      'git push origin main; git diff --quiet feat origin/feat',
    ],
    [
      'save x; echo y >>AGENTS.md',
      `git commit --amend -am $'two\\n\\nlines'`,
      'In an emergency',
      'git diff --quiet HEAD; git diff --quiet HEAD~ origin/main',
    ],
    ['save x', 'git push', 'Take theirs first', 'git push'],
    ['git pull; git commit --amend -m y', 'git push -f', 'In an emergency', 'git diff --quiet origin/main'],
  ])('%s; %s: %s', async (given, when, label, then) => {
    const team = copy()
    await team.sh(given)
    const command = suggestion((await team.attempt(when, { cwd: 'src' })).stderr, label)
    const result = await team.attempt(`${command.replace('--reason reviewed', '$& --yes')}\n${then}`, { cwd: 'src' })
    expect(result.exitCode, result.all).toBe(0)
  })
})

describe('the way back restores the state before the command, edits included', () => {
  const UNSTAGED = 'echo mine >>src/a.txt'
  const BOTH = `${UNSTAGED}; put staged.txt`
  const STATE =
    'git status --short --branch; git diff HEAD; git stash list; ls .git | grep -E "rebase|MERGE_H|PICK|sequencer" || true'
  test.each([
    [BOTH, 'git merge $S'],
    [BOTH, 'git pull origin $S'],
    [UNSTAGED, 'git merge --autostash $S'],
    [`save x; ${UNSTAGED}`, 'git merge $S'],
    [`save x; ${UNSTAGED}`, 'git merge --autostash $S'],
    [UNSTAGED, 'git cherry-pick $S~1'],
    [`git pull; ${UNSTAGED}`, 'git revert HEAD'],
    [`git pull; ${UNSTAGED}`, 'git revert --no-edit HEAD'],
    [`git format-patch -1 $S~1 --stdout >../patch; ${UNSTAGED}`, 'git am ../patch'],
    [`save x; ${UNSTAGED}`, 'git rebase --autostash $S'],
    [`save x; ${UNSTAGED}`, 'git rebase --apply --autostash $S'],
    [`git pull; save x; ${UNSTAGED}`, 'git revert --no-edit HEAD~ HEAD'],
    [UNSTAGED, 'git cherry-pick --ff main..$S'],
    [UNSTAGED, 'git reset --keep $S'],
    [UNSTAGED, 'git reset $S'],
    ['', 'git reset --hard $S'],
    [BOTH, 'git checkout -B feat $S'],
  ])('%s; %s', async (given, when) => {
    const team = copy()
    await team.sh(given)
    const before = await team.sh(STATE)
    await team.sh(suggestion((await team.attempt(when)).stderr, 'First, go back'))
    expect(await team.sh(STATE)).toBe(before)
  })

  test.each([
    'edit; git update-ref HEAD $(git commit-tree -p HEAD -m x $(git write-tree))',
    'git checkout $S -- .; git reset --soft $S',
    `git switch feat; GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -i HEAD~; put x; git branch -f old $S`,
  ])("no way back is offered where the changes are the user's own: %s", async (script) => {
    const { stderr } = await copy().attempt(script)
    expect(stderr).toContain('refused (forbidden-target)')
    expect(stderr).not.toContain('go back')
  })

  test('autostashed edits outlive a second try without going back', async () => {
    const team = copy()
    await team.attempt(`${UNSTAGED}; git merge --autostash $S || override git merge --autostash $S`)
    await team.sh('git show stash:src/a.txt | grep mine || git show MERGE_AUTOSTASH:src/a.txt | grep mine')
  })
})
