import { asLines, linesOf, UNKNOWN } from '../../shell/values.js'

// What `git diff` prints of uncommitted work is unknown text to every reader, but it tells which files it covers.
const HEADER = `${UNKNOWN}diff `

export function workPatchOf(files: readonly string[]): string {
  return asLines([...files.map((file) => HEADER + file), UNKNOWN])
}

export function filesInWorkPatch(text: string): string[] {
  return linesOf(text).flatMap((line) => (line.startsWith(HEADER) ? [line.slice(HEADER.length)] : []))
}
