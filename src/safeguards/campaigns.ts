import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { hasCode, UserError } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { openStore } from '../state/store.js'
import { printable } from '../text/printable.js'
import { BINDING_NAME, campaignFolderOf, EVENTS_LOST_NAME, LOG_NAME, RUNS_FOLDER } from './run.js'

export interface Run {
  campaign: string
  /** The name of its folder. */
  runId: string
  folder: string
}

/** All paths are real and absolute, and nothing is listed twice. */
export interface Campaigns {
  folders: string[]
  runs: Run[]
  /** Folders that could not be listed, and may hold more runs. */
  unreadable: string[]
}

/** The campaigns at or under the given folders. With none given, the repository's own, which need not exist yet. */
export function campaignsFor(given: readonly string[], repository: Repository | undefined): Campaigns {
  if (given.length > 0) return findCampaigns(given)
  const own = repository ? campaignFolderOf(repository) : process.env.SAFETY_HOOKS_CAMPAIGN_DIR
  if (!own) throw new UserError('This is not a git repository. Name the campaign folders to read.')
  if (repository) openStore(repository)
  const found: Campaigns = { folders: [], runs: [], unreadable: [] }
  addCampaign(found, realPathOf(resolve(own)))
  return distinct(found)
}

export function findCampaigns(given: readonly string[]): Campaigns {
  const found: Campaigns = { folders: [], runs: [], unreadable: [] }
  for (const root of given.map(requireCampaignFolder)) {
    const before = found.folders.length
    if (existsSync(join(root, RUNS_FOLDER))) addCampaign(found, root)
    searchBelow(found, root)
    if (found.folders.length === before) found.folders.push(root)
  }
  return distinct(found)
}

function requireCampaignFolder(given: string): string {
  const folder = realPathOf(resolve(given))
  if (given === '' || !existsSync(folder)) throw new UserError(`There is no campaign folder "${printable(given)}".`)
  // Looking for runs inside a run would find none, and say so with confidence.
  const run = [folder, dirname(folder)].find((path) => basename(dirname(path)) === RUNS_FOLDER && isRun(path))
  if (run) {
    const campaign = printable(dirname(dirname(run)))
    throw new UserError(`"${printable(given)}" is part of one run. Name its campaign folder: ${campaign}`)
  }
  if (!statSync(folder).isDirectory()) throw new UserError(`"${printable(given)}" is a file, not a campaign folder.`)
  return basename(folder) === RUNS_FOLDER && holdsRuns(folder, []) ? dirname(folder) : folder
}

function addCampaign(found: Campaigns, campaign: string): void {
  found.folders.push(campaign)
  const runsFolder = join(campaign, RUNS_FOLDER)
  for (const entry of list(runsFolder, found.unreadable)) {
    if (!entry.isDirectory() && !entry.isSymbolicLink()) continue
    found.runs.push({ campaign, runId: entry.name, folder: join(runsFolder, entry.name) })
  }
}

/** Links are not followed. A folder that is merely called `safeguards`, as in source code, is no campaign. */
function searchBelow(found: Campaigns, folder: string): void {
  for (const entry of list(folder, found.unreadable)) {
    const path = join(folder, entry.name)
    if (!entry.isDirectory() || entry.name === 'node_modules' || /\.git[\\/]objects$/.test(path)) continue
    if (entry.name === RUNS_FOLDER && holdsRuns(path, found.unreadable)) addCampaign(found, folder)
    else searchBelow(found, path)
  }
}

function holdsRuns(runsFolder: string, unreadable: string[]): boolean {
  return list(runsFolder, unreadable).some(({ name }) => isRun(join(runsFolder, name)))
}

/** An empty folder is a run that has lost its log: git keeps none in source code. */
function isRun(folder: string): boolean {
  try {
    const names = readdirSync(folder)
    return names.length === 0 || [LOG_NAME, BINDING_NAME, EVENTS_LOST_NAME].some((name) => names.includes(name))
  } catch (error) {
    // One that is closed to us may be a run, and is then reported as unreadable.
    return !hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')
  }
}

function list(folder: string, unreadable: string[]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1))
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) unreadable.push(folder)
    return []
  }
}

function distinct({ folders, runs, unreadable }: Campaigns): Campaigns {
  // A link such as `latest` gives way to the run that it points at.
  const byRealFolder = new Map<string, Run>()
  for (const run of runs) {
    const real = realPathOf(run.folder)
    if (real === run.folder || !byRealFolder.has(real)) byRealFolder.set(real, run)
  }
  return { folders: [...new Set(folders)], runs: [...byRealFolder.values()], unreadable: [...new Set(unreadable)] }
}
