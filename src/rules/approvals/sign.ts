import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../errors.js'
import type { Change } from '../../git/changes.js'
import { configFlag, gitUser } from '../../git/config.js'
import { mergeBase, resolveCommit } from '../../git/refs.js'
import type { Repository } from '../../git/repository.js'
import { type GitPlace, git, runGit, splitLines, tryGit } from '../../git/run.js'
import { withScratchFolder } from '../../git/scratch-folder.js'
import { worktreeOn } from '../../git/worktrees.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { redact } from '../../text/redact.js'
import { listSome } from '../../text/words.js'
import type { NamedBranch, Range } from './range.js'
import { approvalFilesIn, isSpent } from './signed.js'
import { fileContent, pathOf, readSignedApproval, type Statement, signedText } from './signed-file.js'
import { approverWith, type SigningKey, sign, signerOf } from './ssh.js'

export interface NewApproval {
  statement: Statement
  /** Adds its file. */
  added: Change
  /** The files of spent approvals, which go as it comes. */
  dropped: string[]
  fingerprint: string
  /** Undefined if the policy in force does not list the key. */
  approver: string | undefined
}

/** Signs, and writes nothing but a blob. */
export function signApproval(
  repository: Repository,
  { policy, defaultBranch }: PolicyInForce,
  { key, reason, changes, range }: { key: SigningKey; reason: string; changes: Change[]; range: Range },
): NewApproval {
  // A commit of the default branch outlives every rebase and squash.
  const mainLine = defaultBranch.upstream ?? defaultBranch.local
  const onto = (mainLine && mergeBase(repository, mainLine.id, range.base)) ?? range.base
  const [root = onto] = splitLines(git(repository, ['rev-list', '--first-parent', '--max-parents=0', onto, '--']))
  const at = new Date().toISOString()
  const statement: Statement = { version: 1, at, by: gitUser(repository), onto, root, reason: redact(reason), changes }
  const signature = sign(repository, key, signedText(statement))
  const signer = signerOf(repository, signedText(statement), signature)
  if ('problem' in signer) throw new UserError('Nothing was approved, as ssh-keygen does not accept the new signature.')
  const blob = git(repository, ['hash-object', '-w', '--stdin'], { input: fileContent(statement, signature) })
  const dropped = (policy.approvers.length > 0 ? approvalFilesIn(repository, onto) : []).flatMap(([path, id]) => {
    const earlier = readSignedApproval(repository, id)
    return earlier && isSpent(repository, earlier, [onto]) ? path : []
  })
  const added = { path: pathOf(statement), from: null, to: `100644:${blob}` }
  return { statement, added, dropped, ...signer, approver: approverWith(policy, signer.fingerprint) }
}

function updateIndex(place: GitPlace, { added, dropped }: NewApproval): void {
  git(place, [
    'update-index',
    '--add',
    '--cacheinfo',
    `${added.to?.replace(':', ',')},${added.path}`,
    '--force-remove',
    '--',
    ...dropped,
  ])
}

export function stageApproval(repository: Repository, approval: NewApproval): void {
  updateIndex(repository, approval)
  git(repository, ['checkout-index', '--force', '--index', '--', approval.added.path])
  for (const path of approval.dropped) rmSync(join(repository.cwd, path), { force: true })
}

/** Adds one commit on top of the approved tip. Wherever the branch is checked out, the edits there stay. */
export function commitApproval(
  repository: Repository,
  approval: NewApproval,
  { name, tracks }: NamedBranch,
  tip: string,
): string {
  const tree = withScratchFolder(repository, (folder) => {
    const place = { cwd: repository.cwd, env: { GIT_INDEX_FILE: join(folder, 'index') } }
    git(place, ['read-tree', tip])
    updateIndex(place, approval)
    return git(place, ['write-tree'])
  })
  const { changes, reason } = approval.statement
  const message = `Approve the change to ${listSome([...new Set(changes.map(({ path }) => path))])}\n\n${reason}\n`
  const signs = configFlag(repository, 'commit.gpgsign') ? ['-S'] : []
  const commit = git(repository, ['commit-tree', ...signs, '-p', tip, tree], { input: message })

  const ref = `refs/heads/${name}`
  if (tracks && !resolveCommit(repository, ref)) git(repository, ['branch', '--track', '--', name, tracks])
  const worktree = worktreeOn(repository, name)
  if (worktree && !tryGit(worktree, ['symbolic-ref', '-q', 'HEAD']))
    throw new UserError(`${name} is being rebased. Finish that, then approve it again.`)
  // Each of these only moves forward, so a commit that was made meanwhile is never dropped.
  const { status, stderr } = worktree
    ? runGit(worktree, ['merge', '-q', '--ff-only', '--no-autostash', '--no-verify-signatures', commit])
    : runGit(repository, [
        'update-ref',
        '-m',
        'approve',
        ref,
        commit,
        tracks ? (mergeBase(repository, ref, tip) ?? tip) : tip,
      ])
  if (status !== 0)
    throw new UserError(`The approval holds in this clone, but could not be added to ${name}.\n${stderr.trim()}`)
  return commit
}
