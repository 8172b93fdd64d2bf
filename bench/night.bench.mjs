import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { wiredProject } from './snapshots.bench.mjs'

const STEPS = 1_000
const ROUNDS = 41
/** 20 KB of hex digits, which compress less than source code does. */
const LINES = Array.from({ length: 315 }, (_, line) => createHash('sha256').update(String(line)).digest('hex'))

/** A long run: whole steps through both hooks, each of which edits one file. */
export default function night(bench) {
  const { run, sh, compare, ratio, memory } = bench
  const stepper = (project) => {
    let count = 0
    return () => {
      count++
      run(...project.call('PreToolUse', count))
      writeFileSync(
        join(project.work, 'd0/f1.txt'),
        `${LINES.with(count % LINES.length, `step ${count}`).join('\n')}\n`,
      )
      run(...project.call('PostToolUse', count))
    }
  }
  const [long, fresh] = ['long', 'fresh'].map((name) => wiredProject(bench, name, 100))
  const step = stepper(long)
  for (let done = 0; done < STEPS - ROUNDS - 1; done++) step()
  // The last steps take turns with the first ones of a new store, so that the machine's load falls on both.
  const times = compare({ last: step, first: stepper(fresh) }, ROUNDS)
  long.requireSnapshots(STEPS)
  ratio('the last of 1,000 steps / the first', times.last, times.first, 1.2)
  const kilobytes = Number.parseInt(sh('du -sk .git/safety-hooks/snapshots', { cwd: long.work }), 10)
  memory('the store after 1,000 steps that each edit a 20 KB file', kilobytes / 1_024, 20)
}
