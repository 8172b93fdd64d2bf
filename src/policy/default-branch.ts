import { listRefs, type Ref } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import { readInstallation } from '../state/installation.js'

const ORIGIN = 'refs/remotes/origin/'
export const ORIGIN_HEAD = `${ORIGIN}HEAD`

export interface DefaultBranch {
  name: string
  /** Full ref names, whether or not they exist yet. */
  localRef: string
  upstreamRef: string
  local: Ref | undefined
  upstream: Ref | undefined
  /** Names that would be chosen instead, had they a branch. */
  passedOver: string[]
}

export const refsNamed = (name: string): string[] => [`refs/heads/${name}`, `${ORIGIN}${name}`]

/** The first that exists of: origin's HEAD, the one seen at install, main, master. */
export function findDefaultBranch(repository: Repository): DefaultBranch {
  const usual = [...new Set([readInstallation(repository)?.defaultBranch ?? 'main', 'main', 'master'])]
  const asked = new Set([ORIGIN_HEAD, ...usual.flatMap(refsNamed)])
  const refs = listRefs(repository, [...asked])
  const find = (name: string): Ref | undefined => {
    if (!asked.has(name)) refs.push(...listRefs(repository, [name]))
    asked.add(name)
    return refs.find((ref) => ref.name === name)
  }
  const originHead = find(ORIGIN_HEAD)?.target
  const candidates = originHead?.startsWith(ORIGIN) ? [originHead.slice(ORIGIN.length)] : usual
  const name = candidates.find((candidate) => refsNamed(candidate).some(find)) ?? candidates[0] ?? 'main'
  const localRef = `refs/heads/${name}`
  const local = find(localRef)
  const tracked = local?.upstream.startsWith('refs/remotes/') && local.upstream.endsWith(`/${name}`)
  const onOrigin = `${ORIGIN}${name}`
  const untracked = local || find(onOrigin) ? onOrigin : onSoleRemote(repository, name)
  const upstreamRef = local && tracked ? local.upstream : untracked
  const upstream = find(upstreamRef)
  const others = local || upstream ? candidates.slice(0, candidates.indexOf(name)) : candidates.slice(1)
  return { name, localRef, upstreamRef, local, upstream, passedOver: others }
}

/** Where a clone whose one remote is not called origin keeps the branch. */
function onSoleRemote(repository: Repository, name: string): string {
  const [sole = 'origin', ...others] = splitLines(git(repository, ['remote']))
  return `refs/remotes/${others.length === 0 ? sole : 'origin'}/${name}`
}
