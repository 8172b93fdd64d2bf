import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compilePolicy } from '../../src/hooks/filter/compile.js'
import { isProtectedBranch, isSandboxBranch } from '../../src/policy/branches.js'
import { forbiddenTargetMatcher } from '../../src/policy/forbidden-targets.js'
import { defaultPolicy } from '../../src/policy/schema.js'
import { HOOK_SCRIPTS, NO_HOOKS } from '../support/environment.mjs'
import { POLICY, scratchRepository } from '../support/scratch.js'
import { seeded } from '../support/seeded.js'
import { path, pattern } from './patterns.js'

const word = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((all) => all.join(''))
const BRANCH_PARTS = ['a', 'b', 'a/b', '-', '.b', "'", '$b', '(', ')', '|', '+', '!', '{a,b}', '"', '@', 'é']
const branches = fc.array(word(...BRANCH_PARTS, '*', '*', '*', '?', '[ab]', '/*'), { maxLength: 3 })

const FILTER = readFileSync(new URL('../../templates/hooks/parts/filter.sh', import.meta.url), 'utf8')

/** For each input, whether the compiled sh function says yes. */
function ask(policy, call, inputs) {
  const script = `_nl='\n'\n${FILTER}\n${compilePolicy(policy, 'refs/none')}\nfor input; do if ${call}; then echo 1; else echo 0; fi; done`
  const { stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', ...inputs], { encoding: 'utf8' })
  expect(stderr).toBe('')
  return inputs.filter((_, index) => stdout.split('\n')[index] === '1')
}

test('the compiled patterns err only toward the rule', () => {
  const samples = (arbitrary) => fc.array(arbitrary, { minLength: 60, maxLength: 60 })
  const lists = fc.record({
    forbidden_targets: fc.array(pattern, { maxLength: 2 }),
    sandbox_branches: branches,
    protected_branches: branches,
  })
  fc.assert(
    fc.property(
      lists,
      samples(path),
      samples(word(...BRANCH_PARTS)),
      fc.boolean(),
      (chosen, paths, names, ignoreCase) => {
        const policy = { ...defaultPolicy(), ...chosen }
        const suspected = ask(policy, '_may_be_forbidden "1\t0\t$input$_nl 1 file changed"', paths)
        expect(
          paths.filter(forbiddenTargetMatcher(policy, ignoreCase)).filter((path) => !suspected.includes(path)),
        ).toEqual([])
        // A long diff goes to grep.
        const some = [...suspected.slice(0, 2), paths[0]]
        expect(ask(policy, `_may_be_forbidden "1\t0\t$input$_nl${' '.repeat(2_000)}"`, some)).toEqual(
          some.filter((path) => suspected.includes(path)),
        )
        const guarded = ask(policy, '_is_protected "$input"', names)
        expect(names.filter((name) => isProtectedBranch(policy, name) && !guarded.includes(name))).toEqual([])
        expect(ask(policy, '_is_sandbox "$input"', names).filter((name) => !isSandboxBranch(policy, name))).toEqual([])
      },
    ),
    seeded(250),
  )
})

test('an installed hook never passes what its rule would refuse', async () => {
  const verdicts = new Set()
  const change = fc.record({
    targets: fc.array(pattern, { maxLength: 2 }),
    files: fc.integer({ min: 0, max: 3 }),
    lines: fc.integer({ min: 0, max: 12 }),
    added: fc.array(path, { maxLength: 2 }),
    deleted: fc.integer({ min: 0, max: 3 }),
    branch: fc.constantFrom('main', 'main', 'feat', 'rsi-sandbox-1'),
  })
  const repo = await scratchRepository()
  await repo.sh(
    'mkdir old; for n in 1 2 3; do seq 4 >old/$n; done; git add -A; git commit -qm old; git tag start; safety-hooks install --hooks-only',
  )
  await fc.assert(
    fc.asyncProperty(change, async ({ targets, files, lines, added, deleted, branch }) => {
      const git = `git ${NO_HOOKS}`
      await repo.sh(`${git} checkout -qfB main start`)
      repo.write(POLICY, JSON.stringify({ forbidden_targets: targets, mass_deletion: { files, lines } }))
      const answers = await repo.sh(
        `git add $POLICY; ${git} commit -qm policy; ${git} checkout -qB ${branch}
        for n in $(seq ${deleted}); do git rm -q --cached old/$n; done
        while IFS= read -r name; do git update-index --add --replace --cacheinfo 100644 $(echo new | git hash-object -w --stdin) "$name"; done
        old=$(git rev-parse HEAD) new=$(git commit-tree -p HEAD -m x $(git write-tree)) ref=refs/heads/${branch}
        sh .git/safety-hooks/run hook reference-transaction prepared </dev/null
        both() {
          input=$1; shift
          printf %s "$input" | "${HOOK_SCRIPTS}/$1" "\${@:2}" 2>/dev/null && echo -n 'passed ' || echo -n 'refused '
          printf %s "$input" | sh .git/safety-hooks/run hook "$@" 2>/dev/null && echo passed || echo refused
        }
        both '' pre-commit
        both "$old $new $ref"$'\\n' reference-transaction prepared
        both "$ref $new $ref $old"$'\\n' pre-push origin nowhere`,
        { input: added.map((name) => `${name}\n`).join('') },
      )
      for (const answer of answers.split('\n')) verdicts.add(answer)
      expect(answers).not.toMatch(/passed refused|refused passed/)
    }),
    seeded(20),
  )
  expect([...verdicts].sort()).toEqual(['passed passed', 'refused refused'])
}, 1_800_000)
