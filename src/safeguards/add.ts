import { UserError } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { printable, truncate } from '../text/printable.js'
import { editInventory } from './edit-inventory.js'
import { SAFEGUARD_INVENTORY } from './inventory.js'
import { SLUG, SLUG_LIMIT } from './inventory-file.js'
import { FIRST_OWN_ORDINAL, slugOf } from './names.js'
import { currentRunId } from './run.js'
import { requireOwnSensor, sensorsIn } from './sensors.js'
import { safeDetail } from './trigger.js'

export interface AddRequest {
  slug: string
  /** The run or review that prompted it. By default the current run. */
  promptedBy?: string | undefined
  /** The sensor whose meaning this one changes. */
  succeeds?: string | undefined
}

export interface AddedSensor {
  name: string
  introduced: string
  promptedBy: string
  succeeds: string | null
}

export function addSensor(repository: Repository, request: AddRequest): AddedSensor {
  const { slug, succeeds } = request
  requireValidSlug(slug)
  const addedAt = new Date().toISOString()
  const introduced = addedAt.slice(0, 10)
  const promptedBy = safeDetail(request.promptedBy?.trim() || `run ${currentRunId()}`)

  return editInventory(repository, (inventory, set) => {
    const own = sensorsIn(inventory)
    const namesake = [...SAFEGUARD_INVENTORY, ...own].find(({ name }) => slugOf(name) === slug)
    if (namesake) {
      throw new UserError(
        `${namesake.name} has that slug, and a name is never reused. ` +
          'For a changed meaning, choose a new slug and link it with --succeeds.',
      )
    }
    const predecessor = succeeds === undefined ? undefined : requireOwnSensor(inventory, succeeds)
    if (predecessor?.successor) {
      throw new UserError(`${predecessor.name} already has a successor, ${predecessor.successor}. Succeed that one.`)
    }
    // The inventory has no gaps, or it would not have come this far.
    const ordinal = FIRST_OWN_ORDINAL + own.length
    const name = `${ordinal}-${slug}`
    set(['lastOrdinal'], ordinal)
    set(['sensors', name], { introduced, addedAt, promptedBy })
    if (predecessor) set(['sensors', predecessor.name, 'successor'], name)
    return { name, introduced, promptedBy, succeeds: predecessor?.name ?? null }
  })
}

function requireValidSlug(slug: string): void {
  if (slug.length <= SLUG_LIMIT && SLUG.test(slug)) return
  throw new UserError(
    `"${truncate(printable(slug), 80)}" is not a slug. Use lower-case words joined by hyphens, such as retry-exhausted: ` +
      `at most ${SLUG_LIMIT} characters, starting with a letter. The ordinal is added for you.`,
  )
}
