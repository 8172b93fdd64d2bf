import { UserError } from '../errors.js'
import { diffTrees } from '../git/changes.js'
import { mergeBases } from '../git/history.js'
import { emptyTree, indexTree } from '../git/objects.js'
import { isAncestor, requireCommit, resolveCommit } from '../git/refs.js'
import { type Repository, requireWorkTree } from '../git/repository.js'
import { tryGit } from '../git/run.js'
import { REQUEST_LIMIT } from '../model/ask.js'
import type { PolicyInForce } from '../policy/in-force.js'
import type { Policy } from '../policy/schema.js'
import type { Finding } from '../scan/finding.js'
import { scanFiles } from '../scan/scan.js'
import { redactSecrets } from '../scan/secrets.js'
import { branchCommits, historyFindings } from './history.js'
import { type PatchedFile, readPatch, unreadFinding } from './patch.js'
import { policyFindings } from './policy-change.js'
import { findSteering } from './steering.js'
import { digestOf, type Subject } from './subject.js'

/** A branch comes before a tag of the same name. */
export function branchTip(repository: Repository, branch: string): string {
  return resolveCommit(repository, `refs/heads/${branch}`) ?? requireCommit(repository, branch)
}

/** What a branch would bring to the default branch. */
export function branchSubject(
  repository: Repository,
  { policy, defaultBranch: { local, upstream, name } }: PolicyInForce,
  branch: string,
  tip = branchTip(repository, branch),
): Promise<Subject> {
  const onto = (local ?? upstream)?.id
  if (!onto) throw new UserError(`There is no branch ${name} to compare ${branch} with.`)
  // A local branch that nobody updates must not make the team's commits count as the sandbox's own.
  const known = upstream && !isAncestor(repository, tip, upstream.id) ? [onto, upstream.id] : [onto]
  const [base, otherBase] = mergeBases(repository, tip, known)
  if (!base) throw new UserError(`${branch} shares no history with ${name}.`)
  // With several merge bases, no one of them shows all that the merge would change.
  const merged = otherBase && tryGit(repository, ['merge-tree', '--write-tree', onto, tip])
  const [from, to] = merged ? [onto, merged] : [base, tip]
  return subjectBetween(repository, policy, from, to, { kind: 'branch', name: branch, onto, tip }, known)
}

/** What a commit made now would change. */
export function stagedSubject(repository: Repository, { policy }: PolicyInForce): Promise<Subject> {
  const name = requireWorkTree(repository)
  const onto = resolveCommit(repository, 'HEAD') ?? null
  const identity = { kind: 'staged', name, onto, tip: null } as const
  return subjectBetween(repository, policy, onto ?? emptyTree(repository), indexTree(repository), identity)
}

async function subjectBetween(
  repository: Repository,
  policy: Policy,
  from: string,
  to: string,
  identity: Pick<Subject, 'kind' | 'name' | 'onto' | 'tip'>,
  known: readonly string[] = [],
): Promise<Subject> {
  const { tip, name } = identity
  const changes = diffTrees(repository, from, to)
  if (changes.length === 0) {
    throw new UserError(`There is nothing to review: ${tip ? `${name} brings no change` : 'nothing is staged'}.`)
  }
  const { files, unread } = readPatch(repository, from, to, changes)
  const scanned = await scanFiles(files)
  const commits = tip ? branchCommits(repository, tip, known) : []
  const findings = [
    ...scanned,
    ...(scanned.some(({ check }) => check === 'secret') ? [] : await findHiddenLines(files)),
    ...files.flatMap(findSteering),
    ...(await policyFindings(repository, policy, changes, files)),
    ...unread,
    ...(await historyFindings(repository, commits, files)),
  ]
  const messages = commits.map(({ message }) => message).reverse()
  const diff = files.map((file) => file.diff).join('')
  return { ...identity, digest: digestOf(changes), diff, messages, findings, changes }
}

/**
 * A secret that starts in an old line can reach into new ones. The checks, which read new lines alone, find nothing
 * there, and the model would approve what redaction kept from it.
 */
async function findHiddenLines(files: readonly PatchedFile[]): Promise<Finding[]> {
  const diff = files.map((file) => file.diff).join('')
  if (diff.length > REQUEST_LIMIT) return []
  const shown = (await redactSecrets(diff)).split('\n')
  const hidden = diff.split('\n').filter((line, index) => line.startsWith('+') && line !== shown[index])
  const texts = new Set(hidden.map((line) => line.slice(1).replace(/\r$/, '')))
  return files.flatMap(({ path, added }) => {
    const line = added.find(({ text }) => texts.has(text))?.number
    return line
      ? [{ ...unreadFinding(path, 'This stands inside a secret, so the model cannot be shown it.'), line }]
      : []
  })
}
