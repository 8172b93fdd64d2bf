import { chmodSync, existsSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { AGENT_NAMES, AGENTS, type AgentName, HOOK_SCRIPT, requireAgentName } from '../../catalog/catalog.js'
import { realPathOf, writeAtomically } from '../../fs/files.js'
import { type Repository, requireWorkTree } from '../../git/repository.js'
import { runGit } from '../../git/run.js'
import { hasRuntime } from '../../state/installation.js'
import { openStore, stateFolderOf } from '../../state/store.js'
import { decodeText } from '../../text/decode.js'
import type { Step } from '../file-steps.js'
import { removeIfEmpty, removeStep, shown, writeStep } from '../file-steps.js'
import { ATTRIBUTES_FILE, planHookScript, planHookScriptRemoval } from './hook-script.js'
import { keepOriginal, type Original, readOriginals } from './originals.js'
import { pluginText } from './plugin.js'
import {
  bytesOf,
  isHusk,
  mentionsUs,
  readSettingsFile,
  refusal,
  unwiredEvents,
  withoutWiring,
  withWiring,
} from './settings.js'
import { settingsReader, unreadableForm } from './switches.js'

const NOTHING = Buffer.alloc(0)

/** Keeps committed wiring from installing us again at an agent's start. */
const uninstalledMark = (repository: Repository): string => join(stateFolderOf(repository), 'uninstalled')

export const wiringFileOf = (repository: Repository, agent: AgentName): string =>
  join(repository.cwd, AGENTS[agent].wiring.file)

export const isWired = (repository: Repository, agent: AgentName): boolean =>
  mentionsUs(bytesOf(wiringFileOf(repository, agent)))

/** Every file that wiring these agents writes, from the work tree's root. */
export function filesWrittenFor(agents: readonly string[]): string[] {
  if (agents.length === 0) return []
  return [HOOK_SCRIPT, ATTRIBUTES_FILE, ...new Set(agents.map((agent) => AGENTS[requireAgentName(agent)].wiring.file))]
}

export function planAgentWiring(repository: Repository, agents: readonly string[]): Step[] {
  const wiring = [...new Set(agents.map(requireAgentName))].flatMap((agent) => planWiring(repository, agent))
  return [
    ...removeStep(uninstalledMark(repository)),
    ...(agents.length > 0 ? planHookScript(repository) : []),
    ...wiring,
  ]
}

/** What in this file differs from the wiring that we would write. */
export function alteredParts(bytes: Buffer, agent: AgentName): string[] {
  const { wiring } = AGENTS[agent]
  if (wiring.kind === 'settings') return unwiredEvents(bytes, agent, wiring)
  return decodeText(bytes).replaceAll('\r\n', '\n').trimEnd() === pluginText(agent, wiring).trimEnd()
    ? []
    : ['the plugin']
}

function planWiring(repository: Repository, agent: AgentName): Step[] {
  const { wiring, title, trust } = AGENTS[agent]
  const file = join(requireWorkTree(repository), wiring.file)
  const current = readSettingsFile(file, agent)
  if (current && alteredParts(current, agent).length === 0) return []
  const earlier = readOriginals(repository).find((original) => original.file === file)
  const before = current && unwired(current, agent, earlier)
  const conflict =
    wiring.kind === 'plugin'
      ? before?.length && !earlier && `${wiring.file} is not ours`
      : wiring.conflict?.(settingsReader(repository))
  if (conflict) throw refusal(conflict)
  const after =
    wiring.kind === 'plugin' ? Buffer.from(pluginText(agent, wiring)) : withWiring(before ?? NOTHING, agent, wiring)
  const original: Original = {
    agent,
    file,
    before: before?.toString('base64') ?? null,
    after: after.toString('base64'),
    foldersMade: Math.max(missingFoldersAbove(file), earlier?.foldersMade ?? 0),
  }
  const apply = (): void => {
    keepOriginal(repository, file, original)
    replaceFile(file, after)
  }
  const form = unreadableForm(after, agent)
  const warning = form ? `. Warning: ${form}, and is not guarded until you save it as plain JSON in UTF-8` : ''
  return [{ description: `wire ${title} in ${shown(file)} (commit it, and ${trust})${warning}`, apply }]
}

/** Wiring that is committed is the team's, and one person's uninstall leaves it. */
export function committedAgents(repository: Repository): AgentName[] {
  return AGENT_NAMES.filter((agent) => isWired(repository, agent) && isCommitted(repository, agent))
}

const inHead = (repository: Repository, file: string): Buffer =>
  runGit(repository, ['cat-file', 'blob', `HEAD:${file}`]).stdout

const isCommitted = (repository: Repository, agent: AgentName): boolean =>
  mentionsUs(inHead(repository, AGENTS[agent].wiring.file))

/** For uninstall: takes out the wiring that no commit holds, in every worktree that install wired. */
export function planAgentUnwiring(repository: Repository): Step[] {
  const staying = committedAgents(repository)
  const elsewhere = readOriginals(repository).filter(({ agent, file }) => file !== wiringFileOf(repository, agent))
  const marking = staying.length > 0 && hasRuntime(repository) && openStore(repository)
  return [
    ...planUnwiringOf(
      repository,
      AGENT_NAMES.filter((agent) => !staying.includes(agent)),
      { keepsScript: inHead(repository, HOOK_SCRIPT).length > 0 },
    ),
    ...elsewhere.flatMap((original) => {
      const cwd = original.file.slice(0, -AGENTS[original.agent].wiring.file.length)
      return existsSync(original.file) && isCommitted({ ...repository, cwd }, original.agent)
        ? []
        : planUnwiring(repository, original, original)
    }),
    ...(marking ? writeStep(uninstalledMark(repository), '', "keep an agent's start from installing here again") : []),
  ]
}

/** Takes these agents' wiring out of this work tree, and the script with the last of them. */
export function planUnwiringOf(
  repository: Repository,
  agents: readonly AgentName[],
  { keepsScript = false } = {},
): Step[] {
  const originals = readOriginals(repository)
  const steps = agents.flatMap((agent) => {
    const file = wiringFileOf(repository, agent)
    return planUnwiring(
      repository,
      { agent, file },
      originals.find((original) => original.file === file),
    )
  })
  const othersStay = AGENT_NAMES.some((agent) => !agents.includes(agent) && isWired(repository, agent))
  return steps.length === 0 || othersStay || keepsScript ? steps : [...steps, ...planHookScriptRemoval(repository)]
}

function planUnwiring(
  repository: Repository,
  { agent, file }: Pick<Original, 'agent' | 'file'>,
  original?: Original,
): Step[] {
  const current = bytesOf(file)
  const restored = mentionsUs(current) ? unwired(current, agent, original) : current
  if (restored?.equals(current)) {
    const description = `forget ${agent}'s wiring, which is already gone from ${shown(file)}`
    return original ? [{ description, apply: () => keepOriginal(repository, file) }] : []
  }
  const apply = (): void => {
    if (restored) replaceFile(file, restored)
    else removeFile(file, original?.foldersMade ?? 0)
    keepOriginal(repository, file)
  }
  return [{ description: restored ? `take ${agent}'s wiring out of ${shown(file)}` : `remove ${shown(file)}`, apply }]
}

/** The file without us: the very bytes that we found, unless it has been edited since. Undefined for no file. */
function unwired(current: Buffer, agent: AgentName, original: Original | undefined): Buffer | undefined {
  if (original?.after === current.toString('base64'))
    return original.before === null ? undefined : Buffer.from(original.before, 'base64')
  const { wiring } = AGENTS[agent]
  if (wiring.kind === 'plugin') return mentionsUs(current) ? undefined : current
  const rest = withoutWiring(current, wiring)
  return isHusk(rest, wiring) && !rest.equals(current) && (original?.before ?? null) === null ? undefined : rest
}

/** A link stays a link, and the file keeps its mode. */
function replaceFile(file: string, content: Buffer): void {
  const real = realPathOf(file)
  const mode = statSync(real, { throwIfNoEntry: false })?.mode
  writeAtomically(real, content, mode)
  if (mode !== undefined) chmodSync(real, mode)
}

function missingFoldersAbove(path: string): number {
  return existsSync(dirname(path)) ? 0 : 1 + missingFoldersAbove(dirname(path))
}

function removeFile(file: string, foldersMade: number): void {
  rmSync(file, { force: true })
  for (let left = foldersMade, folder = dirname(file); left > 0; left--, folder = dirname(folder)) removeIfEmpty(folder)
}
