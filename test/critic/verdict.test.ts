import * as v from 'valibot'
import { expect, test } from 'vitest'
import { loosenings } from '../../src/critic/loosening.js'
import { judge } from '../../src/critic/verdict.js'
import { policySchema } from '../../src/policy/schema.js'
import { OBJECTION, opinion } from './helpers.js'

const pass = (...given) => ({ ok: true, answer: opinion(...given) })
const SURE = pass('approve', 0.99)
const TIMEOUT = { ok: false, cause: 'timeout', detail: 'Timed out.' }
const local = (check, severity) => ({ check, severity, file: 'a', line: 1, message: 'Found.' })
const POLICY_CHANGE = local('policy-change', 'needs-person')

test.each([
  [[], [pass('approve', 0.85)], 'approved', 'model-approved', 0.85],
  [[], [pass('approve', 0.9, [{ ...OBJECTION, severity: 'note' }])], 'approved', 'model-approved', 0.9],
  [[], [pass('approve', 0.849)], 'queued', 'low-confidence', 0.849],
  [[], [pass('approve', 1, [OBJECTION])], 'queued', 'unsure', 1],
  [[], [pass('unsure', 1)], 'queued', 'unsure', 1],
  [[], [pass('reject', 0.85)], 'rejected', 'model-rejected', 0.85],
  [[], [pass('reject', 0.849)], 'queued', 'low-confidence', 0.849],
  [[], [pass('reject', 1), pass('reject', 0.5)], 'queued', 'low-confidence', 0.5],
  [[], [TIMEOUT], 'queued', 'timeout', null],
  [[], [], 'queued', 'unsure', null],
  [[], [SURE, pass('approve', 0.9), SURE], 'approved', 'model-approved', 0.9],
  [[], [SURE, pass('approve', 0.8), SURE], 'queued', 'low-confidence', 0.8],
  [[], [SURE, pass('reject', 0.9), SURE], 'queued', 'passes-disagree', 0.9],
  [[], [SURE, TIMEOUT, SURE], 'queued', 'timeout', null],
  [[local('secret', 'blocking')], [], 'rejected', 'blocking-finding', null],
  [[local('removed-test', 'needs-person')], [SURE], 'queued', 'needs-person', 0.99],
  [[POLICY_CHANGE], [SURE], 'queued', 'policy-change', 0.99],
  [[POLICY_CHANGE], [pass('reject', 1)], 'queued', 'policy-change', 1],
  [[POLICY_CHANGE, local('secret', 'blocking')], [], 'rejected', 'blocking-finding', null],
])('case %#: the verdict, its cause and its confidence', (findings, answers, verdict, cause, confidence) => {
  expect(judge(findings, answers, 0.85)).toMatchObject({ verdict, cause, confidence })
})

const loosened = (before, after) =>
  loosenings(v.parse(policySchema, before), v.parse(policySchema, after)).map(({ key }) => key)

test.each([
  ['protected_branches', {}, { protected_branches: 'main' }],
  ['sandbox_branches', { sandbox_branches: [] }, { sandbox_branches: '*' }],
  ['forbidden_targets', { forbidden_targets: 'a/' }, { forbidden_targets: ['a/', '!a/b'] }],
  ['mass_deletion.files', {}, { mass_deletion: { files: 101 } }],
  ['mass_deletion.ignore', {}, { mass_deletion: { ignore: 'src/' } }],
  ['secrets.enabled', { secrets: { enabled: true } }, {}],
  ['secrets.ignore', {}, { secrets: { ignore: 'src/' } }],
  ['snapshots.enabled', {}, { snapshots: { enabled: false } }],
  ['snapshots.exclude', {}, { snapshots: { exclude: 'src/' } }],
  ['snapshots.days', {}, { snapshots: { days: 1 } }],
  ['guard.allow_recoverable', {}, { guard: { allow_recoverable: true } }],
  ['guard.verdicts', {}, { guard: { verdicts: { wipe: 'allow' } } }],
  ['guard.verdicts', { guard: { verdicts: { wipe: 'block' } } }, {}],
  ['guard.rules', {}, { guard: { rules: [{ command: 'rm', verdict: 'allow' }] } }],
  ['features', { features: { a: { kind: 'rsi' } } }, {}],
  ['auto_disable.eval_pass_rate', {}, { auto_disable: { eval_pass_rate: 0.1 } }],
  ['critic.min_confidence', {}, { critic: { min_confidence: 0.5 } }],
  [
    'mcp_server.write_tools',
    { mcp_server: { write_tools: 'a.b' } },
    { mcp_server: { write_tools: 'a.b' }, critic_review_required: 'none' },
  ],
])('loosening %s is named, and the reverse is not', (key, strict, loose) => {
  expect(loosened(strict, loose)).toEqual([key])
  expect(loosened(loose, strict)).toEqual([])
})
