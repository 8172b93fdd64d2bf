import { countLines } from '../../text/words.js'

/** What a file tool is about to do to one absolute path. */
export type FileChange =
  /** `content` is undefined where the tool does not show it. */
  | { action: 'write'; path: string; content: string | undefined }
  | { action: 'edit'; path: string; removed: string; added: string }
  | { action: 'remove'; path: string }

export function linesWrittenBy(change: FileChange): number {
  if (change.action === 'remove') return 0
  return countLines(change.action === 'write' ? (change.content ?? '') : change.added)
}
