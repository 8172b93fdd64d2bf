import { readlinkSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { realPathOf } from '../../fs/files.js'
import { pathWithin } from '../../fs/paths.js'
import type { Repository } from '../../git/repository.js'
import type { Policy } from '../../policy/schema.js'
import { policyFor } from '../../policy/shortcut.js'
import { hasRuntime } from '../../state/installation.js'
import { repositoryAround } from '../../state/repository-around.js'
import { shellQuote } from '../../text/shell-quote.js'
import { kindOfPath } from '../loss/file-contents.js'
import type { Judgement, Stop } from '../verdict.js'
import type { FileChange } from './file-change.js'
import { FILE_RULES, type FileFacts, type Owner } from './file-rules.js'
import { judgeTool, stopsIn } from './tool-judgement.js'

export interface FileToolOptions {
  cwd: string
  /** The repository that the agent works in. */
  project: Repository | undefined
  /** The real paths of the files that this agent run made. */
  created(): ReadonlySet<string>
}

const LINKS_FOLLOWED = 40

/** Read-only, like the judgement of a command. */
export function judgeFileChanges(changes: readonly FileChange[], options: FileToolOptions): Promise<Judgement> {
  const lookUp = {
    policy: remembering(policyFor, (repository) => repository?.commonDir),
    holder: remembering(repositoryAround, String),
  }
  const folder = realPathOf(options.cwd)
  const files = changes.map((change) => {
    const named = inRealFolder(change.path)
    return { change, named, shown: pathWithin(folder, named) || named }
  })
  const described = files.map(({ change, shown }) => `${change.action} ${shellQuote(shown)}`)
  return judgeTool(`file tool: ${described.join(', ')}`, async function* (deadline) {
    for (const file of files) {
      deadline.remaining()
      const facts = { ...(await factsOf(file, options, lookUp)), deadline }
      for (const rule of FILE_RULES) {
        const stop = rule(facts)
        if (stop) yield stop
      }
      yield* await folderStops(facts, options)
    }
  })
}

/** One patch can name hundreds of files in the same few folders. */
function remembering<Input, Output>(
  find: (input: Input) => Output,
  keyOf: (input: Input) => unknown,
): (input: Input) => Output {
  const found = new Map<unknown, Output>()
  return (input) => {
    if (!found.has(keyOf(input))) found.set(keyOf(input), find(input))
    return found.get(keyOf(input)) as Output
  }
}

interface LookUp {
  policy(repository: Repository | undefined): Promise<Policy>
  holder(folder: string): Repository | undefined
}

async function factsOf(
  { change, named, shown }: { change: FileChange; named: string; shown: string },
  { cwd, project, created }: FileToolOptions,
  lookUp: LookUp,
): Promise<Omit<FileFacts, 'deadline'>> {
  // Removing a link leaves what it points at.
  const real = change.action === 'remove' ? named : followLinks(named)
  const holder = lookUp.holder(dirname(real))
  const root = project?.cwd ?? realPathOf(cwd)
  const isOurs = holder !== undefined && holder.commonDir === project?.commonDir
  // A worktree has a branch of its own, even where it lies inside another. A submodule is also part of its parent.
  const repositories = isOurs ? [holder] : [project, holder && hasRuntime(holder) ? holder : undefined]
  const owners: Owner[] = []
  for (const repository of repositories) {
    if (repository?.workTree) owners.push({ repository, policy: await lookUp.policy(repository) })
  }
  return {
    change,
    shown,
    real,
    names: [...new Set([named, real])],
    holder,
    owners,
    isInside: isOurs || pathWithin(root, real) !== undefined,
    policy: await lookUp.policy(project),
    wasCreatedByRun: () => created().has(real),
  }
}

const inRealFolder = (path: string): string => join(realPathOf(dirname(path)), basename(path))

/** Also follows a link to a file that does not exist yet, which a write would create. */
function followLinks(path: string, left = LINKS_FOLLOWED): string {
  try {
    return left === 0 ? path : followLinks(inRealFolder(resolve(dirname(path), readlinkSync(path))), left - 1)
  } catch {
    return realPathOf(path)
  }
}

async function folderStops({ change, real, deadline }: FileFacts, { cwd, created }: FileToolOptions): Promise<Stop[]> {
  if (change.action !== 'remove' || kindOfPath(real) !== 'folder') return []
  const { judgeCommand } = await import('../judge.js')
  return stopsIn(await judgeCommand(`rm -r ${shellQuote(real)}`, { cwd, created, deadlineMs: deadline.remaining() }))
}
