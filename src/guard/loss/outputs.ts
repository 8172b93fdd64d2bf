import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { type Invocation, pathFrom } from '../shell/host.js'
import { asLines, DOWNLOADED, FRESH, isKnown, UNKNOWN } from '../shell/values.js'
import { readOptions } from '../vocabulary/options.js'
import { byName } from '../vocabulary/table.js'
import { entriesOf, followed, statsOf } from './disk.js'
import { printedByFind } from './find.js'
import { printedByGit } from './git/queries.js'
import { filtered, isTextFilter } from './text-filters.js'
import type { World } from './world.js'

const FILES_SEARCHED = 500

type Printer = (world: World, call: Invocation) => string

const ls: Printer = (world, { args, cwd }) => {
  const { has, operands } = readOptions(args, 'a|A|all d|directory t r|reverse l|S|R|F|other')
  const paths = operands.length > 0 ? operands : ['.']
  if (has('other') || !paths.every((path) => isKnown(pathFrom(cwd, path)))) return UNKNOWN
  const listed = paths.flatMap((path) => {
    const real = followed(cwd, path)
    if (has('directory') || !world.disk.isFolder(real)) return statsOf(real) ? [path] : []
    return entriesOf(real)
      .map(({ name }) => name)
      .filter((name) => has('all') || !name.startsWith('.'))
  })
  const folder = paths.length === 1 && !listed.includes(paths[0] ?? '') ? followed(cwd, paths[0] ?? '') : cwd
  const age = (name: string): number => (has('t') ? -(statsOf(pathFrom(folder, name))?.mtimeMs ?? 0) : 0)
  listed.sort().sort((one, other) => age(one) - age(other))
  return asLines(has('reverse') ? listed.reverse() : listed)
}

/** `grep -l`, over a few files. */
function filesMatching(world: World, { program, args, cwd }: Invocation): string | undefined {
  const { has, operands } = readOptions(
    args,
    'l|files-with-matches r|R|recursive E F i e|f|v|L|w|x|g|t|include|exclude|exclude-dir|other',
  )
  const [pattern = '', ...typed] = operands
  if (!has('files-with-matches') || has('other') || ![cwd, ...args].every(isKnown)) return undefined
  const descends = has('recursive') || program === 'rg'
  const paths = typed.length > 0 ? typed : ['.']
  for (const path of paths) {
    if (paths.length > FILES_SEARCHED) return undefined
    if (descends) paths.push(...entriesOf(pathFrom(cwd, path)).map(({ name }) => `${path}/${name}`))
  }
  const flags = ['E', 'F', 'i'].filter((flag) => has(flag)).map((flag) => `-${flag}`)
  const files = paths.filter((path) => statsOf(pathFrom(cwd, path))?.isFile())
  return asLines(
    files.filter((path) => filtered(program, [...flags, '-e', pattern], world.disk.read(pathFrom(cwd, path))) !== ''),
  )
}

const mktemp: Printer = (world, { args, cwd }) => {
  const { has, value, operands } = readOptions(args, 'd|directory p|tmpdir= t suffix=')
  const folder = value('tmpdir') ?? (operands.length > 0 && !has('t') ? '.' : tmpdir())
  const path = followed(followed(cwd, folder), `${operands[0] ?? 'tmp.'}${FRESH}${world.disk.madeFolders.size}`)
  if (has('directory')) world.disk.madeFolders.add(path)
  return `${path}\n`
}

const date: Printer = (_, { args: [format = '', ...rest] }) => {
  if (!format.startsWith('+') || rest.length > 0) return UNKNOWN
  if (/%[sSNT]/.test(format)) return FRESH
  const now = new Date()
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000)
  const [Y, m, d, H, M] = local.toISOString().split(/\D/)
  const fields: Record<string, string | undefined> = { Y, m, d, H, M, F: `${Y}-${m}-${d}` }
  return `${format.slice(1).replace(/%(.)/g, (_, letter: string) => fields[letter] ?? UNKNOWN)}\n`
}

const ofOperand =
  (convert: (operand: string, call: Invocation) => string): Printer =>
  (_, call) => {
    const operand = call.args.find((arg) => !arg.startsWith('-')) ?? UNKNOWN
    return isKnown(operand) ? `${convert(operand, call)}\n` : UNKNOWN
  }

/** Programs whose output we work out for ourselves. We never run them. */
const PRINTERS = byName<Printer>({
  ls,
  mktemp,
  'find gfind': printedByFind,
  git: printedByGit,
  cat: (world, { args, cwd, stdin }) =>
    args.map((arg) => (/^(-$|\/dev\/(stdin|fd))/.test(arg) ? stdin() : world.disk.read(pathFrom(cwd, arg)))).join(''),
  dirname: ofOperand(dirname),
  basename: ofOperand((operand, { args }) => basename(operand, args[1])),
  'realpath readlink': ofOperand((operand, { cwd }) => followed(cwd, operand)),
  'which command': ofOperand((operand) => join('/usr/bin', operand)),
  seq: (_, { args }) => {
    const [first = 1, last = Number.NaN] = (args.length === 1 ? ['1', ...args] : args).map(Number)
    const length = last - first + 1
    return args.length <= 2 && length < 10_000
      ? asLines(Array.from({ length }, (_, index) => `${first + index}`))
      : UNKNOWN
  },
  date,
  uuidgen: () => FRESH,
  'curl wget': () => DOWNLOADED,
})

export function outputOf(world: World, call: Invocation): string {
  const printer = PRINTERS.get(call.program)
  if (printer) return call.elsewhere && !/^(curl|wget)$/.test(call.program) ? UNKNOWN : printer(world, call)
  if (!isTextFilter(call.program)) return UNKNOWN
  const names = /grep|^rg$/.test(call.program) && !call.elsewhere ? filesMatching(world, call) : undefined
  if (names !== undefined) return names
  const input = call.stdin()
  if (input.includes(DOWNLOADED)) return DOWNLOADED
  return (isKnown(input) && call.args.every(isKnown) ? filtered(call.program, call.args, input) : undefined) ?? UNKNOWN
}
