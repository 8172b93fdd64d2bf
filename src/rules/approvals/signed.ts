import { type Change, diffCommits, objectIdOf } from '../../git/changes.js'
import { commitsTouching } from '../../git/history.js'
import { listTree } from '../../git/objects.js'
import { isAncestor, mergeBase } from '../../git/refs.js'
import type { GitPlace } from '../../git/run.js'
import { APPROVALS_FOLDER, isApprovalFile } from '../../policy/paths.js'
import type { Update } from '../update.js'
import { replayedChanges } from './replayed.js'
import { pathOf, readSignedApproval, type SignedApproval, signedText } from './signed-file.js'
import { approverWith, signerOf } from './ssh.js'

const FILES_READ = 500

/** Whose approval it is, or why it counts for nothing. `unlisted` is the fingerprint of a key that is no approver's. */
export type Standing = { approver: string } | { problem: string; unlisted?: string }

export interface ApprovalFile {
  path: string
  /** Whether the update brings it. The others are there from earlier changes. */
  isNew: boolean
  /** Undefined where it cannot be read. */
  approval: SignedApproval | undefined
  standing(): Standing
}

const found = new WeakMap<Update, ApprovalFile[]>()

/** The signed approvals that come with an update. Each is checked once, when it is first asked about. */
export function approvalFilesOf(update: Update): ApprovalFile[] {
  const files = found.get(update) ?? findApprovalFiles(update)
  found.set(update, files)
  return files
}

/** The changes to these paths that an approver has signed. */
export function signedChanges(update: Update, paths: ReadonlySet<string>): Change[] {
  if (update.policy.approvers.length === 0) return []
  const signed = approvalFilesOf(update).flatMap(({ approval, standing }) => {
    const changes = approval?.changes.filter(({ path }) => paths.has(path)) ?? []
    return changes.length > 0 && 'approver' in standing() ? changes : []
  })
  return [...signed, ...replayedChanges(update, signed)]
}

/** Each approval file in a commit, with its blob. */
export function approvalFilesIn(place: GitPlace, commit: string): [path: string, blob: string][] {
  return listTree(place, commit, `${APPROVALS_FOLDER}/`).flatMap(({ id, path }) =>
    isApprovalFile(path) ? [[path, id]] : [],
  )
}

/** It has been on the branch, and its paths have changed there. Reverting both does not bring it back. */
export function isSpent(place: GitPlace, approval: SignedApproval, branchTips: readonly string[]): boolean {
  const hasTouched = (paths: string[]): boolean =>
    commitsTouching(place, { from: branchTips, notFrom: [approval.onto] }, paths, 1, { merges: true }).length > 0
  return hasTouched([pathOf(approval)]) && hasTouched(approval.changes.map(({ path }) => path))
}

function findApprovalFiles(update: Update): ApprovalFile[] {
  const { repository, from, to, mergesInto } = update
  const tips = update.signedIn?.() ?? [to]
  if (tips.length === 0) return []
  const kept = mergeBase(repository, from, to)
  const before = new Map(kept ? approvalFilesIn(repository, kept) : [])
  const present = tips.toReversed().flatMap((tip) => approvalFilesIn(repository, tip))
  // A later `approve` drops spent files, and a branch that lags behind still needs them.
  const mayHaveDropped = present.some(([path]) => !before.has(path))
  const blobs = new Map([...(mayHaveDropped ? addedOnTheWay(update) : []), ...present])
  const settled = [kept ?? [], mergesInto ?? []].flat()
  return [...blobs].slice(-FILES_READ).map(([path, blob]) => {
    const approval = readSignedApproval(repository, blob)
    let standing: Standing | undefined
    return {
      path,
      isNew: before.get(path) !== blob,
      approval,
      standing: () => (standing ??= standingOf(update, path, approval, settled)),
    }
  })
}

function addedOnTheWay({ repository, from, to }: Update): [path: string, blob: string][] {
  const commits = commitsTouching(repository, { from: [to], notFrom: [from] }, [APPROVALS_FOLDER], FILES_READ, {
    merges: true,
  })
  return diffCommits(repository, commits.toReversed(), isApprovalFile).flatMap(({ path, to }) =>
    to ? [[path, objectIdOf(to)]] : [],
  )
}

function standingOf(
  { repository, policy, from }: Update,
  path: string,
  approval: SignedApproval | undefined,
  settled: readonly string[],
): Standing {
  if (!approval) return { problem: 'it was altered, or is no approval that this release can read.' }
  if (pathOf(approval) !== path) return { problem: 'it was altered or renamed after it was signed.' }
  const signer = signerOf(repository, signedText(approval), approval.signature)
  if ('problem' in signer) return signer
  const approver = approverWith(policy, signer.fingerprint)
  const unlisted = signer.fingerprint
  if (!approver) return { problem: `its key, ${unlisted}, is not listed in the policy's approvers.`, unlisted }
  if (isSpent(repository, approval, settled)) return { problem: 'it has been used once already.' }
  // A release branch may have left the default one before `onto`.
  const isOurs = [approval.onto, approval.root].some((commit) =>
    [from, ...settled].some((tip) => isAncestor(repository, commit, tip)),
  )
  return isOurs
    ? { approver }
    : { problem: 'it was signed in another repository, or this clone is too shallow to tell.' }
}
