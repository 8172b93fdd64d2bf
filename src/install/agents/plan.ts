import { chmodSync, existsSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { AGENT_NAMES, AGENTS, type AgentName, requireAgentName } from '../../catalog/catalog.js'
import { realPathOf, writeAtomically } from '../../fs/files.js'
import { type Repository, requireWorkTree } from '../../git/repository.js'
import { runGit } from '../../git/run.js'
import { removeIfEmpty, shown } from '../file-steps.js'
import type { Step } from '../step.js'
import { keepOriginal, type Original, readOriginals } from './originals.js'
import {
  bytesOf,
  mentionsUs,
  parseSettings,
  readSettingsFile,
  unwiredEvents,
  withoutWiring,
  withWiring,
} from './settings.js'
import { unreadableForm } from './switches.js'

const NOTHING = Buffer.alloc(0)

export function planAgentWiring(repository: Repository, agents: readonly string[]): Step[] {
  return [...new Set(agents.map(requireAgentName))].flatMap((agent) => planWiring(repository, agent))
}

function planWiring(repository: Repository, agent: AgentName): Step[] {
  const file = join(requireWorkTree(repository), AGENTS[agent].wiring.file)
  const current = readSettingsFile(file, agent)
  if (current && unwiredEvents(parseSettings(current, agent), agent).length === 0) return []
  const earlier = readOriginals(repository).find((original) => original.file === file)
  const before = current && unwired(current, agent, earlier)
  const after = withWiring(before ?? NOTHING, agent)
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
  return [
    {
      description: `wire ${agent} in ${shown(file)} (commit it; in ${AGENTS[agent].title}, ${AGENTS[agent].trust})${warning}`,
      apply,
    },
  ]
}

export function planAgentUnwiring(repository: Repository): Step[] {
  const originals = readOriginals(repository)
  const unrecorded = AGENT_NAMES.map((agent) => ({ agent, file: join(repository.cwd, AGENTS[agent].wiring.file) }))
    .filter(({ file }) => !originals.some((original) => original.file === file))
    .filter(({ agent }) => !cameWithTheClone(repository, agent))
  return [
    ...originals.flatMap((original) => planUnwiring(repository, original, original)),
    ...unrecorded.flatMap((settings) => planUnwiring(repository, settings)),
  ]
}

/** Wiring that was committed, and that no install here wrote, is the team's. */
function cameWithTheClone(repository: Repository, agent: AgentName): boolean {
  return mentionsUs(runGit(repository, ['cat-file', 'blob', `HEAD:${AGENTS[agent].wiring.file}`]).stdout)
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
  const rest = withoutWiring(current, agent)
  const keys = Object.keys(parseSettings(rest, agent))
  const isHusk = keys.every((key) => key in (AGENTS[agent].wiring.required ?? {})) && !rest.includes('/')
  return isHusk && !rest.equals(current) && (original?.before ?? null) === null ? undefined : rest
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
