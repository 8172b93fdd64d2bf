import { readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { readIfPresent } from '../fs/files.js'
import { GitError, type GitOptions, type GitPlace, gitBytes, runGit } from '../git/run.js'
import { STATUS, statusLines } from '../git/status.js'
import { type BytePath, bytesOf, toText } from './paths.js'
import { GITLINK, type IndexEntry, type Version } from './snapshot.js'
import { takeStatusAhead } from './status-ahead.js'

// What snapshots ask of git. Its output is read one character a byte.

/** Git is held to that very folder: neither an inherited variable nor a repository further up may answer for it. */
export function placeOf(workTree: string, folder: BytePath = ''): GitPlace {
  const cwd = resolve(workTree, toText(folder))
  const inherited = {
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_COMMON_DIR: undefined,
  }
  return { cwd, env: { ...inherited, GIT_CEILING_DIRECTORIES: dirname(cwd), GIT_NO_LAZY_FETCH: '1' } }
}

export function askGit(place: GitPlace, args: readonly string[], input?: string, options?: GitOptions): string {
  return gitBytes(place, args, { ...options, input: bytesOf(input ?? '') }).toString('latin1')
}

/** `git log`, with the user's settings for its output overruled. */
export const PLAIN_LOG = ['log', '--no-show-signature', '--encoding=UTF-8']

/** Read from `.git` itself, which saves a process for each submodule. */
export function gitFoldersOf({ cwd }: GitPlace): { gitDir: string; commonDir: string } {
  const entry = `${cwd}/.git`
  const isFolder = statSync(entry).isDirectory()
  const gitDir = isFolder ? entry : resolve(cwd, readFileSync(entry, 'utf8').replace(/^gitdir: |\r?\n$/g, ''))
  const common = isFolder ? undefined : readIfPresent(`${gitDir}/commondir`)
  return { gitDir, commonDir: resolve(gitDir, common?.toString().trim() ?? '.') }
}

/** Null for no file, and for a submodule, which is a repository of its own. */
export function gitVersion(mode = '0', id = ''): Version | null {
  const number = Number.parseInt(mode, 8)
  return number === 0 || number === GITLINK ? null : { id, mode: number, inGit: true }
}

export interface ChangedFile {
  path: BytePath
  base: Version | null
  isDeleted: boolean
  /** Undefined where the index equals HEAD. */
  staged: IndexEntry[] | undefined
}

export interface WorkTreeStatus {
  head: string | null
  branch: string | null
  changed: ChangedFile[]
  /** In these three, a whole folder is one path that ends in a slash. */
  untracked: BytePath[]
  ignored: BytePath[]
  unreadable: BytePath[]
}

// Git LFS copies every file that its filter sees into the git folder.
const NO_LFS = ['process=', 'clean=', 'required=false'].flatMap((setting) => ['-c', `filter.lfs.${setting}`])

/** A nested repository may be anybody's, so the file monitor that it names is not started. */
export function statusArguments(isNested: boolean): string[] {
  return [...NO_LFS, ...(isNested ? ['-c', 'core.fsmonitor='] : []), ...STATUS, '--ignore-submodules=dirty']
}

export function readStatus(place: GitPlace, isNested: boolean): WorkTreeStatus {
  const { status, stdout, stderr } = takeStatusAhead(place.cwd) ?? runGit(place, statusArguments(isNested))
  if (status !== 0) throw new GitError(`git status failed: ${stderr.trim()}`)
  const unreadable = [...stderr.matchAll(/could not open directory '(.*)'/g)].map(([, path = '']) => path)
  const found: WorkTreeStatus = { head: null, branch: null, changed: [], untracked: [], ignored: [], unreadable }
  for (const { kind, fields, path } of statusLines(stdout.toString('latin1'))) {
    if (kind === '?') found.untracked.push(path)
    else if (kind === '!') found.ignored.push(path)
    else if (kind !== '#') found.changed.push({ path, ...changeIn(kind, fields) })
    else if (fields[0] === 'branch.oid' && path !== '(initial)') found.head = path
    else if (fields[0] === 'branch.head' && path !== '(detached)') found.branch = path
  }
  return found
}

function changeIn(kind: string, [state = '', , ...rest]: string[]): Omit<ChangedFile, 'path'> {
  const entry = (mode = '0', id = '', stage = 0): IndexEntry[] =>
    Number(mode) === 0 ? [] : [{ id, mode: Number.parseInt(mode, 8), stage }]
  if (kind === 'u') {
    const staged = [0, 1, 2].flatMap((at) => entry(rest[at], rest[at + 4], at + 1))
    return { base: gitVersion(rest[1], rest[5]), isDeleted: false, staged }
  }
  const [headMode, indexMode, , headId, indexId] = rest
  const staged = state[0] === '.' ? undefined : entry(indexMode, indexId)
  return { base: gitVersion(headMode, headId), isDeleted: state.includes('D'), staged }
}

/** The index entries that `git status` does not look into, as `TAG MODE ID STAGE\tPATH`: flagged ones and submodules. */
export function readUnwatched(place: GitPlace): string[] {
  return askGit(place, ['ls-files', '-z', '-v', '--stage']).match(/(?<![^\0])(?:[a-zS] \d+|. 160000) [^\0]+/g) ?? []
}

export interface TreeChange {
  before: Version | null
  after: Version | null
}

/** Reads the `--raw -z` entries that start at `fields[start]`, and says where they end. */
export function readRawDiff(fields: string[], start: number, into: Map<BytePath, TreeChange>): number {
  let at = start
  for (; /^\n?:/.test(fields[at] ?? ''); at += 2) {
    const [oldMode, newMode, oldId, newId] = (fields[at] as string).replace(/^\n?:/, '').split(' ')
    into.set(fields[at + 1] as string, { before: gitVersion(oldMode, oldId), after: gitVersion(newMode, newId) })
  }
  return at
}
