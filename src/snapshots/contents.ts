import { readBlobs } from '../git/objects.js'
import { unlessGone } from './compare.js'
import { placeOf } from './git.js'
import { hasObject, readObject } from './objects.js'
import type { BytePath } from './paths.js'
import { repositoryOf, type Snapshot } from './snapshot.js'
import { MEGABYTE, type SnapshotStore } from './store.js'

export type ContentReader = (version: { id: string } | null | undefined) => Buffer | undefined

/** Reads these versions of these paths from the store, or else from git, which is asked once for all of them. */
export function contentReader(
  store: SnapshotStore,
  snapshot: Snapshot,
  wanted: [BytePath, ...({ id: string } | null | undefined)[]][],
): ContentReader {
  const missing = new Map<BytePath, Set<string>>()
  for (const [path, ...versions] of wanted) {
    const folder = repositoryOf(path, snapshot)
    for (const version of versions)
      if (version && !hasObject(store, version.id))
        missing.set(folder, (missing.get(folder) ?? new Set()).add(version.id))
  }
  const limit = store.policy.snapshots.file_megabytes * MEGABYTE
  const blobs = new Map(
    [...missing].flatMap(
      ([folder, ids]) => unlessGone(() => [...readBlobs(placeOf(snapshot.workTree, folder), [...ids], limit)]) ?? [],
    ),
  )
  return (version) => (version ? (blobs.get(version.id) ?? readObject(store, version.id)) : undefined)
}
