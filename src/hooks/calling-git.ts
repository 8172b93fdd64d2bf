import { spawnSync } from 'node:child_process'
import { readFileSync, readlinkSync } from 'node:fs'
import { attempt } from '../errors.js'

const ANCESTORS_SEARCHED = 4
const OPTIONS_WITH_VALUE = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'])

/** The git command that is running this hook. */
export interface CallingGit {
  /** The subcommand, such as `commit`. */
  command: string
  /** What stands before it, such as `-C DIR`. */
  options: string[]
  args: string[]
  /** False where the arguments came from `ps`, which loses their boundaries. */
  exact: boolean
  parent: number
}

/** Git tells a hook nothing of `--amend` or `--mirror`. Undefined where the process list cannot be read. */
export function callingGit(): CallingGit | undefined {
  let pid = Number(process.env.SAFETY_HOOKS_GIT_PID)
  // Another hook manager can stand between git and us.
  for (let step = 0; step < ANCESTORS_SEARCHED; step++) {
    const caller = processOf(pid)
    const git = caller && asGit(caller)
    if (!caller || git) return git
    pid = caller.parent
  }
  return undefined
}

/** The git commands that led to this one, nearest first: `pull` starts `merge`, and an alias starts its command. */
export function startedBy({ parent }: CallingGit): CallingGit[] {
  const outer = processOf(parent)
  const git = outer && asGit(outer)
  return git ? [git, ...startedBy(git)] : []
}

/** Where the shell that started this command stands. Undefined if it was no shell, or the system does not tell. */
export function shellFolder({ parent }: CallingGit): string | undefined {
  return /sh$/.test(fromProc(parent)?.argv[0] ?? '') ? attempt(() => readlinkSync(`/proc/${parent}/cwd`)) : undefined
}

function asGit({ argv: [program = '', ...args], exact, parent }: Process): CallingGit | undefined {
  const [isGit, dashed] = program.match(/(?:^|[/\\])git(?:-([a-z-]+))?(?:\.exe)?$/) ?? []
  if (!isGit) return undefined
  if (dashed) return { command: dashed, options: [], args, exact, parent }
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !OPTIONS_WITH_VALUE.has(args[index - 1] ?? ''))
  return { command: args[at] ?? '', options: args.slice(0, at), args: args.slice(at + 1), exact, parent }
}

/** Whether the caller was given this long option, or an abbreviation of at least `shortest`. */
export function wasGiven(caller: CallingGit | undefined, option: string, shortest: string): boolean {
  return caller?.args.some((arg) => arg.startsWith(shortest) && option.startsWith(arg)) ?? false
}

interface Process {
  argv: string[]
  parent: number
  exact: boolean
}

const processOf = (pid: number): Process | undefined => (pid > 1 ? (fromProc(pid) ?? fromPs(pid)) : undefined)

function fromProc(pid: number): Process | undefined {
  return attempt(() => {
    const argv = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1)
    const parent = Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/^PPid:\s*(\d+)/m)?.[1])
    return { argv, parent, exact: true }
  })
}

function fromPs(pid: number): Process | undefined {
  const { status, stdout } = spawnSync('ps', ['-o', 'ppid=', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' })
  if (status !== 0) return undefined
  const [parent, ...argv] = stdout.trim().split(/\s+/)
  return { argv, parent: Number(parent), exact: false }
}
