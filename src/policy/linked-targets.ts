import { posix } from 'node:path'
import { followLink, type Links, linksIn } from '../git/links.js'
import type { Repository } from '../git/repository.js'
import type { GitPlace } from '../git/run.js'
import { indexLinks } from '../state/index-links.js'
import { forbiddenTargetMatcher, gitignoreMatcher, type PathMatcher } from './forbidden-targets.js'
import { POLICY_FOLDER } from './paths.js'
import type { Policy } from './schema.js'

// Links to a folder above themselves give a path endless names.
const NAMES_TRIED = 64

/** The forbidden paths, and whatever one that is a link leads to in any of these commits. */
export function committedTargetMatcher(
  place: GitPlace,
  policy: Policy,
  ignoreCase: boolean,
  commits: readonly string[],
): PathMatcher {
  return targetMatcher(policy, ignoreCase, () => [...new Set(commits)].map((commit) => linksIn(place, commit)))
}

/** As `committedTargetMatcher`, by the links in the index. */
export function workTreeTargetMatcher(repository: Repository, policy: Policy, ignoreCase: boolean): PathMatcher {
  return targetMatcher(policy, ignoreCase, () => [indexLinks(repository)])
}

/** The named folders above the targets, as patterns: a link `.claude` decides what `.claude/skills/` holds. */
export function foldersAboveTargets(policy: Policy): string[] {
  const patterns = [`${POLICY_FOLDER}/`, ...policy.forbidden_targets].filter((pattern) => !/^[!#]/.test(pattern))
  const folders = patterns.flatMap((pattern) => {
    const names = pattern.split('/').filter(Boolean).slice(0, -1)
    return names.flatMap((name, depth) => (/[*?[\\]/.test(name) ? [] : `/${names.slice(0, depth + 1).join('/')}`))
  })
  return [...new Set(folders)]
}

function targetMatcher(policy: Policy, ignoreCase: boolean, readLinks: () => Links[]): PathMatcher {
  const isListed = forbiddenTargetMatcher(policy, ignoreCase)
  const fold = (path: string): string => (ignoreCase ? path.toLowerCase() : path)
  const folders = foldersAboveTargets(policy)
  const folderNames = new Set(folders.map((folder) => fold(posix.basename(folder))))
  const isInFolder = gitignoreMatcher(folders, ignoreCase)
  const leadsToTarget: PathMatcher = (link) =>
    isListed(link) || isListed(`${link}/`) || (folderNames.has(posix.basename(link)) && isInFolder(link))
  let linked: PathMatcher[] | undefined
  return (path) => {
    if (isListed(path)) return true
    linked ??= readLinks()
      .filter((links) => links.size > 0)
      .map((links) => new Map([...links].map(([link, text]) => [fold(link), fold(text)])))
      .map((links) => behindLinks(links, isListed, leadsToTarget))
    return linked.some((matches) => matches(fold(path)))
  }
}

/** Matches a path that has a listed name through these links, and each link that such a name passes. */
function behindLinks(links: Links, isListed: PathMatcher, leadsToTarget: PathMatcher): PathMatcher {
  const followed = new Set<string>()
  const passed = new Set<string>()
  // Newest first, since a link inside a linked folder is found after the link to that folder.
  const aliases: { link: string; end: string }[] = []
  const namesOf = (path: string): string[] => {
    const names = [path]
    for (const { link, end } of aliases) {
      for (const name of names.slice(0, NAMES_TRIED)) {
        if (end === '.') names.push(`${link}/${name}`)
        else if (`${name}/`.startsWith(`${end}/`)) names.push(link + name.slice(end.length))
      }
    }
    return names
  }
  for (let before = -1; followed.size > before; ) {
    before = followed.size
    for (const link of links.keys()) {
      if (followed.has(link) || !namesOf(link).some(leadsToTarget)) continue
      const { end, through } = followLink(links, link)
      followed.add(link)
      for (const step of through) passed.add(step)
      if (end !== undefined) aliases.unshift({ link, end })
    }
  }
  return (path) => passed.has(path) || namesOf(path).slice(1).some(isListed)
}
