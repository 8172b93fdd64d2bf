import { type Pages, readPages } from './pages.js'
import { readRefs } from './refs.js'
import type { Snapshot } from './snapshot.js'
import type { StepRecord } from './steps.js'
import type { SnapshotStore } from './store.js'

const PAGE = 'page '
const REFS = 'refs '

/**
 * Counts who still needs each object. A node is an object's id, or `page ID` or `refs ID` for such an object with
 * all that it names. Thousands of steps share their pages, so each is read once.
 */
export class References {
  private readonly counts = new Map<string, number>()
  private readonly children = new Map<string, string[]>()

  constructor(private readonly store: SnapshotStore) {}

  has(id: string): boolean {
    return this.counts.has(id)
  }

  hold(nodes: readonly string[]): void {
    for (const node of nodes) {
      const count = this.counts.get(node) ?? 0
      this.counts.set(node, count + 1)
      if (count === 0) this.hold(this.childrenOf(node))
    }
  }

  /** Gives the objects that nobody needs any more. */
  release(nodes: readonly string[]): string[] {
    return nodes.flatMap((node) => {
      const count = (this.counts.get(node) ?? 0) - 1
      if (count > 0) this.counts.set(node, count)
      else this.counts.delete(node)
      return count !== 0 ? [] : node.includes(' ') ? this.release(this.childrenOf(node)) : [node]
    })
  }

  /** All that a step names. */
  everythingOf(step: StepRecord): string[] {
    return pagesOf(step).flatMap((page) => (typeof page === 'string' ? PAGE + page : this.namedIn([page])))
  }

  /** No more than undoing its losses takes. */
  essentialsOf(step: StepRecord): string[] {
    const pages = pagesOf(step).filter((page) => typeof page === 'string')
    const refs = this.everythingOf(step).flatMap((node) => [
      node,
      ...(node.startsWith(PAGE) ? this.childrenOf(node) : []),
    ])
    return [...pages, ...refs.filter((node) => node.startsWith(REFS)), ...(step.end?.losses ?? []).map(({ id }) => id)]
  }

  private childrenOf(node: string): string[] {
    if (!node.includes(' ')) return []
    const id = node.slice(node.indexOf(' ') + 1)
    const known = this.children.get(node) ?? [
      id,
      ...(node.startsWith(PAGE) ? this.namedIn([id]) : (readRefs(this.store, id)?.packs ?? [])),
    ]
    this.children.set(node, known)
    return known
  }

  private namedIn(pages: Pages): string[] {
    const snapshot = readablePages(this.store, pages)
    if (!snapshot) return []
    return [
      ...[...snapshot.repositories.values()].flatMap(({ refs, merge }) => [REFS + refs, ...Object.values(merge ?? {})]),
      ...[...snapshot.files.values()].flatMap(({ now }) => now?.id ?? []),
      ...[...snapshot.index.values()].flatMap(({ entries }) => entries.map(({ id }) => id)),
    ]
  }
}

export const pagesOf = ({ pages, end }: StepRecord): Pages => [...pages, ...(end?.pages ?? [])]

/** Undefined for damaged pages. A failure to read the disk is thrown, since nothing may be pruned on a guess. */
export function readablePages(store: SnapshotStore, pages: Pages): Snapshot | undefined {
  try {
    return readPages(store, '', pages)
  } catch (error) {
    if (error instanceof Error && 'errno' in error) throw error
    return undefined
  }
}
