import { existsSync } from 'node:fs'
import { join, sep } from 'node:path'
import { anyOfPaths, fromEveryAgent, HOOK_SCRIPT } from '../catalog/catalog.js'
import { realPathOf } from '../fs/files.js'
import { system } from '../fs/system.js'
import { HOOK_NAMES } from '../git/hook-scripts.js'
import type { Repository } from '../git/repository.js'
import { userStateFolders } from '../state/store.js'
import { shown, UNKNOWN } from './shell/values.js'
import { wildcardMatcher } from './shell/wildcards.js'

export type OurFileKind = 'hooks' | 'state' | 'git config' | 'agent wiring' | 'Guardian settings'

const HOOK_FOLDERS = ['hooks', 'hooks.chained', 'hooks.safety', 'hooks.safety.chained']
const IN_GIT_FOLDER: Record<string, OurFileKind> = {
  ...Object.fromEntries(HOOK_FOLDERS.map((folder) => [folder, 'hooks'])),
  'safety-hooks': 'state',
  config: 'git config',
  'config.worktree': 'git config',
}
const AGENT_WIRING = new RegExp(
  `/${anyOfPaths(fromEveryAgent(({ wiring, switchFiles }) => [HOOK_SCRIPT, wiring.file, ...switchFiles]))}$`,
  'i',
)

/** The files that wire an agent to us, from a work tree's root. */
export const AGENT_WIRING_FILES = fromEveryAgent(({ wiring }) => [wiring.file])

const GIT_HOOK_SETTING = /\[hook\s|\bhooksPath\s*=/i
const SWITCH_KEYS: [file: string, setting: RegExp][] = [
  ...fromEveryAgent(({ switchKeys }) => Object.entries(switchKeys ?? {})),
  ['.gitconfig', GIT_HOOK_SETTING],
  ['.config/git/config', GIT_HOOK_SETTING],
]

/** For a file that mostly holds other settings: matches the text that would switch hooks off there. */
export const switchKeyIn = (path: string): RegExp | undefined =>
  SWITCH_KEYS.find(([file]) => path.endsWith(`/${file}`))?.[1]

/** Also by a pattern, or with a suffix: other tools keep a hook that they displace as `pre-commit.legacy` or `.old`. */
const isOurHook = (name: string): boolean =>
  !name.endsWith('.sample') && HOOK_NAMES.some(wildcardMatcher(name.replace(/\..*/, '')))

const isUserState = (path: string): boolean =>
  path.includes('safety-hooks') &&
  userStateFolders().some((folder) => join(path, sep).startsWith(join(realPathOf(folder), sep)))

const GUARDIAN_SETTINGS = /\/\.guardian(\/config\.json)?$/i

/** Whether settings in this folder take effect. Deeper in a work tree they are only a sample. */
export function isSettingsRoot(folder: string): boolean {
  return (
    folder.includes(shown(UNKNOWN)) || existsSync(join(folder, '.git')) || folder === realPathOf(system().homedir())
  )
}

function isAtTop(path: string, ending: RegExp): boolean {
  const start = path.search(ending)
  return start !== -1 && isSettingsRoot(path.slice(0, start) || '/')
}

/** What a change to this real, absolute path could switch off. Give the repository where its git folder is no `.git`. */
export function ourFileKind(path: string, repository?: Repository): OurFileKind | undefined {
  const slashed = path.replaceAll(sep, '/')
  if (isAtTop(slashed, AGENT_WIRING)) return 'agent wiring'
  if (isAtTop(slashed, GUARDIAN_SETTINGS)) return 'Guardian settings'
  if (isUserState(path)) return 'state'
  const common = repository && join(repository.commonDir, sep).replaceAll(sep, '/')
  const inside = common && slashed.startsWith(common) ? slashed.slice(common.length) : slashed.split(/\/\.git\//i)[1]
  const [first = '', name] = inside?.replace(/^worktrees\/[^/]+\//, '').split('/') ?? []
  if (first === 'hooks' && name !== undefined && !isOurHook(name)) return undefined
  return Object.hasOwn(IN_GIT_FOLDER, first) ? IN_GIT_FOLDER[first] : undefined
}
