import { dirname, relative, resolve } from 'node:path'
import * as v from 'valibot'
import { readIfPresent } from '../fs/files.js'
import { parseJson } from '../state/store.js'
import { pagesSchema } from './pages.js'
import { pathWithin } from './paths.js'
import type { SnapshotStore } from './store.js'
import { storeFilesIn } from './store.js'

// A step is one file of two lines: what was there before it, and, once it has ended, what it did.
// It lies in `open/` under its caller's key while it runs, and then in `steps/` under its id.

export const OPEN = 'open'
export const STEPS = 'steps'

const text = v.optional(v.string())
const texts = v.optional(v.array(v.string()), [])

const startSchema = v.object({
  id: v.string(),
  at: v.number(),
  /** A gap is the time between two steps. It is worked out when needed, and never stored. */
  kind: v.picklist(['agent', 'gate', 'manual', 'undo', 'restore', 'gap']),
  workTree: v.string(),
  command: v.string(),
  session: text,
  agent: text,
  /** An edit tool, which names the very text that it replaces. */
  isTargeted: v.optional(v.boolean()),
  /** For an undo or a restore: the step that it goes back to. */
  source: text,
  pages: pagesSchema,
})

const lossSchema = v.object({
  kind: v.picklist(['file', 'staged', 'branch', 'stash', 'unsaved']),
  name: v.string(),
  id: v.string(),
  /** The run's own work, a by-product, or content of which a copy remains. It gets no notice. */
  minor: v.optional(v.boolean()),
})

const endSchema = v.object({
  at: v.number(),
  pages: pagesSchema,
  /** `A`, `M` or `D`, and the path. */
  changed: texts,
  losses: v.optional(v.array(lossSchema), []),
  commits: v.optional(v.array(v.object({ id: v.string(), branch: v.string(), subject: v.string() })), []),
  branchesMade: texts,
  branchesDeleted: texts,
  pushes: texts,
  forbidden: v.optional(v.array(v.object({ path: v.string(), branch: v.string(), sandbox: v.boolean() })), []),
  /** For an undo or a restore: the ids of the content that it brought back. */
  returned: texts,
})

export type StepLoss = v.InferOutput<typeof lossSchema>
export type StepStart = v.InferOutput<typeof startSchema>
export type StepEnd = v.InferOutput<typeof endSchema>

export interface StepRecord extends StepStart {
  /** From the store's folder. */
  file: string
  end: StepEnd | undefined
}

/** A project may be moved, copied, or mounted elsewhere in a container, and its steps go with it. */
export function startLine({ repository: { commonDir } }: SnapshotStore, start: StepStart): string {
  const isInProject = pathWithin(dirname(commonDir), start.workTree) !== undefined
  return `${JSON.stringify({ ...start, workTree: isInProject ? relative(commonDir, start.workTree) : start.workTree })}\n`
}

export function readStep({ folder, repository }: SnapshotStore, file: string): StepRecord | undefined {
  const [first = '', ...rest] = readIfPresent(`${folder}/${file}`)?.toString().trimEnd().split('\n') ?? []
  const start = parseJson(first, startSchema)
  return (
    start && {
      ...start,
      workTree: resolve(repository.commonDir, start.workTree),
      file,
      end: parseJson(rest.at(-1) ?? '', endSchema),
    }
  )
}

/** Open ones first, so that a step which ends meanwhile is not missed. */
export function stepFiles(store: SnapshotStore): string[] {
  return [OPEN, STEPS].flatMap((folder) => storeFilesIn(store, folder))
}

/** Newest first. */
export function readSteps(store: SnapshotStore): StepRecord[] {
  const steps = stepFiles(store).flatMap((file) => readStep(store, file) ?? [])
  return [...new Map(steps.map((step) => [step.id, step])).values()].sort((one, other) => other.at - one.at)
}

/** Empty lists are left out, which keeps most records within one block. */
export function endLine(end: StepEnd): string {
  const isEmpty = ([name, value]: [string, unknown]): boolean =>
    name !== 'pages' && Array.isArray(value) && !value.length
  return JSON.stringify(Object.fromEntries(Object.entries(end).filter((field) => !isEmpty(field))))
}
