import type { HookEvent, Protocol } from './protocol.js'

/** Everything that safety-hooks knows about one coding agent. */
export interface Agent {
  /** As its maker writes it. */
  title: string
  protocol: Protocol
  /** The agent's names for its tools. MCP tools are known by their prefix. */
  tools: Record<CommonToolKind, readonly string[]> & Partial<Record<ToolKind, readonly string[]>>
  wiring: SettingsWiring | PluginWiring
  /** What a person must do before the agent runs our hook. */
  trust: string
  /** It makes no worktree in a repository whose git config has an `includeIf`. */
  refusesConditionalIncludes?: true
  /** Project files beside `wiring.file` that can switch hooks off. A `*` stands for part of a name. */
  switchFiles: readonly string[]
  /** Files that mostly hold other things, each with what an edit must mention to switch hooks off. */
  switchKeys?: Record<string, RegExp>
  /** The setting that switches our hooks off, and where it is, if one does. */
  switchedOff(read: SettingsReader): string | undefined
  variables: {
    /** Holds the session id in the agent's commands. `markers` only show that the agent is running them. */
    session: string | undefined
    markers: readonly string[]
    /** How all of its variables begin, its maker's keys included. */
    prefixes: readonly string[]
  }
  files: AgentFiles
  /** Where it keeps its own plans and notes, from the home folder. A `*` stands for one folder. */
  noteFolders: readonly string[]
}

/** `reads` are the tools that change no file of the project and run no command. */
type CommonToolKind = 'shell' | 'edit' | 'dispatch' | 'reads'
/** `optionalShell` may or may not carry a command. `task` holds one as VS Code's tasks do. */
export type ToolKind = CommonToolKind | 'optionalShell' | 'task' | 'patch' | 'remove' | 'exitWorktree'

/** What a team commits to steer an agent, as .gitignore patterns. Not its worktrees, nor anyone's local files. */
export interface AgentFiles {
  /** Text that the model obeys: instructions, rules, skills, commands and subagents. */
  instructions: readonly string[]
  /** Settings, hook scripts and MCP servers. */
  configuration: readonly string[]
}

/** Takes a path from the work tree's root, or from `~/`. A missing or broken file is empty. */
export interface SettingsReader {
  json(path: string): Record<string, unknown>
  text(path: string): string
}

export type JsonForm = 'is in UTF-16' | 'starts with a byte order mark' | 'has comments' | 'has a trailing comma'

/** The agent does not wait for `after-tool-async`. `notes` runs beside it, and only delivers what is waiting. */
export type WiredEvent = HookEvent | 'after-tool-async' | 'notes'

interface Wiring {
  /** From a work tree's root. */
  file: string
  /** The answer that shows a warning and stops nothing. */
  warning(message: string, event: HookEvent): object
}

/** For an agent that lists hook commands, by event, in a JSON file. */
export interface SettingsWiring extends Wiring {
  kind: 'settings'
  /** The events are the file's own keys, and not those of its `hooks`. */
  eventsAtTop?: true
  /** Other keys that the file must have. */
  required?: Record<string, unknown>
  /** Keys for a new file, which the agent would otherwise add at its first start. */
  initial?: Record<string, unknown>
  /** What the real client accepts beyond plain JSON. Undefined where it was not run. */
  accepts: readonly JsonForm[] | undefined
  /** The tools that an event is for, by the agent's name for it. The default is all. */
  matchers: Record<string, string>
  /**
   * For an agent with hooks that it does not wait for: the tools, as `A|B`, after which only records are kept.
   * `reads` may include a subagent, whose own calls have hooks.
   * `edits` name the very text that they replace, so no notice of a loss can follow.
   */
  inBackground?: { reads: string; edits: string }
  /** Event names that the agent understands but that we do not ask for. */
  unwired?: RegExp
  /** An sh expression for the work tree's root, where hooks may start somewhere else. */
  projectFolder?: string
  entry(command: string, seconds: number, event: WiredEvent): Record<string, unknown>
  /** Why writing the file would do harm, if it would. */
  conflict?(read: SettingsReader): string | undefined
  /** The fingerprints of what earlier releases wrote, which still works. Add one whenever the entries change. */
  earlier: readonly string[]
}

/** For an agent that loads a JavaScript module. The file is wholly ours. */
export interface PluginWiring extends Wiring {
  kind: 'plugin'
  /** The module's own part. It may use `callHook` and `READS`, which install/agents/plugin.ts puts ahead of it. */
  source: string
}

/** Claude Code's form of an entry, which others have adopted. */
export const grouped = (handler: object): Record<string, unknown> => ({ hooks: [{ type: 'command', ...handler }] })

/** For an agent that runs hooks in the user's own shell, which may be fish. */
export const inSh = (script: string): string => `sh -c '${script}'`

/** A matcher that leaves no new tool out. */
export const allBut = (tools: string): string => `^(?!(${tools})$).*$`

/** Of these files, the first to have a say wins. */
export function disableAllHooksIn(read: SettingsReader, ...files: string[]): string | undefined {
  const file = files.find((candidate) => read.json(candidate).disableAllHooks !== undefined)
  return file && read.json(file).disableAllHooks === true ? `disableAllHooks in ${file}` : undefined
}

export const words = (text: string): string[] => text.split(/\s+/)
