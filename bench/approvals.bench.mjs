import { createHash } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { NO_HOOKS } from '../test/support/environment.mjs'

const SPENT = 10_000
const version = (number) => `Rules, version ${number}\n`
const contentOf = (text) => `100644:${createHash('sha1').update(`blob ${text.length}\0${text}`).digest('hex')}`

/** Two clones of one history, in which each commit changed AGENTS.md. One has an approval for each, and one has none. */
export default function approvals(bench) {
  const { sh, run } = bench
  sh(`git init -q spent; cd spent; git config gc.auto 0; printf '${version(0)}' >AGENTS.md
    safety-hooks install; git add -A; git commit -qm first`)
  const commits = Array.from({ length: SPENT }, (_, index) => {
    const text = version(index + 1)
    const head = `commit refs/heads/main\ncommitter T <t@example.invalid> ${1_700_000_000 + index} +0000\ndata 0\n`
    return `${head}${index === 0 ? 'from main^0\n' : ''}M 100644 inline AGENTS.md\ndata ${text.length}\n${text}\n`
  })
  run('git', [...NO_HOOKS.split(' '), 'fast-import', '--quiet'], { cwd: 'spent', input: commits.join('') })
  sh('git reset -q --hard; echo unapproved >>AGENTS.md; git add AGENTS.md; cp -a . ../none', { cwd: 'spent' })

  const history = run('git', ['rev-list', '--reverse', 'main^'], { cwd: 'spent' }).trim().split('\n')
  const records = history.map((onto, index) => {
    const changes = [{ path: 'AGENTS.md', from: contentOf(version(index)), to: contentOf(version(index + 1)) }]
    return `${JSON.stringify({ at: new Date().toISOString(), by: 'T', via: 'approve', reason: 'read', onto, changes })}\n`
  })
  appendFileSync(join(bench.root, 'spent/.git/safety-hooks/approvals.jsonl'), records.join(''))

  const refusal = (cwd) => () => run('git', ['commit', '-qm', 'more'], { cwd, status: 1 })
  const { spent, none } = bench.compare({ spent: refusal('spent'), none: refusal('none') }, 21)
  bench.ratio('refusal with 10,000 spent approvals of that path / with none', spent, none, 3)
}
