import type { Output } from './shell/values.js'

/** `edit` keeps what the file holds, as appending and `sed -i` do. `touch` adds no content. */
export type WriteMode = 'replace' | 'edit' | 'touch'
export type Language = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'awk'
/** What a script file is given to. `source` is the shell that is already running. */
export type Interpreter = Language | 'shell' | 'source'

/** How a wrapper changes the surroundings of the command that it starts. */
export interface Surroundings {
  cwd?: string
  env?: Record<string, string>
  /** Files there are out of sight: on another machine, or in a container that is thrown away. */
  elsewhere?: 'remote' | 'disposable'
}

/** What a command does, as far as its words tell. Paths are as typed. */
export type Effect =
  | ({ kind: 'run'; argv: string[]; interpreter?: Interpreter } & Surroundings)
  | ({ kind: 'script'; text: string; args?: string[]; fromInput?: boolean; sourced?: boolean } & Surroundings)
  /** With no interpreter, the file's first line names one. */
  | { kind: 'script-file'; path: string; args: string[]; interpreter?: Interpreter; mayBeMissing?: true }
  | ({ kind: 'package-script' } & PackageTask)
  | { kind: 'make'; folder: string; files: string[]; goals: string[]; variables: Record<string, string> }
  | { kind: 'xargs'; argv: string[]; placeholder?: string; separator?: string; perItem: boolean; items: Output }
  | { kind: 'find'; args: string[] }
  | { kind: 'code'; language: Language; source: string }
  | { kind: 'remove'; paths: string[]; recursive: boolean }
  | { kind: 'write'; path: string; mode: WriteMode; content?: Output; byRedirection?: true }
  | { kind: 'make-folder'; path: string }
  | { kind: 'link'; target: string; path: string; overwrites: boolean }
  | { kind: 'copy' | 'move'; sources: string[]; destination: string; overwrites: boolean; intoFolder?: boolean }
  | { kind: 'mirror'; sources: string[]; destination: string; excluded: string[] }
  /** The patch is in `files`, or else it is the input. Its paths start at `folder`. */
  | { kind: 'patch'; files: string[]; input: Output; folder: string }
  | { kind: 'git'; git: GitCall }
  | { kind: 'sql'; text: string; files: string[]; database?: string; dialect?: 'mysql' }
  | { kind: 'drop-database'; name: string }
  | { kind: 'wipe'; loss: string; safer?: string; routine?: boolean }
  | { kind: 'bypass'; how: string; safer?: string; variant?: 'commit-no-verify' }
  /** Our own `undo` or `restore`. */
  | { kind: 'undo'; id: string | undefined }
  | { kind: 'variable'; name: string; value: string }
  /** A program or script, by its name, of which we cannot tell what it does. */
  | { kind: 'unread'; what: string }

export type EffectOf<Kind extends Effect['kind']> = Effect & { kind: Kind }

/** A run of scripts from package.json. */
export interface PackageTask {
  manager: string
  /** Each may hold `*`. */
  names: string[]
  args: string[]
  folder: string
  /** Names or folders of workspaces, which may hold `*`. With none, it is the nearest package. */
  workspaces: string[]
  withPreAndPost: boolean
  /** What is run where there is no such script. */
  otherwise?: string[]
}

/** A git command with its global options read. */
export interface GitCall {
  subcommand: string
  args: string[]
  /** The options ahead of the subcommand, as typed. */
  globals: string[]
  /** Each `-C`, in order. */
  folders: string[]
  gitDir: string | undefined
  workTree: string | undefined
  /** From `-c`, with keys in lower case. */
  config: Record<string, string>
}
