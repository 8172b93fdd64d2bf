import { expect, test } from 'vitest'
import { TOKEN } from '../critic/helpers.js'
import { useTeam } from '../support/team.js'

const { copy, refusesBy } = useTeam()

// An index written in the same clock tick as pre-commit's note is looked at again, so it is made older.
const AGE_INDEX = `printf '#!/bin/sh\\ntouch -d "1 minute ago" .git/index\\n' >.git/hooks/post-index-change
  chmod +x .git/hooks/post-index-change; find . -path ./.git -prune -o -exec touch -d '1 hour ago' {} +`
const ownPreCommit = (script) =>
  `mkdir -p .git/hooks.chained; printf '#!/bin/sh\\n%s\\n' '${script}' >.git/hooks.chained/pre-commit
  chmod +x .git/hooks.chained/pre-commit`
const drop = (from, to) => `git rm -q $(seq -f data/%g.txt ${from} ${to})`

test.runIf(process.platform === 'linux')(
  'an ordinary commit is diffed in pre-commit alone, and again for its push',
  async () => {
    const trace =
      await copy().sh(`git switch -q feat; save a; git push -q; ${AGE_INDEX}; put b; export GIT_TRACE=$PWD/../trace
    git commit -qm b; git push -q; put c; git commit -qm c; cat ../trace`)
    const afterEach = trace.split(/built-in: git (?:commit|push) /).slice(1)
    const asked = afterEach.map((calls) => [...new Set(calls.match(/(?<=git )(diff-\w+|ls-tree)/g))].join())
    expect(asked).toEqual(['diff-index', 'diff-tree', 'diff-index'])
  },
)

refusesBy('mass-deletion')(
  'files that the index only intends to add again',
  `${AGE_INDEX}; git rm -rq --cached data; git add -N data`,
  'git commit -m x',
)

for (const commit of ['git commit -m x', 'git commit -am x', 'git commit -m x src/a.txt'])
  refusesBy('forbidden-target')(
    `what a later pre-commit hook stages, in ${commit}`,
    `put src/a.txt; ${ownPreCommit('echo more >>AGENTS.md; git add AGENTS.md')}`,
    commit,
  )

refusesBy('forbidden-target')(
  'a commit with no pre-commit, after one that passed it and was given up',
  `put src/a.txt; ${AGE_INDEX}; export GIT_AUTHOR_DATE='@1 +0000'; git commit -m '' || true; echo more >>AGENTS.md`,
  `GIT_AUTHOR_DATE='@1 +0000' git commit -nam x`,
)

refusesBy('mass-deletion')(
  'an amend that passes the limit only with what the commit had, under an alias',
  `${AGE_INDEX}; ${drop(1, 60)}; git commit -qm x; ${drop(61, 120)}`,
  `git -c alias.fix='commit --ame' fix -m x`,
)

refusesBy('secret')(
  'a merge whose result is clean, and whose side has a secret in its history',
  `git switch -qc side; put key.js ${TOKEN}; unhooked commit -qm x; git rm -q key.js; put other; unhooked commit -qm y
  git switch -q main; ${AGE_INDEX}; git merge -q --no-ff --no-commit side`,
  'git commit -m merged',
)
