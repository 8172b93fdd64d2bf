import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellCall, wiredRepository } from './claude-hooks.mjs'

const CALLS = 300

// Nine of these twenty only read, as 45% of recorded shell commands do. They are given to the hooks, and never run.
const COMMANDS = [
  'git status --short',
  'npm test 2>&1 | tail -30',
  'rg -n "retry" d1 d2 | head -40',
  'npx tsc --noEmit',
  "sed -n '1,80p' d3/f7.txt",
  'git add -A && git commit -m "Count retries"',
  'cargo build --release',
  'git diff --stat main...HEAD',
  'python3 -m pytest -x -q tests/test_retry.py',
  'ls -la d4 && wc -l d4/*.txt',
  'mkdir -p out && node scripts/report.mjs > out/report.json',
  'git log --oneline -10',
  'go vet ./... && go test ./...',
  'cat d5/f1.txt',
  'git fetch origin',
  'for name in d1 d2; do echo "$name: $(ls $name | wc -l)"; done',
  'find . -name "*.txt" -newer d1/f1.txt | sort',
  'make lint',
  'gh pr view 12 --json title,state',
  'curl -s localhost:3000/health | jq .status',
]

export default function wholeRun(bench) {
  const { work, fire, peer } = wiredRepository(bench, 'work')
  const file = (turn) => join(work, `d${(turn % 20) + 1}/f3.txt`)
  let commands = 0
  const tool = (tool_name, inputOf) => (turn) => ({ tool_name, tool_input: inputOf(turn) })
  // In percent of Claude Code's recorded tool calls.
  const mix = [
    [29, tool('Read', (turn) => ({ file_path: file(turn) }))],
    [28, () => shellCall(COMMANDS[commands++ % COMMANDS.length])],
    [19, tool('Edit', (turn) => ({ file_path: file(turn), old_string: '200', new_string: `200\n${turn}` }))],
    [10, tool('Grep', () => ({ pattern: 'retry' }))],
    [6, tool('TaskUpdate', () => ({ taskId: '3', status: 'in_progress' }))],
    [4, tool('Glob', () => ({ pattern: 'd1/*.txt' }))],
    [2, tool('mcp__wiki__find', () => ({ query: 'backoff' }))],
    [2, tool('Agent', () => ({ description: 'Survey', prompt: 'List the callers of the retry helper.' }))],
  ].flatMap(([share, callOf]) => Array(share).fill(callOf))

  const waited = { ours: 0, peer: 0 }
  for (let turn = 0; turn < CALLS; turn++) {
    const call = { ...mix[(turn * 37) % mix.length](turn), tool_use_id: `call${turn}` }
    waited.ours += fire('PreToolUse', call)
    if (call.tool_name === 'Edit') appendFileSync(file(turn), `${turn}\n`)
    waited.ours += fire('PostToolUse', { ...call, tool_response: {} })
    waited.peer += peer(call)
  }

  const { counts } = JSON.parse(bench.sh('safety-hooks guardian status --session bench --json', { cwd: work }))
  const { snapshots } = JSON.parse(bench.sh('safety-hooks snapshots --json', { cwd: work }))
  if (counts.calls < CALLS - 16 || snapshots.length === 0)
    throw new Error(`Only ${counts.calls} calls were counted, and ${snapshots.length} steps saved.`)
  bench.ratio('all hooks of a mixed run, a tool call / cc-safety-net', waited.ours / CALLS, waited.peer / CALLS, 0.6)
}
