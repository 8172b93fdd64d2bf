import { findBlobs, readBlob } from '../git/objects.js'
import { isAncestor } from '../git/refs.js'
import { type GitPlace, git, splitLines } from '../git/run.js'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { INVENTORY_SIZE_LIMIT, type OwnInventory, parseInventory } from './inventory-file.js'
import { FIRST_OWN_ORDINAL, ordinalOf, slugOf } from './names.js'
import { sensorsIn } from './sensors.js'

export interface InventoryFault {
  detail: string
  fix: string
}

/** Where a name first appears in the history, and where its tombstone does. */
type Origins = Map<string, { added: string; retired?: string }>

/** Every way in which the inventory breaks the rule that a name is permanent. */
export function permanenceFaults(place: GitPlace, inventory: OwnInventory): InventoryFault[] {
  const faults = faultsAgainstHistory(place, inventory)
  // The history can name what was lost, where the file alone shows only a gap.
  return faults.length > 0 ? faults : faultsWithin(inventory)
}

function faultsWithin(inventory: OwnInventory): InventoryFault[] {
  const faults: InventoryFault[] = []
  const fault = (detail: string, fix: string): number =>
    faults.push({ detail, fix: `In ${SENSOR_INVENTORY_PATH}, ${fix}` })
  const sensors = sensorsIn(inventory)
  const free = Math.max(FIRST_OWN_ORDINAL - 1, ...sensors.map(({ name }) => ordinalOf(name))) + 1
  const slugs = new Map<string, string>()
  let previous = ''
  let expected = FIRST_OWN_ORDINAL
  const expect = (ordinal: number): void => {
    if (ordinal <= expected) return
    fault(`No name has the ordinal ${expected}: one was dropped or renumbered.`, 'put that entry back as it was.')
  }
  for (const { name, successor } of sensors) {
    const ordinal = ordinalOf(name)
    const namesake = slugs.get(slugOf(name))
    if (ordinal < FIRST_OWN_ORDINAL) {
      fault(`${name} reuses an ordinal that is kept for built-in sensors.`, `number it ${free}.`)
    } else if (ordinal < expected) {
      fault(`${name} reuses the ordinal of ${previous}.`, `number the newer one ${free}, and change its site to match.`)
    } else if (namesake) {
      fault(`${name} reuses the slug of ${namesake}.`, 'give the newer one a slug of its own.')
    }
    if (successor && (successor === name || !(successor in inventory.sensors))) {
      fault(`The successor of ${name}, ${successor}, is no other name in the inventory.`, 'correct that link.')
    }
    expect(ordinal)
    expected = Math.max(expected, ordinal + 1)
    previous = name
    slugs.set(slugOf(name), name)
  }
  expect(inventory.lastOrdinal + 1)
  return faults
}

function faultsAgainstHistory(place: GitPlace, inventory: OwnInventory): InventoryFault[] {
  const origins = originsOfNames(place)
  const present = Object.keys(inventory.sensors)
  return [...origins].flatMap(([name, { added, retired }]): InventoryFault[] => {
    const restore = (detail: string, commit: string): InventoryFault[] => [
      { detail, fix: `Copy its entry back from: git show ${commit.slice(0, 12)}:${SENSOR_INVENTORY_PATH}` },
    ]
    const entry = inventory.sensors[name]
    if (entry) return retired && !entry.retired ? restore(`${name} is reused: its tombstone is gone.`, retired) : []
    const moved = present.find((other) => slugOf(other) === slugOf(name))
    const usurper = present.find((other) => ordinalOf(other) === ordinalOf(name))
    // Two branches took the same ordinal, so one name had to move when they met.
    if (moved && usurper && origins.has(usurper)) return []
    if (moved) return restore(`${name} was renumbered to ${moved}.`, retired ?? added)
    return restore(usurper ? `${usurper} reuses the ordinal of ${name}.` : `${name} was dropped.`, retired ?? added)
  })
}

/** A committed mistake makes no name permanent, or undoing it would be a fault as well. */
function originsOfNames(place: GitPlace): Origins {
  const origins: Origins = new Map()
  for (const { commit, inventory } of committedInventories(place)) {
    if (faultsWithin(inventory).length > 0) continue
    const gone = [...origins].filter(([name]) => !(name in inventory.sensors))
    const displacesOne = (name: string): boolean =>
      !origins.has(name) &&
      gone.some(([other, { added }]) => ordinalOf(other) === ordinalOf(name) && isAncestor(place, added, commit))
    if (Object.keys(inventory.sensors).some(displacesOne)) continue
    for (const { name, retired } of sensorsIn(inventory)) {
      const origin = origins.get(name) ?? { added: commit }
      if (retired) origin.retired ??= commit
      origins.set(name, origin)
    }
  }
  return origins
}

/** Each readable version of the inventory that leads to HEAD or to a merge in progress, ancestors first. */
export function* committedInventories(place: GitPlace): Generator<{ commit: string; inventory: OwnInventory }> {
  const order = ['--full-history', '--topo-order', '--reverse']
  const tips = ['--ignore-missing', 'HEAD', 'MERGE_HEAD']
  const commits = splitLines(git(place, ['rev-list', ...order, ...tips, '--', SENSOR_INVENTORY_PATH]))
  const blobs = findBlobs(
    place,
    commits.map((commit) => `${commit}:${SENSOR_INVENTORY_PATH}`),
  )
  const seen = new Set<string>()
  for (const [index, commit] of commits.entries()) {
    const blob = blobs[index]
    if (!blob || blob.size > INVENTORY_SIZE_LIMIT || seen.has(blob.id)) continue
    seen.add(blob.id)
    const parsed = parseInventory(readBlob(place, blob.id))
    if ('inventory' in parsed) yield { commit, inventory: parsed.inventory }
  }
}

/** Whether a sparse checkout leaves the inventory out of the work tree. */
export function isLeftOutOfCheckout(place: GitPlace): boolean {
  return git(place, ['ls-files', '-t', '--', SENSOR_INVENTORY_PATH]).startsWith('S ')
}
