import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { hasObject, objectName, readObject } from './objects.js'
import { type BytePath, isAtOrUnder } from './paths.js'
import { objectsIn, removeLitter, sweep } from './prune.js'
import { pagesOf, References, readablePages } from './references.js'
import { readPack, readRefs } from './refs.js'
import { endLine, readSteps, type StepRecord, startLine } from './steps.js'
import { type SnapshotStore, withStoreLock, writeStoreFile } from './store.js'

export interface Copies {
  /** Saved and staged versions, in any worktree. */
  versions: string[]
  /** Copies of unpushed commits and stashes that hold it. They can only go whole. */
  packs: string[]
}

export function copiesOf(store: SnapshotStore, place: BytePath): Copies {
  const [versions, packs, seenRefs] = [new Set<string>(), new Map<string, boolean>(), new Set<string>()]
  for (const page of new Set(readSteps(store).flatMap(pagesOf))) {
    const snapshot = readablePages(store, [page])
    for (const [path, { now }] of snapshot?.files ?? []) if (now && isAtOrUnder(path, place)) versions.add(now.id)
    for (const [path, { entries }] of snapshot?.index ?? [])
      if (isAtOrUnder(path, place)) for (const { id } of entries) versions.add(id)
    for (const [folder, { refs }] of snapshot?.repositories ?? []) {
      if (seenRefs.has(refs)) continue
      seenRefs.add(refs)
      for (const id of readRefs(store, refs)?.packs.filter((id) => !packs.has(id)) ?? [])
        packs.set(id, readPack(store, id)?.paths.some((path) => isAtOrUnder(folder + path, place)) ?? false)
    }
  }
  return {
    versions: [...versions].filter((id) => hasObject(store, id)),
    packs: [...packs.keys()].filter((id) => packs.get(id)),
  }
}

/** A command such as `echo KEY=... >.env` holds the content too. */
function forgetInCommands(store: SnapshotStore, place: BytePath, versions: string[]): void {
  const wroteIt = ({ end }: StepRecord): boolean =>
    !end || end.changed.some((change) => isAtOrUnder(change.slice(1), place))
  const steps = readSteps(store).filter(wroteIt)
  const commands = steps.map(({ command }) => command)
  for (const id of versions) {
    const lines = new Set(
      readObject(store, id)
        ?.toString()
        .match(/\S.{4,500}\S/g),
    )
    for (const line of lines)
      for (const [at, command] of commands.entries()) commands[at] = command.replaceAll(line, '[forgotten]')
  }
  for (const [at, { file, end, ...start }] of steps.entries()) {
    const command = commands[at] as string
    if (command !== start.command)
      writeStoreFile(store, file, startLine(store, { ...start, command }) + (end ? `${endLine(end)}\n` : ''))
  }
}

/** The steps stay in the list, and undoing one says that the content is gone. */
export function forget(store: SnapshotStore, place: BytePath): Copies {
  const copies = withStoreLock(store, () => {
    const found = copiesOf(store, place)
    forgetInCommands(store, place, found.versions)
    for (const id of [...found.versions, ...found.packs]) rmSync(join(store.folder, objectName(id)), { force: true })
    return found
  })
  // A snapshot that failed or was only a preview has left content that no record ties to a path.
  removeLitter(store)
  const [objects, references] = [objectsIn(store), new References(store)]
  const steps = readSteps(store)
  for (const step of steps) references.hold(references.everythingOf(step))
  sweep(store, references, objects, steps)
  return copies
}
