import { join } from 'node:path'
import { UserError } from '../errors.js'
import { readSmallFile } from '../fs/files.js'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { nearest } from '../text/nearest.js'
import { printable, truncate } from '../text/printable.js'
import { SAFEGUARD_INVENTORY } from './inventory.js'
import { INVENTORY_SIZE_LIMIT, type OwnInventory, parseInventory } from './inventory-file.js'
import { answersTo, ordinalOf } from './names.js'

export interface Sensor {
  name: string
  introduced: string
  /** The time within that day, so that a run which ended earlier is no evidence. */
  addedAt?: string | undefined
  successor?: string | undefined
  retired?: { at: string } | undefined
}

export function inventoryFileOf(workTree: string): string {
  return join(workTree, SENSOR_INVENTORY_PATH)
}

/** The work tree's inventory file as it is saved, or undefined if there is none. */
export function readInventoryBytes(workTree: string): Buffer | undefined {
  const bytes = readSmallFile(inventoryFileOf(workTree), SENSOR_INVENTORY_PATH, INVENTORY_SIZE_LIMIT)
  if (typeof bytes === 'string') throw new UserError(`${bytes}.`)
  return bytes
}

/** A repository with no inventory file has an empty inventory. */
export function readOwnInventory(workTree: string): OwnInventory {
  const parsed = parseInventory(readInventoryBytes(workTree) ?? Buffer.alloc(0))
  if ('problem' in parsed) throw new UserError(parsed.problem)
  return parsed.inventory
}

export function sensorsIn({ sensors }: OwnInventory): Sensor[] {
  return Object.entries(sensors)
    .map(([name, entry]) => ({ ...entry, name }))
    .sort((one, other) => ordinalOf(one.name) - ordinalOf(other.name))
}

/** The built-in sensors, then the repository's own. */
export function allSensors(workTree: string | undefined): Sensor[] {
  return [...SAFEGUARD_INVENTORY, ...(workTree === undefined ? [] : sensorsIn(readOwnInventory(workTree)))]
}

/** Searches from the end, so that a later release can never take over a slug that a repository already uses. */
export function findSensor(sensors: readonly Sensor[], word: string): Sensor | undefined {
  return sensors.findLast(({ name }) => answersTo(name, word))
}

export function noSuchSensor(sensors: readonly Sensor[], word: string): string {
  const shown = truncate(printable(word), 100)
  const names = sensors.map(({ name }) => name)
  return `"${shown}" is not in the inventory. The nearest name is ${nearest(shown, names)}.`
}

/** One of the repository's own sensors, for a command that changes it. */
export function requireOwnSensor(inventory: OwnInventory, word: string): Sensor {
  const own = sensorsIn(inventory)
  const all = [...SAFEGUARD_INVENTORY, ...own]
  const sensor = findSensor(all, word)
  if (!sensor) throw new UserError(noSuchSensor(all, word))
  if (!own.includes(sensor)) {
    throw new UserError(`${sensor.name} is built in: its site is in safety-hooks, and only a release can change it.`)
  }
  return sensor
}
