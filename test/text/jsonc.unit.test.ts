import { expect, test } from 'vitest'
import { editJsonc, parseJsonc } from '../../src/text/jsonc.js'

const SAVED_AS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  tabs: (text) => Buffer.from(text.replaceAll('  ', '\t')),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}

test.each(Object.entries(SAVED_AS))('%s is read, and an edit keeps its form', (_, save) => {
  const file = save('{\n  // why\n  "a": "é",\n}\n')
  expect(parseJsonc(file, 'f')).toEqual({ value: { a: 'é' } })
  expect(editJsonc(file, ['b'], 2)).toEqual(save('{\n  // why\n  "a": "é",\n  "b": 2,\n}\n'))
})

test.each([
  ['{\n"a": 1\n"b": 2}', 'f:3: a comma is missing (at "b")'],
  ['{\r\n"a": 1', 'f:2: a closing } is missing (at the end of the file)'],
  ["{'a': 1}", 'f:1: this is not JSON; names and text go in straight double quotes'],
  ['{"a": "C:\\x"}', 'f:1: a backslash in text must be doubled'],
  ['['.repeat(50_000), 'f:1: the JSON is nested too deeply'],
])('a fault is named with its line: %#', (text, problem) => {
  expect(parseJsonc(Buffer.from(text), 'f')).toEqual({ problem: expect.stringContaining(problem) })
})

test('a file with only a comment has no value, and can be edited', () => {
  const file = Buffer.from('// later')
  expect(parseJsonc(file, 'f')).toEqual({ value: undefined })
  expect(editJsonc(file, ['a'], 1).toString()).toBe('// later\n{\n  "a": 1\n}\n')
})
