import type { BytePath } from './paths.js'

/** A path that an undo or a restore does not touch, and why. */
export interface Left {
  path: BytePath
  reason: string
}

export const LEFT = {
  changed: 'it has changed since',
  notSaved: 'the snapshot skipped it',
  cannotSave: 'no snapshot can hold what is there now; move that away, then repeat this',
  inTheWay: 'other work stands in its way',
  noRepository: 'it needs commits that the store lacks; clone it there again, then repeat this undo',
  missing: 'its content is no longer in the store',
} as const
