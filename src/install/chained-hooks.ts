import { appendFileSync, cpSync, lstatSync, mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { namesIn, writeAtomically } from '../fs/files.js'
import { isOurScript } from '../git/hook-scripts.js'
import { isPresent, removeIfEmpty, textOf } from './file-steps.js'
import { appendedTo } from './scripts.js'

// A hook that was there before ours moves to a folder beside it. It keeps its name and its depth, and finds links to
// its old neighbours there, so whatever it works out from $0 or from a relative link still holds.

/** Where lefthook and Python pre-commit put a hook that is in their way. */
export const SET_ASIDE_SUFFIXES = ['.old', '.legacy']
const WRITTEN_BY_A_MANAGER = /call_lefthook|hook-impl/

export const chainedFolderOf = (folder: string): string => `${folder}.chained`

/** Copies another tool's hook to where ours will call it. The caller then overwrites the original. */
export function adoptHook(folder: string, name: string): void {
  const chained = join(chainedFolderOf(folder), name)
  const earlier = textOf(chained)
  mkdirSync(chainedFolderOf(folder), { recursive: true })
  if (isPresent(chained) && earlier !== textOf(join(folder, name))) {
    // The earlier hook goes wherever the newcomer would have put it, had it met that one and not ours.
    const suffix = SET_ASIDE_SUFFIXES.find((suffix) => isOurScript(textOf(join(folder, name + suffix))))
    const fits = suffix && !WRITTEN_BY_A_MANAGER.test(earlier) && !isPresent(chained + suffix)
    renameSync(chained, fits ? chained + suffix : unusedName(chained))
  }
  const draft = `${chained}.tmp`
  rmSync(draft, { force: true })
  const original = join(folder, name)
  if (lstatSync(original).isSymbolicLink()) symlinkSync(readlinkSync(original), draft)
  else cpSync(original, draft, { preserveTimestamps: true })
  renameSync(draft, chained)
  for (const suffix of SET_ASIDE_SUFFIXES) {
    const companion = join(folder, name + suffix)
    if (isPresent(companion) && !isOurScript(textOf(companion))) renameSync(companion, unusedName(chained + suffix))
  }
}

/** Lines that another installer appended to our script would be lost with it. */
export function adoptAppendedLines(folder: string, name: string): void {
  const lines = appendedTo(textOf(join(folder, name)))
  const chained = join(chainedFolderOf(folder), name)
  if (lines === '' || textOf(chained).includes(lines)) return
  if (isPresent(chained)) appendFileSync(chained, `\n${lines}\n`)
  else writeAtomically(chained, `#!/bin/sh\n${lines}\n`, 0o755)
}

export function missingNeighbourLinks(folder: string, hookNames: readonly string[]): string[] {
  // Making a link needs special rights there.
  if (process.platform === 'win32') return []
  const belongsToHook = (entry: string): boolean =>
    hookNames.some((name) => ['', ...SET_ASIDE_SUFFIXES].some((suffix) => entry === name + suffix))
  // A dispatcher's NAME.d folder is often made later.
  return [...new Set([...namesIn(folder), ...hookNames.map((name) => `${name}.d`)])].filter(
    (entry) =>
      !/\.(sample|tmp)$/.test(entry) && !belongsToHook(entry) && !isPresent(join(chainedFolderOf(folder), entry)),
  )
}

export function linkNeighbours(folder: string, hookNames: readonly string[]): void {
  mkdirSync(chainedFolderOf(folder), { recursive: true })
  for (const entry of missingNeighbourLinks(folder, hookNames)) {
    symlinkSync(neighbourTarget(folder, entry), join(chainedFolderOf(folder), entry))
  }
}

/** Puts every adopted file back, over our script of that name and over nothing else. */
export function returnHooks(folder: string): void {
  const chainedFolder = chainedFolderOf(folder)
  for (const entry of namesIn(chainedFolder)) {
    const chained = join(chainedFolder, entry)
    const home = join(folder, entry)
    const isNeighbourLink =
      lstatSync(chained).isSymbolicLink() && readlinkSync(chained) === neighbourTarget(folder, entry)
    if (isNeighbourLink || entry.endsWith('.tmp')) rmSync(chained)
    else renameSync(chained, isOurScript(textOf(home)) || textOf(home) === textOf(chained) ? home : unusedName(home))
  }
  removeIfEmpty(chainedFolder)
}

const neighbourTarget = (folder: string, entry: string): string => `../${basename(folder)}/${entry}`

function unusedName(path: string): string {
  let name = path
  for (let number = 1; isPresent(name); number++) name = `${path}.replaced-${number}`
  return name
}
