import { expect, test } from 'vitest'
import { bareAnswer, typedCommand } from '../../src/guardian/conversation/typed.js'
import { isHiddenFailure } from '../../src/guardian/session/hidden-failure.js'
import { hasManyParts } from '../../src/guardian/session/prompt-text.js'

test.each([
  ['guardian status', 'status', ''],
  ['  Guardian, status?\r\n', 'status', ''],
  ['please run "guardian review"', 'review', ''],
  ['Guardian review this please.', 'review', ''],
  ['guardian review error handling', 'review', 'error handling'],
  ['guardian check this', 'check', ''],
  ['guardian check this.ts', 'check', 'this.ts'],
  ['guardian check ./a.ts', 'check', './a.ts'],
  ['guardian check this file: a.ts', 'check', 'a.ts'],
  ['guardian plan this: show the totals\nand export them', 'plan', 'show the totals\nand export them'],
  ['Add a login page. Guardian plan this', 'plan', 'Add a login page.'],
  ['guardian respond i think twice', 'respond', 'i think twice'],
])('%j is a command', (prompt, name, text) => expect(typedCommand(prompt)).toEqual({ name, text }))

test.each([
  'guardian review is too slow, make it faster',
  "Guardian status doesn't show the score",
  'What does guardian review do?',
  'guardian reviews come too often',
  'Add a guardian check to the signup form',
  'the guardian plan',
])('%j is for the agent', (prompt) => expect(typedCommand(prompt)).toBeUndefined())

test.each([
  ['a', 'accept-confident'],
  ['A\n', 'accept-confident'],
  ['1, 3', 'accept'],
  ['q', 'dismiss'],
  ['d 2', 'discuss'],
  ['d 2 why?', 'discuss'],
  ['r we handle that in nginx', 'reject'],
  ['i we never retry', 'anti-pattern'],
  ['i nginx does this', 'anti-pattern'],
  ['i too noisy', 'anti-pattern'],
  ['i because the caller checks', 'anti-pattern'],
])('%j is an answer', (prompt, kind) => expect(bareAnswer(prompt)?.kind).toBe(kind))

test.each([
  'I handle that in nginx',
  'i think we should refactor',
  "i don't like it",
  'i pushed a fix',
  'i rewrote the parser',
  'i really want tests',
  'r u sure',
  'r we done?',
  'a test is missing',
  '1. add tests',
  'q and a page next',
  'r see below\nand now add tests',
  'config',
])('%j is no answer', (prompt) => expect(bareAnswer(prompt)).toBeUndefined())

test.each([
  ['Add a user model, create the login routes, write tests for them and update the docs.', true],
  ['Build an auth system with OAuth, JWT tokens, rate limiting, password reset and 2FA', true],
  ['Please implement these:\n1. a login page\n2. a logout button\n3. password reset\n4. an audit log', true],
  ['First add a cache. Then update the client. Also remove the old flag. Finally write a test.', true],
  ['Add page 3, with tests, and tell me what is wrong with the old one when you are done.', false],
  ['Run the tests, read the output, tell me what failed, commit and push, and then wait.', false],
  ['Why do these fail?\n- a.test.ts\n- b.test.ts\n- c.test.ts\n- d.test.ts\n- e.test.ts', false],
  ['Fix this:\n```\nadd a\nadd b\nadd c\nadd d\nadd e\n```\nIt comes from the assembler listing.', false],
])('%j has many parts: %s', (prompt, expected) => expect(hasManyParts(prompt)).toBe(expected))

test.each([
  ['npm test | tail', 'Tests  1 failed | 4 passed (5)', true],
  ['cd api && pytest -q 2>&1 | tail -5', 'FAILED test_a.py::test_b - assert 1 == 2', true],
  ['CI=1 npx tsc | head -20', 'src/a.ts(3,7): error TS2322: Type mismatch', true],
  ['cargo build 2>&1 | grep -A3 error', '\x1b[31merror[E0308]\x1b[0m: mismatched types', true],
  ['go test ./... | tail', '--- FAIL: TestA (0.00s)', true],
  ['node --test | tail', '# pass 3\r\n# fail 1\r\n', true],
  ['python a.py || true', 'Traceback (most recent call last):', true],
  ['make; echo done', 'make: *** [all] Error 1\ndone', true],
  ['npm test | tail', 'Error: provoked on purpose\nTests: 0 failed, 5 passed', false],
  ['npx eslint . | tail', '3 problems (0 errors, 3 warnings)', false],
  ['cat ci.log | tail', '1 failed', false],
  ['cd src && grep -rh "a | b" . | head', 'Error: not a real one', false],
  ['git log | head', 'Fix 2 failing tests', false],
  ['docker logs api | tail', 'TypeError: old news', false],
  ['cd api; npm test', 'Error: logged by a test that passed', false],
])('%j printing %j failed: %s', (command, output, expected) => expect(isHiddenFailure(command, output)).toBe(expected))
