import { expect, test } from 'vitest'
import { changedLines, hunkLines } from '../../src/git/hunks.js'

const PATCH = `diff --git a/x b/x
--- a/x
+++ b/x
@@ -3,4 +5,4 @@ heading
 same

--- old\r
+++ new\r
 same
@@ -20 +22 @@
-last
\\ No newline at end of file
+@@ -1 +1 @@
diff --git a/x b/x
--- /dev/null
+++ b/x
@@ -0,0 +1 @@
+link
`

test('each line has its number, and no header passes for a line or a line for a header', () => {
  expect([...hunkLines(PATCH)].map(({ mark, number }) => mark + number).join()).toBe(
    '@5, 5, 6,-5,+7, 8,@22,-20,+22,@1,+1',
  )
  expect(changedLines(PATCH).added.map(({ text }) => text)).toEqual(['++ new', '@@ -1 +1 @@', 'link'])
})
