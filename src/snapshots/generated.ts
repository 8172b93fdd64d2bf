import { basename } from 'node:path'
import { BY_PRODUCT_NAME, COMPILED_PROGRAM, isIgnoredOutput, SCRATCH_FOLDER } from './file-kinds.js'
import { type BytePath, foldersAbove, statsAt } from './paths.js'

// Files that are probably a tool's output. They are saved in case they are not, but their loss gets no notice.

const IGNORED_OUTPUT = /(^|\/)(lib|bin|vendor|deps|site|gen)\/$|\.(map|min\.js|d\.ts|aux|lock)$/
const MANIFESTS = ['package.json', 'Cargo.toml', 'pyproject.toml', 'pom.xml', 'build.gradle', 'Makefile']
const SOURCE_TYPES: Record<string, string[]> = { js: ['ts', 'tsx'], css: ['scss', 'less'], pdf: ['tex'] }
/** A database folds its journal in and removes it. The others are editors' locks. */
const SIDE_FILE = /.-(wal|shm|journal)$|^\.~lock\.|^~\$|^\.?#/
const GENERATED_HEADER = /^\W*(Code generated .*DO NOT EDIT|@generated\b)/m
const HEADER_BYTES = 300

/** For an untracked or ignored path as `git status` lists it. */
export function looksGenerated(workTree: string, path: BytePath, isIgnored: boolean): boolean {
  const exists = (other: BytePath): boolean => Boolean(statsAt(workTree, other))
  if (isIgnored) {
    const [, stem, type = ''] = path.match(/^(.*)\.(js|css|pdf)$/) ?? []
    const hasSource = SOURCE_TYPES[type]?.some((source) => exists(`${stem}.${source}`))
    return hasSource || IGNORED_OUTPUT.test(path) || SCRATCH_FOLDER.test(path)
  }
  if (!path.endsWith('/') || !isIgnoredOutput(basename(path))) return false
  // `build/` beside a manifest is output that nobody has ignored yet, and `src/cache/` is source.
  const parent = foldersAbove(path).at(-2)
  return parent === undefined || MANIFESTS.some((name) => exists(parent + name))
}

/** For a file that no commit holds a version of. */
export function isByProduct(path: BytePath, content: Buffer): boolean {
  const name = basename(path)
  return BY_PRODUCT_NAME.test(name) || SIDE_FILE.test(name) || COMPILED_PROGRAM.test(content.toString('hex', 0, 4))
}

export const saysItIsGenerated = (content: Buffer): boolean =>
  GENERATED_HEADER.test(content.toString('latin1', 0, HEADER_BYTES))
