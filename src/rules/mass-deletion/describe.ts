import type { Deletion } from '../../git/losses.js'
import type { Policy } from '../../policy/schema.js'
import { listSome, plural } from '../../text/words.js'
import type { DeletionSize } from './deletions.js'
import { isMassDeletion, sizeOf } from './deletions.js'

const FOLDERS_SHOWN = 6
const DEEPEST_FOLDER = 4
const LOSSES_LISTED = 200

export const amountOf = ({ files, lines }: DeletionSize): string =>
  `${plural(files, 'file')} and ${plural(lines, 'line')}`

const largestFirst = (losses: readonly Deletion[]): Deletion[] =>
  losses.toSorted((one, other) => other.lines - one.lines)

/** The deleted files, and only as many of the shortened ones as it takes to pass the limit. */
export function culpritsOf(policy: Policy, losses: readonly Deletion[]): Deletion[] {
  const culprits = losses.filter(({ to }) => to === null)
  const size = sizeOf(culprits)
  for (const loss of largestFirst(losses.filter(({ to }) => to !== null))) {
    // A file that passes the limit alone is named in any case.
    if (isMassDeletion(policy, size) && !isMassDeletion(policy, sizeOf([loss]))) break
    culprits.push(loss)
    size.lines += loss.lines
  }
  return culprits
}

/** "Deleted in data/ (150 files): 1.txt, 10.txt, 100.txt and 147 more", a line for each folder. */
export function describeLosses(losses: readonly Deletion[]): string[] {
  const folders = byFolder(losses.flatMap(({ path, to }) => (to ? [] : path)))
  const shortened = losses.flatMap(({ path, to, lines }) => (to ? `${path} (by ${plural(lines, 'line')})` : []))
  return [
    ...folders.slice(0, FOLDERS_SHOWN).map(([folder, paths]) => {
      const names = listSome(paths.slice(0, 3).map((path) => path.slice(folder.length)))
      const more = paths.length > 3 ? ` and ${paths.length - 3} more` : ''
      return `Deleted${folder && ` in ${folder}`}: ${names}${more}.`
    }),
    ...(folders.length > FOLDERS_SHOWN
      ? [`Deleted in ${plural(folders.length - FOLDERS_SHOWN, 'other folder')}.`]
      : []),
    ...(shortened.length > 0 ? [`Shortened: ${listSome(shortened)}.`] : []),
  ]
}

/** As deep as leaves few enough folders to show. The fullest comes first. */
function byFolder(paths: readonly string[], depth = DEEPEST_FOLDER): [folder: string, paths: string[]][] {
  const leadingFolders = new RegExp(`^(?:[^/]*/){0,${depth}}`)
  const folders = new Map<string, string[]>()
  for (const path of paths) {
    const folder = path.match(leadingFolders)?.[0] ?? ''
    const known = folders.get(folder)
    if (known) known.push(path)
    else folders.set(folder, [path])
    if (folders.size > FOLDERS_SHOWN && depth > 1) return byFolder(paths, depth - 1)
  }
  return [...folders].sort(([, one], [, other]) => other.length - one.length)
}

/** For a person who is asked to approve it. */
export function listingOf(losses: readonly Deletion[]): string[] {
  return [
    `Deletes ${amountOf(sizeOf(losses))}:`,
    ...largestFirst(losses)
      .slice(0, LOSSES_LISTED)
      .map(({ path, to, lines }) => `  ${to ? 'shortened' : 'deleted  '} ${path} (${plural(lines, 'line')})`),
    ...(losses.length > LOSSES_LISTED ? [`  and ${losses.length - LOSSES_LISTED} smaller ones`] : []),
  ]
}
