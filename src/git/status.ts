/** With `--ignore-submodules=` after it. */
export const STATUS = `status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=normal
  --ignored=matching`.split(/\s+/)

export interface StatusLine {
  /** `1` changed, `u` unmerged, `?` untracked, `!` ignored, `#` a header. */
  kind: string
  /** For a change: its two letters, its submodule state, its modes and its ids. For a header: its name. */
  fields: string[]
  /** A whole folder ends in a slash. For a header, its value. */
  path: string
}

export function* statusLines(output: string): Generator<StatusLine> {
  for (const line of output.split('\0').slice(0, -1)) {
    const [kind = '', ...words] = line.split(' ')
    const fields = words.splice(0, { 1: 7, u: 9, '#': 1 }[kind] ?? 0)
    yield { kind, fields, path: words.join(' ') }
  }
}
