import * as v from 'valibot'
import { nameList, section, text, wholeNumber } from '../fields.js'
import { GUARD_RULES } from '../guard-rules.js'

const anyVerdict = v.picklist(['allow', 'needs-confirm', 'block'], 'must be allow, needs-confirm or block')
const eachOf = <Schema extends v.GenericSchema>(ids: readonly string[], schema: Schema) =>
  Object.fromEntries(ids.map((id) => [id, v.optional(schema)]))

const verdicts: v.GenericSchema<unknown, Record<string, v.InferOutput<typeof anyVerdict> | undefined>> = section({
  ...eachOf([...GUARD_RULES['needs-confirm'], 'own-force-push', 'commit-no-verify'], anyVerdict),
  ...eachOf(GUARD_RULES.block, v.literal('block', 'is a block, which cannot be relaxed')),
  bypass: v.optional(
    v.picklist(
      ['needs-confirm', 'block'],
      'must be needs-confirm or block; of the bypasses, only commit-no-verify can be allowed',
    ),
  ),
})

const teamRule = v.strictObject(
  {
    command: v.pipe(text, v.regex(/\S/, 'must name a command, such as "make nuke"')),
    verdict: anyVerdict,
    reason: v.optional(text),
  },
  'must be a group of keys, such as { command: make nuke, verdict: block }',
)

export const guardKeys = {
  guard: section({
    removal_files: v.optional(wholeNumber, 100),
    reset_lines: v.optional(wholeNumber, 50),
    overwrite_lines: v.optional(wholeNumber, 1_000),
    production_names: nameList(['prod', 'production', 'prd', 'live']),
    task_scope: nameList(),
    allow_recoverable: v.optional(v.boolean('must be true or false'), false),
    verdicts,
    rules: v.optional(v.array(teamRule, 'must be a list of rules; [] is the empty list'), []),
  }),
}
