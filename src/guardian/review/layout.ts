import { posix } from 'node:path'
import type { Repository } from '../../git/repository.js'
import { splitLines, tryGit } from '../../git/run.js'
import { printable } from '../../text/printable.js'
import { listSome, plural } from '../../text/words.js'

const ENTRY_LIMIT = 60
const LANGUAGE_LIMIT = 3
const EXTENSIONS: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py',
  Go: 'go',
  Rust: 'rs',
  Java: 'java',
  Kotlin: 'kt kts',
  Scala: 'scala',
  C: 'c',
  'C++': 'cc cpp cxx hpp',
  'C#': 'cs',
  Swift: 'swift',
  Ruby: 'rb',
  PHP: 'php',
  Dart: 'dart',
  Elixir: 'ex exs',
  Haskell: 'hs',
  Lua: 'lua',
  R: 'r',
  Zig: 'zig',
  Vue: 'vue',
  Svelte: 'svelte',
  SQL: 'sql',
  Terraform: 'tf',
  Shell: 'sh bash',
}

/** What a planner needs to know of a repository, from file names alone. */
export function describeLayout(repository: Repository): string[] {
  const list = (...which: string[]): string[] => splitLines(tryGit(repository, ['ls-files', '-z', ...which]), '\0')
  const tracked = list('--cached')
  const paths = tracked.length > 0 ? tracked : list('--others', '--exclude-standard')
  const counts = new Map<string, number>()
  for (const path of paths) {
    const extension = posix.extname(path).slice(1).toLowerCase()
    counts.set(extension, (counts.get(extension) ?? 0) + 1)
  }
  const languages = Object.entries(EXTENSIONS)
    .map(([name, extensions]) => ({
      name,
      files: extensions.split(' ').reduce((sum, one) => sum + (counts.get(one) ?? 0), 0),
    }))
    .filter(({ files }) => files > 0)
    .sort((one, other) => other.files - one.files)
    .slice(0, LANGUAGE_LIMIT)
    .map(({ name, files }) => `${name} (${plural(files, 'file')})`)
  const entries = [...new Set(paths.map((path) => path.replace(/\/.*/s, '/')))]
  entries.sort((one, other) => Number(other.endsWith('/')) - Number(one.endsWith('/')))
  return [
    `Languages: ${languages.join(', ') || 'not known'}`,
    `Top level: ${printable(listSome(entries, ENTRY_LIMIT)) || 'empty'}`,
  ]
}
