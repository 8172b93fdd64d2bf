import type { Effect } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { isKnown } from '../shell/values.js'
import { DATABASE_READERS } from './databases.js'
import { FILE_READERS } from './files.js'
import { GIT_READERS } from './git.js'
import { INTERPRETER_READERS } from './interpreters.js'
import { BYPASS_READERS, OUR_READERS } from './ours.js'
import { isReadOnly } from './read-only.js'
import { type Reader, type Readers, rowOf } from './table.js'
import { TASK_READERS } from './tasks.js'
import { WIPE_READERS, wipesOfUnknownProgram } from './wipes.js'
import { unnamedProgram, WRAPPER_READERS } from './wrappers.js'

const READERS: Readers[] = [
  (program) => rowOf(GIT_READERS, program),
  (program) => rowOf(FILE_READERS, program),
  WRAPPER_READERS,
  INTERPRETER_READERS,
  (program) => rowOf(TASK_READERS, program),
  DATABASE_READERS,
  WIPE_READERS,
  (program) => rowOf(OUR_READERS, program),
  (program) => rowOf(BYPASS_READERS, program),
]

/** The name under which the tables know a program: `/usr/bin/python3.12`, `prisma@latest` and `mkfs.ext4` lose their ends. */
export function programName(word: string): string {
  if (/^[a-z]*$/.test(word)) return word
  return word
    .slice(word.lastIndexOf('/') + 1)
    .replace(/(?<=.)@[\w.^~-]*$|\.exe$/, '')
    .replace(/^(python|pypy|php|ruby|perl)[\d.]+$|^(mkfs|newfs)[._]\w+$/, '$1$2')
}

/** Where a program that the tables know is that very program, and no script of the same name. */
const INSTALLED = /^\/(usr|s?bin|opt|nix|snap)\/|(^|\/)(node_modules|\.?venv|\.git)\//
/** These do nothing beyond what the shell reader follows by itself. */
const SHELL_WORDS = ['', ':', 'exit', 'return', 'break', 'continue', 'wait', 'umask', 'ulimit', 'hash', 'mktemp']

/** What a command would do. A program may be in several tables: `docker` both wraps and wipes. */
export function effectsOf(call: Invocation): Effect[] {
  const { argv, args, interpreter } = call
  const [path = ''] = argv
  const readersFor = (program: string): Reader[] => READERS.flatMap((readerOf) => readerOf(program) ?? [])
  // On a file system that ignores case, `RM` starts rm.
  const program = readersFor(call.program).length > 0 ? call.program : call.program.toLowerCase()
  const readers = readersFor(program)
  const effects = readers.flatMap((read) => read(program === call.program ? call : { ...call, program }))
  const isFile = interpreter !== undefined || path.includes('/')
  if (isFile && isKnown(path) && !(readers.length > 0 && INSTALLED.test(path)))
    return [...effects, { kind: 'script-file', path, args, interpreter }]
  if (effects.length > 0 || isUnderstood(program, args)) return effects
  return [
    { kind: 'unread', what: isKnown(path) ? path : 'a command that is only known when it runs' },
    ...(isKnown(path) ? [] : unnamedProgram(call)),
    ...(readers.length === 0 ? wipesOfUnknownProgram(call) : []),
  ]
}

/** Whether finding no effect means that there is none. Of `docker` or `cargo` we know only a few dangerous forms. */
function isUnderstood(program: string, args: readonly string[]): boolean {
  if (['curl', 'wget', 'rsync', 'scp'].includes(program)) return false
  if (['awk', 'gawk', 'mawk'].includes(program)) return !args.some((arg) => /^-f|print.*[>|]/.test(arg))
  const hasTable = [GIT_READERS, FILE_READERS, OUR_READERS].some((table) => rowOf(table, program))
  return hasTable || SHELL_WORDS.includes(program) || isReadOnly([program, ...args])
}
