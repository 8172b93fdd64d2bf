import * as v from 'valibot'
import { nameList, section, wholeNumber } from '../fields.js'

const atLeastOne = v.pipe(wholeNumber, v.minValue(1, 'must be 1 or more; to save nothing, write enabled: false'))

export const snapshotKeys = {
  snapshots: section({
    enabled: v.optional(v.boolean('must be true or false'), true),
    file_megabytes: v.optional(atLeastOne, 10),
    total_megabytes: v.optional(atLeastOne, 500),
    days: v.optional(atLeastOne, 14),
    exclude: nameList(),
  }),
}
