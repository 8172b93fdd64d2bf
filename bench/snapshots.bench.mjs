import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { NO_HOOKS } from '../test/support/environment.mjs'

const COMMAND = 'npm test -- --run'
const FILES_A_FOLDER = 100

/** A pushed repository of that many files, wired for Claude Code, and the means to call its hooks as the agent does. */
export function wiredProject({ root, run, sh }, name, files, policy = '') {
  const work = join(root, name)
  for (let file = 0; file < files; file++) {
    const folder = join(work, `d${Math.floor(file / FILES_A_FOLDER)}`)
    if (file % FILES_A_FOLDER === 0) mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `f${file}.txt`), `line of file ${file % 1_000}\n`.repeat(40))
  }
  // The pause and the refresh leave git's index with nothing to read again.
  sh(
    `git init -q; git config gc.auto 0; git config maintenance.auto false
     mkdir -p .vault-rsi/config; echo 'version: 1\n${policy}' >.vault-rsi/config/rsi-config.yml
     safety-hooks install --agent claude; git add -A; git ${NO_HOOKS} commit -qm first
     git remote add origin ../none.git; git ${NO_HOOKS} update-ref refs/remotes/origin/main HEAD; sleep 1; git status`,
    { cwd: work },
  )
  const { hooks } = JSON.parse(readFileSync(join(work, '.claude/settings.json'), 'utf8'))
  const call = (event, id) => {
    const fields = {
      hook_event_name: event,
      tool_name: 'Bash',
      tool_input: { command: COMMAND },
      tool_use_id: `call-${id}`,
    }
    const input = JSON.stringify({ session_id: 'bench', cwd: work, permission_mode: 'default', ...fields })
    const { command } = hooks[event].flatMap((group) => group.hooks).find((hook) => !hook.async)
    return ['sh', ['-c', command], { cwd: work, env: { CLAUDE_PROJECT_DIR: work }, input }]
  }
  let edits = 0
  const edit = () => appendFileSync(join(work, 'd0/f1.txt'), `edit ${++edits}\n`)
  return {
    work,
    call,
    edit,
    beforeStep: { before: edit, timed: (round) => run(...call('PreToolUse', round)) },
    /** Throws unless there are that many, so that a hook which saves nothing cannot win. */
    requireSnapshots(count) {
      const { snapshots } = JSON.parse(sh('safety-hooks snapshots --json', { cwd: work }))
      if (snapshots.length < count) throw new Error(`${name} has ${snapshots.length} snapshots, not ${count}`)
    },
  }
}

/** The same project with snapshots off shows what they add. */
export const OFF = 'snapshots: { enabled: false }'

export default function snapshots(bench) {
  const { run, sh, compare, ratio, memory, peakMegabytes } = bench
  sh("command -v jj || { echo 'This needs jj on PATH. conda-forge has it as jujutsu.' >&2; exit 1; }")
  const off = wiredProject(bench, 'off', 100, OFF)
  for (const files of [1_000, 20_000]) {
    const [ours, rounds] = [wiredProject(bench, `ours-${files}`, files), 41]
    const cwd = `jj-${files}`
    sh(`mkdir ${cwd}; cp -r ours-${files}/d* ${cwd}; cd ${cwd}; jj git init --no-colocate; jj commit -m first`)
    const jj = {
      before: (round) => appendFileSync(join(bench.root, cwd, 'd0/f1.txt'), `edit ${round}\n`),
      timed: () => run('jj', ['util', 'snapshot'], { cwd }),
    }
    const times = compare({ on: ours.beforeStep, off: off.beforeStep, jj }, rounds)
    ours.requireSnapshots(rounds)
    ratio(
      `what a snapshot adds at ${files.toLocaleString('en')} files / jj util snapshot`,
      times.on - times.off,
      times.jj,
      1,
    )
  }
  const large = wiredProject(bench, 'large', 100_000)
  const status = () => run('git', ['status', '--porcelain'], { cwd: large.work, env: { GIT_OPTIONAL_LOCKS: '0' } })
  const times = compare({ on: large.beforeStep, off: off.beforeStep, status }, 11)
  large.requireSnapshots(11)
  ratio('what a snapshot adds at 100,000 files / git status', times.on - times.off, times.status, 2)
  // With a changed index, it also lists the whole of that.
  sh('git add d0/f1.txt', { cwd: large.work })
  large.edit()
  memory('peak memory at 100,000 files', peakMegabytes(...large.call('PreToolUse', 'peak')), 150)
}
