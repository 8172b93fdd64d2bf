import * as v from 'valibot'
import { attempt } from '../errors.js'
import type { BlobInfo } from '../git/objects.js'
import { mergeBase, type Ref } from '../git/refs.js'
import type { Repository } from '../git/repository.js'
import { hasRuntime } from '../state/installation.js'
import { openStore, readDocument, writeDocument } from '../state/store.js'
import { APPROVALS_FILE, approvalsLead } from './approved-versions.js'
import {
  type CommittedPolicy,
  invalidPolicyWarning,
  lastValidPolicy,
  parsePolicyBlob,
  policyBlobsAt,
  usablePart,
} from './committed.js'
import { type DefaultBranch, findDefaultBranch, ORIGIN_HEAD, refsNamed } from './default-branch.js'
import type { ParsedPolicy, ReadPolicy } from './parse.js'
import { defaultPolicy, type Policy } from './schema.js'
import { keyName, unknownKeysWarning, withoutUnknownKeys } from './unknown-keys.js'

export interface PolicyInForce extends CommittedPolicy {
  /** The object ids behind the choice. `chosen` is undefined for the defaults and for an older version. */
  blobs: { chosen: string | undefined; upstream: string | undefined; local: string | undefined }
  defaultBranch: DefaultBranch
}

const shortName = (ref: Ref): string => ref.name.replace(/^refs\/(heads|remotes)\//, '')

/** Never reads the work tree or the index: otherwise one commit could loosen the rules and break them. */
export async function loadPolicy(repository: Repository): Promise<PolicyInForce> {
  const defaultBranch = findDefaultBranch(repository)
  const { upstream, local } = defaultBranch
  const [upstreamBlob, localBlob] = policyBlobsAt(repository, [upstream?.id ?? 'refs/none', local?.id ?? 'refs/none'])
  const remembered = recallPolicy(repository)
  const warnings: string[] = []
  const inForce = (policy: Policy, source: string, chosen?: string, committed = true): PolicyInForce => {
    const blobs = { chosen, upstream: upstreamBlob?.id, local: localBlob?.id }
    return { policy, source, committed, warnings, blobs, defaultBranch }
  }
  const parse = async (blob: BlobInfo): Promise<ParsedPolicy> =>
    remembered?.blob === blob.id ? remembered : parsePolicyBlob(repository, blob)

  const localHolds =
    localBlob &&
    localBlob.id !== upstreamBlob?.id &&
    localVersionHolds(repository, defaultBranch, upstreamBlob, localBlob)
  const versions = [
    ...(local && localBlob && localHolds ? [{ ref: local, blob: localBlob }] : []),
    ...(upstream && upstreamBlob ? [{ ref: upstream, blob: upstreamBlob }] : []),
  ]
  for (const { ref, blob } of versions) {
    const parsed = await parse(blob)
    const usable = usablePart(parsed)
    if (usable) {
      // A read-only or full disk changes no decision.
      if (!(remembered?.committed && remembered.blob === blob.id) && hasRuntime(repository))
        attempt(() => rememberPolicy(repository, { blob: blob.id, committed: true, data: usable.data }))
      warnings.push(...unknownKeysWarning(shortName(ref), usable.unknownKeys))
      return { ...inForce(usable.policy, shortName(ref), blob.id), unknownKeys: usable.unknownKeys }
    }
    warnings.push(invalidPolicyWarning(shortName(ref), parsed))
  }
  const invalid = versions.at(-1)?.ref
  const older = invalid && (await lastValidPolicy(repository, invalid.id))
  if (invalid && older) return inForce(older.policy, `${shortName(invalid)} as of ${older.commit.slice(0, 7)}`)
  if (!remembered) return inForce(defaultPolicy(defaultBranch.name), 'the built-in defaults', undefined, false)
  const source = remembered.committed ? 'the last valid policy' : 'the copy taken at install'
  return inForce(remembered.policy, source, remembered.blob, remembered.committed)
}

/** Every file in the git folder that this choice of policy rests on. */
export function filesBehind({ defaultBranch: { localRef, upstreamRef, passedOver } }: PolicyInForce): string[] {
  const refs = [ORIGIN_HEAD, localRef, upstreamRef, ...passedOver.flatMap(refsNamed)]
  const state = [APPROVALS_FILE, 'installation.json', 'policy.json', 'runtime/cli.cjs'].map(
    (name) => `safety-hooks/${name}`,
  )
  return ['config', 'packed-refs', 'reftable/tables.list', ...refs, ...state]
}

function localVersionHolds(
  repository: Repository,
  { local, upstream }: DefaultBranch,
  upstreamBlob: BlobInfo | undefined,
  localBlob: BlobInfo,
): boolean {
  if (!local || !upstream) return true
  if (upstreamBlob && !approvalsLead(repository, upstreamBlob.id, localBlob.id)) return false
  // A local branch that is merely behind has no change of its own.
  const base = mergeBase(repository, local.id, upstream.id)
  return !base || policyBlobsAt(repository, [base])[0]?.id !== localBlob.id
}

const FILE = 'policy.json'
const rememberedSchema = v.object({ blob: v.string(), committed: v.boolean(), data: v.unknown() })

/** The last valid policy: the copy taken at install until one is committed. It also saves parsing YAML again. */
export type RememberedPolicy = v.InferOutput<typeof rememberedSchema>

export function recallPolicy(repository: Repository): (RememberedPolicy & ReadPolicy) | undefined {
  const remembered = readDocument(openStore(repository), FILE, rememberedSchema)
  const known = remembered && withoutUnknownKeys(remembered.data)
  return known && { ...remembered, policy: known.policy, unknownKeys: known.unknownKeys.map(keyName) }
}

export function rememberPolicy(repository: Repository, remembered: RememberedPolicy): void {
  writeDocument(openStore(repository), FILE, remembered)
}
