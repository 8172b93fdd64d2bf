import { join } from 'node:path'
import type { JSONPath } from 'jsonc-parser'
import { UserError } from '../errors.js'
import { writeAtomically } from '../fs/files.js'
import { withLock } from '../fs/lock.js'
import { type Repository, requireWorkTree } from '../git/repository.js'
import { SENSOR_INVENTORY_PATH } from '../policy/schema.js'
import { editJsonc, parseJsonc } from '../text/jsonc.js'
import { emptyInventory, INVENTORY_SIZE_LIMIT, inventoryTooLarge, type OwnInventory } from './inventory-file.js'
import { isLeftOutOfCheckout, permanenceFaults } from './permanence.js'
import { inventoryFileOf, readInventoryBytes, readOwnInventory } from './sensors.js'

// Checking permanence walks the history.
const LOCK = { staleMs: 120_000, waitMs: 60_000 }

export type SetValue = (path: JSONPath, value: unknown) => void

/** Changes the work tree's inventory, one process at a time. The rest of the file stays as the user saved it. */
export function editInventory<Result>(
  repository: Repository,
  edit: (inventory: OwnInventory, set: SetValue) => Result,
): Result {
  const workTree = requireWorkTree(repository)
  const change = (): Result => {
    const saved = readInventoryBytes(workTree)
    if (!saved && isLeftOutOfCheckout(repository)) {
      throw new UserError(`The sparse checkout leaves out ${SENSOR_INVENTORY_PATH}. Add its folder first.`)
    }
    const inventory = readOwnInventory(workTree)
    // Numbering on from a damaged inventory could hand out a name a second time.
    const [fault] = permanenceFaults(repository, inventory)
    if (fault) throw new UserError(`${fault.detail} Nothing was changed. ${fault.fix}`)

    let bytes = saved ?? Buffer.alloc(0)
    const parsed = parseJsonc(bytes, SENSOR_INVENTORY_PATH)
    if ('value' in parsed && parsed.value === undefined) bytes = editJsonc(bytes, [], emptyInventory())
    const result = edit(inventory, (path, value) => {
      bytes = editJsonc(bytes, path, value)
    })
    if (bytes.length > INVENTORY_SIZE_LIMIT) throw new UserError(inventoryTooLarge(bytes.length))
    writeAtomically(inventoryFileOf(workTree), bytes)
    return result
  }
  return withLock(join(repository.gitDir, 'safety-hooks-inventory.lock'), change, LOCK)
}
