import type { Function as FunctionNode } from 'unbash'
import { system } from '../../fs/system.js'
import { COMMAND_BYTES_LIMIT } from '../limits.js'
import type { Condition, Invocation, Script } from './host.js'
import { FRESH, type Output, UNKNOWN, unknownOutput } from './values.js'

const POSSIBILITIES_FOLLOWED = 4
const NEW_EACH_TIME = new Set(['$', '!', 'RANDOM', 'SRANDOM', 'BASHPID', 'EPOCHSECONDS'])

/** The state of one shell process. */
export class Scope {
  /** Every variable is a list; a plain one has one item, and one that was unset has none. */
  variables = new Map<string, string[]>()
  /** The values that a variable may hold after branches that set it differently. */
  alternatives = new Map<string, string[][]>()
  exported = new Set<string>()
  functions = new Map<string, FunctionNode>()
  /** `$0` first. Those of the agent's own shell are not known. */
  positional = ['bash', ...UNKNOWN.repeat(9)]
  /** Where the shell may be: more than one place after a `cd` that may not have happened. */
  folders: string[]
  /** Where it is if a `cd` in the current `&&` list has failed. */
  foldersOnFailure: string[] = []
  folderStack: string[][] = []
  traps: string[] = []
  /** What the running function's local variables hide. */
  hidden = new Map<string, string[] | undefined>()
  exitsOnError = false
  globsMatchDots = false
  stdin: Output = unknownOutput
  condition: Condition | undefined
  caller: Invocation | undefined
  script: Script | undefined
  /** In a script, what has certainly cut the current list short: `exit`, `return`, `break` or `continue`. */
  leftBy: string | undefined
  /** Inside a loop that is followed once for all its turns, a variable's value decides nothing. */
  standsForManyTurns = false
  elsewhere: Invocation['elsewhere']

  constructor(cwd: string) {
    this.folders = [cwd]
  }

  get cwd(): string {
    return this.folders.length === 1 ? (this.folders[0] ?? UNKNOWN) : UNKNOWN
  }

  /** A subshell: it sees everything, and changes nothing here. */
  fork(changes: Partial<Scope> = {}): Scope {
    const copies = {
      variables: new Map(this.variables),
      alternatives: new Map(this.alternatives),
      exported: new Set(this.exported),
      functions: new Map(this.functions),
      folderStack: [...this.folderStack],
    }
    return Object.assign(
      new Scope(UNKNOWN),
      this,
      copies,
      { foldersOnFailure: [], traps: [], hidden: new Map() },
      changes,
    )
  }

  /** Undefined for a variable that neither the command nor our own environment sets. */
  lookUp(name: string): string[] | undefined {
    if (name === '@' || name === '*') return this.positional.slice(1)
    if (/^\d+$/.test(name)) return this.positional.slice(Number(name), Number(name) + 1)
    if (name === '#') return [this.positional.includes(UNKNOWN) ? UNKNOWN : `${this.positional.length - 1}`]
    if (NEW_EACH_TIME.has(name)) return [FRESH]
    if (name === 'PWD') return [this.cwd]
    if (this.variables.has(name)) return this.variables.get(name)
    if (name === 'BASH_SOURCE' && this.script) return this.positional.slice(0, 1)
    if (name === 'HOME') return [system().homedir()]
    const inherited = this.elsewhere || name === 'OLDPWD' || name === '_' ? undefined : process.env[name]
    return typeof inherited === 'string' ? [inherited] : undefined
  }

  set(name: string, values: string[]): void {
    this.alternatives.delete(name)
    const size = values.reduce((sum, value) => sum + value.length + 1, 0)
    this.variables.set(name, size > COMMAND_BYTES_LIMIT ? [UNKNOWN] : values)
  }

  environment(): Record<string, string> {
    return Object.fromEntries([...this.exported].map((name) => [name, this.lookUp(name)?.[0] ?? '']))
  }

  mayAlsoBeIn(folders: readonly string[]): void {
    const all = [...new Set([...this.folders, ...folders])]
    this.folders = all.length > POSSIBILITIES_FOLLOWED ? [UNKNOWN] : all
  }

  /** Goes on from whichever of these forks has run. Give this scope too where none of them may have. */
  rejoin(branches: readonly Scope[]): void {
    const folders = branches.flatMap((branch) => branch.folders)
    this.folders = []
    this.mayAlsoBeIn(folders)
    for (const name of new Set(branches.flatMap((branch) => [...branch.variables.keys()]))) {
      const held = branches.flatMap((branch) => branch.alternatives.get(name) ?? [branch.lookUp(name) ?? [UNKNOWN]])
      const [first = [], ...others] = new Map(held.map((values) => [values.join('\0'), values])).values()
      this.set(name, others.length === 0 ? first : [UNKNOWN])
      if (others.length > 0 && others.length < POSSIBILITIES_FOLLOWED) this.alternatives.set(name, [first, ...others])
    }
    for (const branch of branches.filter((other) => other !== this)) {
      for (const name of branch.exported) this.exported.add(name)
      for (const [name, definition] of branch.functions) this.functions.set(name, definition)
      this.traps.push(...branch.traps)
    }
  }

  /** One fork for each folder that we may be in, or else for each value of a variable that this text reads. */
  possibilities(text: string): Scope[] {
    if (this.folders.length > 1) return this.folders.map((folder) => this.fork({ folders: [folder] }))
    const isRead = (name: string): boolean => text.includes(`$${name}`) || text.includes(`\${${name}`)
    const [name = '', alternatives = []] = [...this.alternatives].find(([candidate]) => isRead(candidate)) ?? []
    return alternatives.map((values) => {
      const fork = this.fork()
      fork.set(name, values)
      return fork
    })
  }
}
