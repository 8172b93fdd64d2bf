import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import aliasScript from '../../templates/hooks/alias.sh'
import { AGENT_NAMES, AGENTS } from '../catalog/catalog.js'
import { configValue } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import { isUsed } from './agents/unwired.js'
import { configHookSections } from './config-hooks.js'
import type { Step } from './file-steps.js'
import { shown, writeStep } from './file-steps.js'
import { OUR_FOLDER, ourFolderOf } from './our-folder.js'
import type { Roles } from './roles.js'

const INCLUDED = `${OUR_FOLDER}/config`
const INCLUDE_KEYS = {
  // Always true. A section of our own, because `git config include.path X` would overwrite a plain include.
  conditional: 'includeIf.gitdir/i:**.path',
  plain: 'include.path',
}
export type IncludeForm = keyof typeof INCLUDE_KEYS
const entryOf = (form: IncludeForm): string => `${INCLUDE_KEYS[form].toLowerCase()}=${INCLUDED}`

// Git answers `--help` by printing the alias, so it is short and says where the help is.
const ALIAS = `!: For the commands, type git safety-hooks help; exec sh "$(git rev-parse --git-common-dir)/${OUR_FOLDER}/alias"`

/** With reftable, git locks every ref while a hook judges one, and by default another worktree gives up after 100 ms. */
const REFTABLE_WAIT_MS = 30_000

const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`
const slashed = (path: string): string => path.replaceAll(sep, '/')

/** Undefined in a bare repository. */
export function mainWorkTree(repository: Repository): string | undefined {
  const { commonDir, gitDir, workTree } = repository
  if (basename(commonDir) === '.git') return dirname(commonDir)
  const configured = configValue(repository, 'core.worktree')
  if (configured) return resolve(commonDir, configured)
  return gitDir === commonDir && workTree !== commonDir ? workTree : undefined
}

/** The config files that add our alias and hooks and, now or once husky arrives, point core.hooksPath at our folder. */
export function planConfigFiles(
  repository: Repository,
  redirectNow: boolean,
  { client }: Roles,
  form: IncludeForm,
): Step[] {
  const folder = ourFolderOf(repository)
  const top = mainWorkTree(repository)
  const husky = join(top ?? repository.cwd, '.husky')
  // Git skips an include whose path does not resolve, so this one wakes up when a .husky folder appears.
  const throughHusky = `${slashed(relative(folder, husky))}/${slashed(relative(husky, folder))}/`
  const hooksPath = (path: string): string => `[core]\n\thooksPath = ${quoted(slashed(path))}\n`
  const absoluteIn = (gitDirPattern: string): string =>
    `[includeIf ${quoted(`gitdir:${gitDirPattern}`)}]\n\tpath = absolute.config\n`
  const whereAbsolute = {
    conditional: absoluteIn(slashed(repository.commonDir).replace(/[*?[\\]/g, '\\$&')) + absoluteIn('**/worktrees/*'),
    // Skipped once the repository has moved.
    plain: `[include]\n\tpath = ${quoted(slashed(join(folder, 'absolute.config')))}\n`,
  }
  const hooks = (client ? configHookSections() : []).map(
    ({ name, event, command }) => `[hook ${quoted(name)}]\n\tevent = ${event}\n\tcommand = ${quoted(command)}\n`,
  )
  const files = {
    alias: aliasScript,
    'absolute.config': hooksPath(folder),
    // A relative path outlives a move, but fails in a linked worktree and inside the git folder.
    'redirect.config': hooksPath(top ? relative(top, folder) : folder) + whereAbsolute[form],
    config: `[alias]\n\tsafety-hooks = ${quoted(ALIAS)}\n[reftable]\n\tlockTimeout = ${REFTABLE_WAIT_MS}\n${hooks.join('')}[include]\n\tpath = ${quoted(`${redirectNow ? '' : throughHusky}redirect.config`)}\n`,
  }
  return Object.entries(files).flatMap(([name, content]) => writeStep(join(folder, name), content))
}

const configFileOf = (repository: Repository): string => join(repository.commonDir, 'config')

function editConfig(repository: Repository, ...args: string[]): string {
  return git(repository, ['config', '--file', configFileOf(repository), ...args])
}

const localEntries = (repository: Repository): string[] => splitLines(editConfig(repository, '--list'))

/** Plain for the sake of an agent that is used here or is being wired, unless the user has an include of their own. */
export function includeFormFor(repository: Repository, wiring: readonly string[]): IncludeForm {
  const plain = localEntries(repository).filter((entry) => entry.startsWith(`${INCLUDE_KEYS.plain}=`))
  if (plain.length > 0) return plain.includes(entryOf('plain')) ? 'plain' : 'conditional'
  const isNeeded = AGENT_NAMES.some(
    (agent) => AGENTS[agent].refusesConditionalIncludes && (wiring.includes(agent) || isUsed(repository, agent)),
  )
  return isNeeded ? 'plain' : 'conditional'
}

const formsIn = (entries: string[]): IncludeForm[] =>
  (['conditional', 'plain'] as const).filter((form) => entries.includes(entryOf(form)))

export const hasConditionalInclude = (repository: Repository): boolean =>
  localEntries(repository).includes(entryOf('conditional'))

function removeInclude(repository: Repository, form: IncludeForm): void {
  editConfig(repository, '--fixed-value', '--unset-all', INCLUDE_KEYS[form], INCLUDED)
}

/** One entry in the repository's config, after anything that could set core.hooksPath. */
export function planInclude(repository: Repository, form: IncludeForm): Step[] {
  const entries = localEntries(repository)
  const present = formsIn(entries)
  const last = entries.findLast((entry) => /^(core\.hookspath=|include(if)?\.)/.test(entry))
  if (last === entryOf(form) && present.length === 1) return []
  const apply = (): void => {
    if (present.includes(form)) removeInclude(repository, form)
    editConfig(repository, '--add', INCLUDE_KEYS[form], INCLUDED)
    for (const other of present) if (other !== form) removeInclude(repository, other)
  }
  return [{ description: `add an include to ${shown(configFileOf(repository))}, which adds "git safety-hooks"`, apply }]
}

export function planIncludeRemoval(repository: Repository): Step[] {
  const present = formsIn(localEntries(repository))
  const apply = (): void => {
    for (const form of present) removeInclude(repository, form)
  }
  const description = `remove our include from ${shown(configFileOf(repository))}`
  return present.length > 0 ? [{ description, apply }] : []
}
