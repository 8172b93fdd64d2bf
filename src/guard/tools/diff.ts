import { contentsOf } from '../loss/file-contents.js'
import { fileWrittenAt } from '../places.js'
import type { FileChange } from './file-change.js'

const LOOK_AHEAD = 200

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))

/** What a file tool would change, for the person who is asked about it: removed and added lines, with no context. */
export function diffOf(change: FileChange, name: string): string {
  if (change.action === 'remove') return `${name}: removed`
  if (change.action === 'edit') return [`${name}:`, ...changedLines(change.removed, change.added)].join('\n')
  if (change.content === undefined) return `${name}: replaced by content that the tool does not show`
  const before = contentsOf(fileWrittenAt(change.path))?.start.toString() ?? ''
  return [`${name}:`, ...changedLines(before, change.content)].join('\n')
}

/** Skips ahead to the nearest line that both sides have. Never wrong, though not always the shortest diff. */
function changedLines(before: string, after: string): string[] {
  const [old, now] = [linesOf(before), linesOf(after)]
  const changed: string[] = []
  for (let [left, right] = [0, 0]; left < old.length || right < now.length; ) {
    const removed = old.slice(left, left + LOOK_AHEAD).indexOf(now[right] as string)
    const added = now.slice(right, right + LOOK_AHEAD).indexOf(old[left] as string)
    if (removed === 0) [left, right] = [left + 1, right + 1]
    else if (left < old.length && (added === -1 || (removed !== -1 && removed <= added)))
      changed.push(`-${old[left++]}`)
    else changed.push(`+${now[right++]}`)
  }
  return changed
}
