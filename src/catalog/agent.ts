import type { HookEvent, Protocol } from './protocol.js'

/** Everything that safety-hooks knows about one coding agent. */
export interface Agent {
  /** As its maker writes it. */
  title: string
  protocol: Protocol
  /** The agent's names for its tools. MCP tools are known by their prefix. */
  tools: Record<ToolKind, readonly string[]>
  wiring: SettingsWiring
  /** What a person must do before the agent runs our hook. */
  trust: string
  /** Project files beside `wiring.file` that can switch hooks off. A `*` stands for part of a name. */
  switchFiles: readonly string[]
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

/** `reads` are the tools that change no file and run no command. `optionalShell` may or may not carry a command. */
export type ToolKind = 'shell' | 'optionalShell' | 'edit' | 'patch' | 'remove' | 'dispatch' | 'reads'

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

/** For an agent that lists hook commands under `hooks` in a JSON file. */
export interface SettingsWiring {
  kind: 'settings'
  /** From a work tree's root. */
  file: string
  /** Keys that the file must have beside `hooks`. */
  required?: Record<string, unknown>
  /** What the real client accepts beyond plain JSON. Undefined where it was not run. */
  accepts: readonly JsonForm[] | undefined
  /** The tools to judge, by the agent's event name. */
  matchers: Record<string, string>
  /** Event names that the agent understands but that we do not ask for. */
  unwired?: RegExp
  /** An sh expression for the project's folder, where hooks may run somewhere else. */
  projectFolder?: string
  entry(command: string, seconds: number, isGate: boolean): Record<string, unknown>
  /** The answer that shows a warning and stops nothing. */
  warning(message: string, event: HookEvent): object
}

/** Claude Code's form of an entry, which others have adopted. */
export const grouped = (handler: object): Record<string, unknown> => ({ hooks: [{ type: 'command', ...handler }] })

/** For an agent that runs hooks in the user's own shell, which may be fish. What the script has in single quotes gets double ones. */
export function inSh(script: string): string {
  return `sh -c '${script.replaceAll(/'(.*?)'/g, (_, text: string) => `"${text.replaceAll('"', '\\"')}"`)}'`
}

/** Of these files, the first to have a say wins. */
export function disableAllHooksIn(read: SettingsReader, ...files: string[]): string | undefined {
  const file = files.find((candidate) => read.json(candidate).disableAllHooks !== undefined)
  return file && read.json(file).disableAllHooks === true ? `disableAllHooks in ${file}` : undefined
}
