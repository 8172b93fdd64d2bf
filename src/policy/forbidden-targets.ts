import ignore from 'ignore'
import { isApprovalFile, POLICY_FOLDER, SENSOR_INVENTORY_PATH } from './paths.js'
import type { Policy } from './schema.js'

/** Takes a path from the work tree's root, with forward slashes. A trailing slash marks a folder. */
export type PathMatcher = (path: string) => boolean

const CACHED_PATHS = 5_000
// Git matches bytes, not characters.
const asBytes = (text: string): string => Buffer.from(text).toString('latin1')

/** Matches as .gitignore does. */
export function gitignoreMatcher(patterns: readonly string[], ignoreCase = false): PathMatcher {
  const compile = (): ignore.Ignore =>
    ignore({ ignorecase: ignoreCase, allowRelativePaths: true }).add(patterns.map(asBytes))
  // Compiling a policy's patterns takes milliseconds, and most paths lack a word of each.
  const wordsOfEach = patterns.map((pattern) =>
    /[[\\\n]/.test(pattern) ? [] : (pattern.toLowerCase().match(/\w+/g) ?? []),
  )
  let matcher: ignore.Ignore | undefined
  let seen = 0
  return (path) => {
    const folded = path.toLowerCase()
    if (!wordsOfEach.some((words) => words.every((word) => folded.includes(word)))) return false
    // The library remembers every path that it is asked about.
    if (!matcher || ++seen % CACHED_PATHS === 0) matcher = compile()
    return path !== '' && matcher.ignores(asBytes(path))
  }
}

/** The policy's own folder is always forbidden, but for the sensor inventory and signed approvals: writing those decides nothing. */
export function forbiddenTargetMatcher(policy: Policy, ignoreCase = false): PathMatcher {
  const isListed = gitignoreMatcher(policy.forbidden_targets, ignoreCase)
  return (path) => {
    if (path === SENSOR_INVENTORY_PATH || (policy.approvers.length > 0 && isApprovalFile(path))) return false
    return `${ignoreCase ? path.toLowerCase() : path}/`.startsWith(`${POLICY_FOLDER}/`) || isListed(path)
  }
}
