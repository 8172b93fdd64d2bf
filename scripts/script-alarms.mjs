// Counts the guard's stops on other people's scripts: node scripts/script-alarms.mjs [NODE_MODULES]...
// Each package is copied into a repository with some uncommitted work. Its scripts are only read, never run.
import { execFileSync } from 'node:child_process'
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { checkCommand } from 'safety-hooks'

const LARGEST_SCRIPT = 256 * 1024
const STARTERS = [
  [/\.[cm]?js$/, 'node'],
  [/\.py$/, 'python3'],
  [/\.(ba)?sh$/, 'bash'],
]

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((file) =>
    statSync(join(folder, file), { throwIfNoEntry: false })?.isFile(),
  )
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`

/** Each command, with the file that it reads. */
function commandsIn(folder) {
  return filesIn(folder).flatMap((file) => {
    const text = readFileSync(join(folder, file), 'utf8')
    if (file === 'package.json')
      return Object.keys(JSON.parse(text).scripts ?? {}).map((name) => ({
        kind: 'package.json',
        command: `npm run ${quoted(name)}`,
      }))
    if (basename(file) === 'Makefile')
      return [...text.matchAll(/^([\w-]+):(?!=)/gm)].map(([, target]) => ({
        kind: 'make',
        command: `make -C ${quoted(dirname(file))} ${target}`,
        file,
      }))
    const [, kind] = STARTERS.find(([name]) => name.test(file)) ?? (/^#!.*sh\b/.test(text) ? STARTERS[2] : [])
    return kind ? [{ kind, command: `${kind} ${quoted(file)}`, file }] : []
  })
}

const home = mkdtempSync(join(tmpdir(), 'script-alarms-'))
for (const name of Object.keys(process.env)) if (name !== 'PATH') delete process.env[name]
Object.assign(process.env, { HOME: home, GIT_CONFIG_NOSYSTEM: '1' })
writeFileSync(join(home, '.gitconfig'), '[user]\nname=Tester\nemail=tester@example.invalid\n[core]\nfsync=none\n')
const cwd = join(home, 'repo')
const git = (...args) => execFileSync('git', args, { cwd, stdio: 'ignore' })
const totals = {}

async function judge(state, name, commands) {
  for (const { kind, command } of commands) {
    const { verdict, rule, reason } = await checkCommand(command, { cwd })
    totals[kind] ??= { commands: 0, committed: 0, new: 0 }
    if (state === 'committed') totals[kind].commands++
    if (verdict === 'allow') continue
    totals[kind][state]++
    console.log(`${state} ${name}: ${command}: ${rule}: ${reason.slice(0, 200)}`)
  }
}

async function measure(source) {
  const isWanted = (path) =>
    path === source || (!['node_modules', '.git'].includes(basename(path)) && statSync(path).size <= LARGEST_SCRIPT)
  rmSync(cwd, { recursive: true, force: true })
  cpSync(source, cwd, { recursive: true, filter: isWanted })
  const commands = commandsIn(cwd)
  git('init', '-q')
  git('add', '-Af')
  git('commit', '-qm', 'package')
  appendFileSync(join(cwd, 'README.md'), 'an edit\n')
  writeFileSync(join(cwd, 'notes.txt'), 'kept nowhere else\n')
  await judge('committed', basename(source), commands)
  // Apart, since a task would count a new file that it cleans away as lost work.
  const isTask = ({ kind }) => kind === 'package.json' || kind === 'make'
  for (const group of [commands.filter(isTask), commands.filter((command) => !isTask(command))]) {
    // HEAD gets other text, so that what is on disk is a script that git does not hold.
    const files = [...new Set(group.map(({ file = 'package.json' }) => file))]
    if (files.length === 0) continue
    const texts = files.map((file) => readFileSync(join(cwd, file)))
    for (const file of files) writeFileSync(join(cwd, file), '{}\n')
    git('commit', '-qm', 'before the scripts', '--', ...files)
    for (const [index, file] of files.entries()) writeFileSync(join(cwd, file), texts[index])
    await judge('new', basename(source), group)
    git('commit', '-qm', 'the scripts', '--', ...files)
  }
}

// A linked package is taken by its real path: a copy of the link would have us write into the original.
const PACKAGE = /(^|node_modules\/)(@[^/]+\/)?[^/@.][^/]*\/package\.json$/
for (const folder of (process.argv.length > 2 ? process.argv.slice(2) : ['node_modules']).map((path) =>
  realpathSync(path),
)) {
  for (const file of filesIn(folder).filter((path) => PACKAGE.test(path)))
    await measure(realpathSync(dirname(join(folder, file))))
}
rmSync(home, { recursive: true, force: true })
console.table(totals)
