import { expect, test } from 'vitest'
import { noSamples } from '../../src/gate/state.js'
import { measureTriggers } from '../../src/gate/triggers.js'
import { defaultPolicy } from '../../src/policy/schema.js'

const NOW = Date.UTC(2030, 0, 1)
const hoursAgo = (hours) => NOW - hours * 3_600_000
const measure = (samples) => measureTriggers({ ...noSamples(), ...samples }, defaultPolicy().auto_disable, NOW)

test.each([
  ['100@1 80@0', false],
  ['0.9@1 0.72@0', false],
  ['100@1 79.9@0', true],
  ['100@3 90@2 82@1 75@0', true],
  ['50@2 100@1 70@0', true],
  ['100@25 70@0', false],
  ['0@1 0@0', false],
  ['5@0', false],
])('audit scores %s (score@hours ago) trip: %s', (scores, reached) => {
  const audits = scores
    .split(' ')
    .map((one) => one.split('@').map(Number))
    .map(([score, ago]) => ({ score, at: hoursAgo(ago) }))
  expect(measure({ audits }).audit.reached).toBe(reached)
})

test.each([
  ['RRRRRRRRR', false],
  ['RR........', false],
  ['RRR.......', true],
  [`RRRRRRRR${'.'.repeat(15)}`, false],
  [`${'.'.repeat(100)}RRRRRR`, true],
])('reviews %s trip: %s', (history, reached) => {
  expect(measure({ reviews: [...history].map((mark) => mark === 'R') }).review.reached).toBe(reached)
})

test.each([
  ['0/9@0', false],
  ['7/10@0', false],
  ['69/100@0', true],
  ['3/5@160 3/5@0', true],
  ['0/50@170 5/5@0', false],
  ['90/100@1 0/10@0', false],
])('evaluations %s (passed/total@hours ago) trip: %s', (runs, reached) => {
  const evals = runs
    .split(' ')
    .map((run) => run.split(/[/@]/).map(Number))
    .map(([passed, total, ago]) => ({ passed, total, at: hoursAgo(ago) }))
  expect(measure({ evals }).eval.reached).toBe(reached)
})
