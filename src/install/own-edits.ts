import { statSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import { realPathOf } from '../fs/files.js'
import type { Change, Content } from '../git/changes.js'
import { configValue, ignoresCase } from '../git/config.js'
import { resolveCommit } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines, tryGit } from '../git/run.js'
import type { PolicyInForce } from '../policy/in-force.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { Policy } from '../policy/schema.js'
import { POLICY_PATH } from '../policy/schema.js'
import { readApprovals, recordApproval } from '../rules/approvals/local.js'
import { shellQuote } from '../text/shell-quote.js'

// What install writes is mostly a forbidden target, and the commit that it asks for must pass. So it approves its own
// edit of a file, but only of one that held nothing else uncommitted.

const VIA = 'install'

/** From the work tree's root, with links followed. Those that lead outside are left out. */
export function realFiles({ cwd }: Repository, files: readonly string[]): string[] {
  return files
    .map((file) => relative(realPathOf(cwd), realPathOf(join(cwd, file))).replaceAll(sep, '/'))
    .filter((path) => !path.startsWith('../'))
}

/** Call it before the files are written, and what it returns afterwards. */
export function watchOwnEdits(repository: Repository, paths: readonly string[]): () => void {
  const clean = paths.map((path) => pendingChange(repository, path)).filter((change) => isOurs(repository, change))
  return () => {
    const changes = clean
      .filter(({ path, to }) => pendingChange(repository, path).to !== to && !isIgnored(repository, path))
      .map(({ path }) => pendingChange(repository, path, ['-w']))
    const onto = resolveCommit(repository, 'HEAD') ?? null
    if (changes.length > 0) recordApproval(repository, { via: VIA, reason: 'written by install', onto, changes })
  }
}

/** Those of these files that wait for a commit, and those among them that need a person's approval first. */
function uncommittedFiles(
  repository: Repository,
  policy: Policy,
  paths: readonly string[],
): { paths: string[]; unapproved: string[] } {
  const pending = paths
    .map((path) => pendingChange(repository, path))
    .filter(({ path, from, to }) => to !== null && to !== from && !isIgnored(repository, path))
  const isForbidden = workTreeTargetMatcher(repository, policy, ignoresCase(repository))
  const needsApproval = (change: Change): boolean =>
    change.path !== POLICY_PATH && isForbidden(change.path) && !isOurs(repository, change)
  return {
    paths: pending.map(({ path }) => path),
    unapproved: resolveCommit(repository, 'HEAD') ? pending.filter(needsApproval).map(({ path }) => path) : [],
  }
}

const isIgnored = (repository: Repository, path: string): boolean =>
  tryGit(repository, ['check-ignore', '-q', '--', path]) !== undefined

function isOurs(repository: Repository, { path, from, to }: Change): boolean {
  const isSame = (change: Change): boolean => change.path === path && change.from === from && change.to === to
  return from === to || readApprovals(repository).some(({ via, changes }) => via === VIA && changes.some(isSame))
}

/** From HEAD to what `git add` would stage. */
function pendingChange(repository: Repository, path: string, hashOptions: string[] = []): Change {
  const [entry] = splitLines(tryGit(repository, ['--literal-pathspecs', 'ls-tree', 'HEAD', '--', path]))
  const [committedMode, , id] = entry?.split(/\s/) ?? []
  const from: Content = id ? `${committedMode}:${id}` : null
  const stats = statSync(join(repository.cwd, path), { throwIfNoEntry: false })
  if (!stats?.isFile()) return { path, from, to: null }
  const modesCount = configValue(repository, 'core.filemode') !== 'false'
  const mode = modesCount ? (stats.mode & 0o100 ? '100755' : '100644') : (committedMode ?? '100644')
  return { path, from, to: `${mode}:${git(repository, ['hash-object', ...hashOptions, '--', path])}` }
}

/** The command that commits what install wrote, and nothing else. Undefined when nothing waits. */
export function commitAdvice(
  repository: Repository,
  { policy, committed }: PolicyInForce,
  wiring: readonly string[],
): [label: string, command: string] | undefined {
  const { paths, unapproved } = uncommittedFiles(repository, policy, [...(committed ? [] : [POLICY_PATH]), ...wiring])
  if (paths.length === 0) return undefined
  const top = relative(process.cwd(), repository.cwd).replaceAll(sep, '/')
  const files = paths.map((path) => shellQuote(posix.join(top, path))).join(' ')
  const hasPolicy = paths.includes(POLICY_PATH)
  const message = hasPolicy ? 'Add the safety-hooks policy' : 'Wire the safety-hooks guard'
  const approve = unapproved.length > 0 ? ` && git safety-hooks approve --staged --reason "${message}"` : ''
  const staged = splitLines(git(repository, ['diff', '--cached', '--name-only', '-z']), '\0')
  const only = staged.every((path) => paths.includes(path)) ? '' : ` ${files}`
  const label = hasPolicy ? 'Read the policy and commit it' : 'Read the wiring and commit it'
  return [label, `git add ${files}${approve} && git commit -m "${message}"${only}`]
}
