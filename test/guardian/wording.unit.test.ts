import { describe, expect, test } from 'vitest'
import { defaultConfig } from '../../src/guardian/config/schema.js'
import { reviewRuleFor } from '../../src/guardian/paths.js'
import { errorSignature, errorSummary } from '../../src/guardian/session/error-text.js'
import { findCorrection, saysAny } from '../../src/guardian/session/prompt-text.js'

describe('errors', () => {
  test.each([
    ['2026-03-01T10:00:01.123Z ERROR db down', '2026-03-02T11:42:59.9+01:00 ERROR db down'],
    ['[9:05:01 AM] build failed', '[10:15:22 PM] build failed'],
    ['Tue Mar  3 10:00:01 UTC 2026 failed', 'Wed Mar 11 08:10:41 UTC 2026 failed'],
    ['1 failed in 0.52s', '1 failed in 1m 12.3s'],
    ['FAIL a.test.ts (812 ms)', 'FAIL a.test.ts (1.2 s)'],
    ['segfault at 0x7ffe12ab', 'segfault at 0x55D0C0FFEE00'],
    ['connect ECONNREFUSED 10.0.0.1:5432', 'connect ECONNREFUSED 192.168.10.12:49152'],
    ['dial tcp [::1]:5432: refused', 'dial tcp [fe80::2]:80: refused'],
    ['at run (src/a.ts:10:5)', 'at run (src/a.ts:212:17)'],
    ['at run (src/a.ts:1000:5)', 'at run (src/a.ts:12:17)'],
    ['at run (src/a.ts:10:25), then', 'at run (src/a.ts:112:250), then'],
    ['TypeError: x\nTests: 1 failed, 11 passed, 12 total', 'TypeError: x\nTests: 1 failed, 14 passed, 15 total'],
    ['TypeError: x\nTests 1 failed | 11 passed (12)', 'TypeError: x\nTests 1 failed | 14 passed (15)'],
    ['TypeError: x\n 8 | a()\n> 9 | f(x)', 'TypeError: x\n 9 | check(x)\n> 10 | f(x!)'],
    ['attempt 1: refused', 'attempt 2: refused'],
    ['failed at 1798182876', 'failed at 1798182999123'],
    ['job 3f2b8c1e-1111-4222-8333-a1b2c3d4e5f6 failed', 'job 00000000-aaaa-4bbb-8ccc-123456789012 failed'],
    ['main.go:9: undefined: x', 'main.go:112: undefined: x'],
    ['src/a.ts(3,7): error TS2322', 'src/a.ts(41,12): error TS2322'],
    ['File "a.py", line 3, in f', 'File "a.py", line 77, in f'],
    ['error\n>  9 | f(x)\n     | ^', 'error\n> 10 | f(x)\n     | ^'],
    ['(node:123) Error in /tmp/run-Ab3/x', '(node:98765) Error in /tmp/run-zz9/x'],
    ['\x1b[31mError\x1b[0m: no\r\n', 'Error: no'],
  ])('%j is %j', (one, other) => expect(errorSignature(one)).toBe(errorSignature(other)))

  test.each([
    ['HTTP 404', 'HTTP 500'],
    ['{"status":404}', '{"status":500}'],
    ['failed with status:404', 'failed with status:500'],
    ['GET /a 404 12ms', 'GET /a 500 12ms'],
    ['error TS2322', 'error TS2345'],
    ['expected 1 to be 2', 'expected 1 to be 3'],
    ["Cannot find module 'a'", "Cannot find module 'b'"],
    ['at src/a.ts:1:1', 'at src/b.ts:1:1'],
    [
      `${'banner\n'.repeat(150)}Error: a\n${'summary\n'.repeat(150)}`,
      `${'banner\n'.repeat(150)}Error: b\n${'summary\n'.repeat(150)}`,
    ],
  ])('differ: %#', (one, other) => expect(errorSignature(one)).not.toBe(errorSignature(other)))

  test('a silent exit code 1 is no error to repeat, and a silent kill is', () => {
    expect(errorSignature('Exit code 1')).toBeUndefined()
    expect(errorSignature('Exit code 137')).toBeDefined()
  })

  test('the summary is the telling line', () => {
    expect(errorSummary('Exit code 1\n> npm test\nTypeError: x is not a function\n  at a')).toBe(
      'TypeError: x is not a function',
    )
  })
})

describe('prompts', () => {
  test.each([
    "that's wrong",
    'No, that’s WRONG. Use the cache.',
    'thats not right',
    'That is not what I asked for',
    "that's still incorrect",
    'You broke the build',
    'I told you to keep the API',
    "no, don't use a global",
    'Wrong file',
    'Undo that',
  ])('%j corrects', (prompt) => expect(findCorrection(prompt)).toBeTruthy())

  test.each([
    "what's wrong with this test?",
    "Tell me if that's wrong",
    "I don't think it's wrong",
    'No problem, go on',
    'no, thanks',
    'Nothing wrong with that',
    'Show "that\'s wrong" when the password fails',
    "```\n// that's wrong\n```\nadd a test",
    'Actually, add a footer too',
    'Find out why this is wrong',
    "Throw when it's incorrect",
    "Check the password and show an error if it's wrong",
  ])('%j does not', (prompt) => expect(findCorrection(prompt)).toBeUndefined())

  test('only the correcting part is kept', () => {
    expect(findCorrection("My day was long. That's wrong. Use UTC. Also, lunch.")).toBe("That's wrong. Use UTC.")
  })

  test('a phrase matches whole words in any case', () => {
    expect(saysAny('Hm, the SAME\nerror.', ['same error'])).toBe(true)
    expect(saysAny('use the same errors list', ['same error', ' '])).toBe(false)
  })
})

test.each([
  ['src/latest.ts', 'by-volume'],
  ['src/author.ts', 'by-volume'],
  ['contest/hammock.ts', 'by-volume'],
  ['a.test.ts', 'never'],
  ['__tests__/a.ts', 'never'],
  ['pkg/a_test.go', 'never'],
  ['UserServiceTest.java', 'never'],
  ['test/auth.ts', 'never'],
  ['src/AuthService.ts', 'always'],
  ['src/oauth2.py', 'always'],
  ['authentication/login.rb', 'always'],
  ['payments/charge.ts', 'always'],
])('%s is reviewed: %s', (path, rule) => expect(reviewRuleFor(path, defaultConfig())).toBe(rule))
