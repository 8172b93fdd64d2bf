import { existsSync } from 'node:fs'
import { messageOf } from '../../errors.js'
import type { Repository } from '../../git/repository.js'
import { SENSOR_INVENTORY_PATH } from '../../policy/schema.js'
import type { OwnInventory } from '../../safeguards/inventory-file.js'
import { isLeftOutOfCheckout, permanenceFaults } from '../../safeguards/permanence.js'
import { inventoryFileOf, readOwnInventory, sensorsIn } from '../../safeguards/sensors.js'
import { plural } from '../../text/words.js'
import { type Check, fault, ok } from '../check.js'

const name = 'sensors'

/** Says nothing about a repository that has never had sensors of its own. */
export async function sensorChecks(repository: Repository): Promise<Check[]> {
  const { workTree } = repository
  if (!workTree) return []
  const hasFile = existsSync(inventoryFileOf(workTree))
  if (!hasFile && isLeftOutOfCheckout(repository)) return []

  let inventory: OwnInventory
  try {
    inventory = readOwnInventory(workTree)
  } catch (error) {
    return [fault(name, messageOf(error), `Correct ${SENSOR_INVENTORY_PATH}.`)]
  }
  const faults = permanenceFaults(repository, inventory)
  if (faults.length > 0 || !hasFile) return faults.map(({ detail, fix }) => fault(name, detail, fix))

  const sensors = sensorsIn(inventory)
  const retired = sensors.filter((sensor) => sensor.retired).length
  const detail = `${SENSOR_INVENTORY_PATH} holds ${plural(sensors.length, 'name')}, ${retired} retired.`
  return [ok(name, detail)]
}
