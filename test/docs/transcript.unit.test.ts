import { expect, test } from 'vitest'
import { matchOutput, stepsOf, withRealIds } from './transcript.js'

test('a page gives its commands in order, with what each shows', () => {
  const page = '```console\n$ cat <<E\n> a\n> E\na\n$ true\n```\n\n<!-- run: touch x -->\n\n```sh\nnot run\n```\n'
  expect(stepsOf(page)).toEqual([
    { command: 'cat <<E\na\nE', shown: 'a\n' },
    { command: 'true', shown: '' },
    { command: 'touch x', shown: undefined },
  ])
})

test.each([
  ['a\n...\nd', 'a\nb\nc\nd', true],
  ['a\n...\nd', 'a\nd', true],
  ['...\nd', 'a\nb\nd', true],
  ['a\n...', 'a\nb', true],
  ['a ... d', 'a b c d', true],
  ['a ... d', 'a b\nc d', false],
  ['a\n...\nd', 'a\nb\ne', false],
  ['at 2026-01-02 03:04', 'at 2027-11-12 13:14', true],
  ['', 'a warning', false],
  ['3 files', '4 files', false],
])('%j against %j is %s', (shown, output, matches) => {
  expect(Boolean(matchOutput(shown, output))).toBe(matches)
})

test('a later command gets the id that was really printed', () => {
  const ids = new Map(matchOutput('Saved 3f9a1c.', 'Saved 123456.'))
  expect(withRealIds('undo 3f9a1c', ids)).toBe('undo 123456')
})
