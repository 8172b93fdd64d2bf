import { expect, test } from 'vitest'
import { requireRepository } from '../../src/git/repository.js'
import { committedTargetMatcher, workTreeTargetMatcher } from '../../src/policy/linked-targets.js'
import { defaultPolicy } from '../../src/policy/schema.js'
import { HOOK_SCRIPTS } from '../support/environment.mjs'
import { scratchRepository } from '../support/scratch.js'
import { useTeam } from '../support/team.js'

const TARGETS = ['AGENTS.md', '00-Meta/', '.claude/skills/']
const LINKS = {
  'AGENTS.md': 'first-hop',
  'first-hop': 'via/rules.md',
  via: 'docs',
  'pkg/AGENTS.md': '../NOTES.md',
  '00-Meta': 'plans/',
  'plans/inner': '../my prompts/$one.md',
  '.claude': 'config/claude',
  'loop/AGENTS.md': 'AGENTS.md',
  'out/AGENTS.md': '../../elsewhere.md',
  'absolute/AGENTS.md': '/src/a.txt',
  unrelated: 'src/a.txt',
}
const PROTECTED = ['first-hop', 'via', 'docs/rules.md', 'NOTES.md', '00-Meta', 'plans/new/a.md', 'my prompts/$one.md']
PROTECTED.push('.claude', 'config/claude/skills/a/SKILL.md')
const FREE = ['docs/other.md', 'pkg/NOTES.md', 'config/claude/cache', 'elsewhere.md', 'src/a.txt', 'unrelated']

test('a target protects what it leads to, through chains and folders, in the rule and in the sh filter', async () => {
  const repo = await scratchRepository(JSON.stringify({ forbidden_targets: TARGETS }))
  const links = Object.entries(LINKS).map(([link, text]) => `mkdir -p $(dirname ${link}); ln -sf '${text}' ${link}`)
  await repo.sh(`${links.join('\n')}; git add -A; git commit -qm links; safety-hooks install --hooks-only`)
  const repository = requireRepository(repo.work)
  const policy = { ...defaultPolicy(), forbidden_targets: TARGETS }
  for (const matcher of [
    committedTargetMatcher(repository, policy, false, ['HEAD']),
    workTreeTargetMatcher(repository, policy, true),
  ])
    expect([...PROTECTED, ...FREE].filter(matcher)).toEqual(PROTECTED)

  repo.write('.git/safety-hooks/run', 'exit 20')
  const handedOver = await repo.sh(
    `while read -r path; do
      git read-tree HEAD; git update-index --add --replace --cacheinfo 100644 $(git rev-parse HEAD:src/a.txt | git hash-object -w --stdin) "$path"
      ${HOOK_SCRIPTS}/pre-commit </dev/null || echo "$path"
    done`,
    { input: `${['config/other.md', 'unrelated', ...PROTECTED].join('\n')}\n` },
  )
  expect(handedOver.split('\n')).toEqual(PROTECTED)
})

const { copy, refusesBy } = useTeam()
const refuses = refusesBy('forbidden-target')
const LINK = 'git mv AGENTS.md CLAUDE.txt; ln -s CLAUDE.txt AGENTS.md; git add -A'

refuses(
  'an edit behind a link that came with a pull, for which no rule ran',
  `git pull -q; save x; git push -q; mate 'git pull -q; ${LINK}; git commit -qm link; git push -q'; git pull -q`,
  'echo more >>AGENTS.md; git commit -nam x',
)

refuses(
  'an edit behind a link that only this branch has',
  `git switch -q feat; ${LINK}; unhooked commit -qm link; git switch -q main; save x; git switch -q feat`,
  'echo more >>AGENTS.md; git commit -am x',
)

test('verify follows the links of the base, the fork and the head', async () => {
  const report = await copy().attempt(`
    ${LINK}; unhooked commit -qm link; git switch -qc change
    put CLAUDE.txt; put new.txt; put free.txt; put later.txt; ln -sf new.txt AGENTS.md; unhooked commit -qam change
    git switch -q main; ln -s ../later.txt src/AGENTS.md; git add -A; unhooked commit -qm later
    safety-hooks verify --base main --head change --json`)
  expect(JSON.parse(report.stdout).findings[0].paths).toEqual(['AGENTS.md', 'CLAUDE.txt', 'later.txt', 'new.txt'])
})
