import { expect, test } from 'vitest'
import { judge } from '../../src/guardian/oracle/judge.js'

const entry = (kind, more = {}) => ({ id: 'e1', kind, text: 'Use bcrypt', source: 'person', at: 0, ...more })
const REJECTION = entry('rejection', { source: 'feedback', path: 'other.py', reason: 'nginx does this' })
const judged = (entries, more = {}, decisions = []) =>
  judge(
    {
      text: 'Use bcrypt instead of MD5',
      category: 'bug',
      file: 'src/a.ts',
      line: 1,
      source: 'model',
      confidence: 0.9,
      ...more,
    },
    { entries, decisions },
  )
const responses = (...answers) =>
  answers.flatMap((made, at) => [...made].map((mark) => ({ at, category: 'bug', accepted: mark === 'a' })))

test.each([
  ['shares words with a pattern', entry('pattern'), {}, 0.9, true],
  ['repeats a pattern', entry('pattern'), { repeats: 'e1' }, 0.9, true],
  ['contradicts a pattern', entry('pattern'), { contradicts: 'e1' }, 0.2, false],
  ['contradicts a pattern of its folder', entry('pattern', { path: 'src' }), { contradicts: 'e1' }, 0.2, false],
  ['contradicts a pattern of another folder', entry('pattern', { path: 'sr' }), { contradicts: 'e1' }, 0.9, true],
  ['names no real entry', entry('pattern'), { contradicts: 'e2' }, 0.9, true],
  ['proposes an anti-pattern', entry('anti-pattern'), { repeats: 'e1' }, 0.2, false],
  ['speaks against an anti-pattern', entry('anti-pattern'), { contradicts: 'e1' }, 0.9, true],
  ['rewords a rejection', REJECTION, { repeats: 'e1' }, 0.3, true],
  ['is a rejection again, unnamed', REJECTION, { text: 'use  bcrypt.' }, 0.3, true],
  ['is doubted by the model', REJECTION, { confidence: 0.2 }, 0.2, false],
])('a suggestion that %s', (_, known, more, confidence, shown) => {
  expect(judged([known], more)).toMatchObject({ confidence, shown })
})

test('nothing hides a secret, and ruling out another local finding holds only in its file', () => {
  const ruledOut = [entry('anti-pattern', { source: 'feedback', path: 'src/a.ts' })]
  const finding = { text: 'Use bcrypt', source: 'local' }
  const rejected = responses(...Array(20).fill('r')).map((made) => ({ ...made, category: 'security' }))
  expect(judged(ruledOut, { ...finding, category: 'security' }, rejected)).toEqual({ confidence: 0.9, shown: true })
  expect(judged(ruledOut, finding).shown).toBe(false)
  expect(judged(ruledOut, { ...finding, file: 'src/b.ts' }).shown).toBe(true)
})

test.each([
  [['r'], 0.8, 0.72],
  [['rrrrrrr'], 0.8, 0.72],
  [['rrrrrrr'], 0.5, 0.45],
  [Array(10).fill('ar'), 0.8, 0.5],
  [Array(7).fill('r'), 0.8, 0.24],
  [Array(20).fill('a'), 0.5, 0.625],
  [Array(20).fill('a'), 0.9, 1],
])('after the responses %j, a confidence of %d becomes %d', (answers, confidence, expected) => {
  expect(judged([], { confidence }, responses(...answers)).confidence).toBe(expected)
})
