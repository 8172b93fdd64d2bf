import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { attempt } from '../errors.js'
import { realPathOf } from '../fs/files.js'
import { type GitPlace, git, splitLines } from './run.js'

export interface Remote {
  /** The remote's name, or the URL as typed. */
  name: string
  /** Fetch and push URLs, after git's rewriting, in the form of `canonicalUrl`. */
  urls: string[]
}

export function listRemotes(place: GitPlace): Remote[] {
  const urls = new Map<string, string[]>()
  for (const line of splitLines(git(place, ['remote', '-v']))) {
    const [, name, url] = line.match(/^(.*?)\t(.*) \((?:fetch|push)\)/) ?? []
    if (name && url) urls.set(name, [...(urls.get(name) ?? []), canonicalUrl(url, place.cwd)])
  }
  return [...urls].map(([name, all]) => ({ name, urls: [...new Set(all)] }))
}

const WITH_SCHEME = /^[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?([^/]*?)(?::\d*)?(\/.*)?$/i
const SCP_LIKE = /^(?:[^/]*@)?([^/:]{2,}):(.*)$/
const withoutSuffix = (path: string): string => path.replace(/\/+$/, '').replace(/\/?\.git$/, '')

/** One spelling for every way to write a repository's address: `host/owner/name`, or a real absolute path. */
export function canonicalUrl(url: string, cwd: string): string {
  const isFile = url.startsWith('file://')
  const [, host, path = ''] = (isFile ? undefined : (url.match(WITH_SCHEME) ?? url.match(SCP_LIKE))) ?? []
  if (host !== undefined) return withoutSuffix(`${host}/${path.replace(/^\/+/, '')}`).toLowerCase()
  const escaped = url.replace(/^file:\/\/[^/]*/, '')
  const local = isFile ? (attempt(() => decodeURIComponent(escaped)) ?? escaped) : url.replace(/^~(?=\/)/, homedir())
  return withoutSuffix(realPathOf(resolve(cwd, local)))
}
