import { type GitPlace, splitLines, tryGit } from './run.js'

/** Every value of each key, in git's order. Section and variable names are in lower case. */
export type GitConfig = ReadonlyMap<string, readonly string[]>

export function readConfig(place: GitPlace): GitConfig {
  const config = new Map<string, string[]>()
  for (const entry of splitLines(tryGit(place, ['config', '-z', '--list']), '\0')) {
    const [key = '', ...value] = entry.split('\n')
    config.set(key, [...(config.get(key) ?? []), value.length > 0 ? value.join('\n') : 'true'])
  }
  return config
}

export function configValue(place: GitPlace, key: string): string | undefined {
  return readConfig(place).get(key)?.at(-1)
}

export function configFlag(place: GitPlace, key: string): boolean {
  return /^(true|yes|on|-?[1-9]\d*)$/i.test(configValue(place, key) ?? '')
}

/** Whether names that differ only in case are one file here, as on macOS and Windows. */
export function ignoresCase(place: GitPlace): boolean {
  return configFlag(place, 'core.ignorecase')
}

/** The person behind an override or an approval. */
export function gitUser(place: GitPlace): string {
  const identity = tryGit(place, ['var', 'GIT_COMMITTER_IDENT'])
  return identity?.replace(/ \d+ [+-]\d+$/, '') ?? 'unknown user'
}
