import { expect, test } from 'vitest'
import { COMMANDS } from '../../src/cli/commands.js'
import { scratch, scratchRepository } from '../support/scratch.js'

test('the help lists each command once, with an example, everyday ones first', async () => {
  const { stdout, exitCode } = await scratch().cli(['help'])
  expect(exitCode).toBe(0)
  expect([...stdout.matchAll(/^ {2}(\w+) /gm)].map(([, name]) => name)).toEqual([...COMMANDS.keys()])
  expect([...stdout.matchAll(/\$ git safety-hooks (\w+)/g)].map(([, name]) => name)).toEqual([...COMMANDS.keys()])
  expect(stdout.match(/^\w.*:$/m)[0]).toBe('Every day:')
})

test('each way of asking git for help leads to it, also from a sub-folder of a linked worktree', async () => {
  const repo = await scratchRepository()
  await repo.sh('safety-hooks install; git worktree add -q ../tree')
  for (const cwd of ['.', 'src', '../tree/src']) {
    expect(await repo.sh('git safety-hooks -h', { cwd })).toContain('Every day:')
  }
  expect(await repo.sh('git safety-hooks help gate disable')).toContain('--reason')
  expect(await repo.sh('git safety-hooks check -h')).toContain("Example:\n  git safety-hooks check -- '")
  expect(await repo.sh('git safety-hooks --help')).toContain('type git safety-hooks help')
})

test.each([
  [['docter'], 'The nearest is "doctor"'],
  [['help', 'aprove'], 'The nearest is "approve"'],
  [['gate', 'stauts'], 'Did you mean status?'],
  [['doctor', '--jsno'], 'Did you mean --json?'],
])('%s gets the nearest word, and not the whole help', async (args, suggestion) => {
  const { stderr, exitCode } = await scratch().cli(args)
  expect(exitCode).toBe(2)
  expect(stderr).toContain(suggestion)
  expect(stderr.split('\n').length).toBeLessThan(5)
})

test('help for a reader that has left is no fault', async () => {
  const { stderr } = await scratch().attempt('{ sleep 0.2; safety-hooks approve --help; echo "exit $?" >&2; } | true')
  expect(stderr).toBe('exit 0')
})
