import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createScratch } from '../support/scratch.js'
import { seeded } from '../support/seeded.js'
import { PRUNE, useProject } from './support.js'

const project = useProject({ inProgress: false })

// One character a byte. Some are not UTF-8, and some are ignored or tracked in the project.
const NAMES = [
  'a',
  'src',
  'a.txt',
  'data',
  '.env',
  'two words',
  '-rf',
  'line\nfeed',
  '"q"\\',
  '*',
  'caf\xe9',
  'caf\xc3\xa9',
  '\xff\xfe',
]
const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'))
const content = fc.oneof(
  fc.uint8Array({ maxLength: 600, size: 'max' }).map((bytes) => Buffer.from(bytes)),
  fc.array(fc.constantFrom('one', 'two', '\n', '\r\n', ' ', '$Id$')).map((words) => Buffer.from(words.join(''))),
)
const entry = fc.oneof(
  { weight: 4, arbitrary: fc.record({ path, content, mode: fc.constantFrom(0o644, 0o600, 0o755, 0o750, 0o444) }) },
  fc.record({ path, link: fc.constantFrom('a', 'src', 'nowhere', 'caf\xe9') }),
)
const PREPARATIONS = [
  'true',
  'git add -A',
  'git add -AN',
  'git ls-files -z | git update-index -z --assume-unchanged --stdin',
  'git rm -qrf --cached src',
]
const COMMANDS = [
  'git reset -q --hard',
  'git clean -qffdx',
  'git checkout -q -f HEAD -- .',
  'git stash -qa; git stash clear',
  `git add -A; git reset -q --hard; ${PRUNE}`,
  'rm -f .gitignore; git clean -qffd',
  'rm -rf ./*',
  "find . -name .git -prune -o -type f -exec chmod 666 {} + -exec truncate -s 3 {} ';'",
  "find . -name .git -prune -o -type f -exec mv -f {} ./same ';'",
]
const damage = fc.oneof(
  fc.record({ command: fc.constantFrom(...COMMANDS) }),
  entry,
  fc.record({ remove: path }),
  fc.record({ from: path, to: path }),
)

/** Makes way for the entry, whatever is there, and never follows a link. */
function put(work, { path, content, mode, link }) {
  const names = path.split('/')
  const at = (depth) => Buffer.from([work, ...names.slice(0, depth)].join('/'), 'latin1')
  for (let depth = 1; depth < names.length; depth++) {
    attempt(() => rmSync(at(depth)))
    attempt(() => mkdirSync(at(depth)))
  }
  const file = at(names.length)
  rmSync(file, { recursive: true, force: true })
  if (link) return symlinkSync(Buffer.from(link, 'latin1'), file)
  writeFileSync(file, content)
  chmodSync(file, mode)
}

function attempt(action) {
  try {
    action()
  } catch {
    // Random damage may have nothing to act on.
  }
}

test('whatever the steps destroy, undoing them brings back every byte, mode and link', { timeout: 3_600_000 }, () => {
  const lists = (item, maxLength) => fc.array(item, { minLength: 1, maxLength })
  const property = fc.property(
    lists(entry, 10),
    fc.constantFrom(...PREPARATIONS),
    lists(entry, 4),
    lists(lists(damage, 3), 3),
    (first, preparation, second, steps) => {
      const folder = createScratch()
      try {
        const { work, run, step, undo, restore, files, history } = project({}, folder)
        const inWork = (name) => Buffer.from(`${work}/${name}`, 'latin1')
        run("echo '* text=auto ident' >.git/info/attributes")
        for (const one of first) put(work, one)
        run(preparation)
        for (const one of second) put(work, one)
        const inflict = (one) => {
          if (one.command) attempt(() => run(one.command))
          else if (one.remove) attempt(() => rmSync(inWork(one.remove), { recursive: true }))
          else if (one.from) attempt(() => renameSync(inWork(one.from), inWork(one.to)))
          else put(work, one)
        }
        const original = files()
        const ids = steps.map((damages) => {
          const before = files()
          const { id, end } = step(() => damages.forEach(inflict), { kind: 'gate' })
          const after = files()
          expect(undo(id).left).toEqual([])
          expect(files()).toMatchObject(before)
          // Undoing the undo puts the damage back, for the next step to build on.
          if (end.changed.length > 0) undo(history().steps[0].id)
          expect(files()).toEqual(after)
          return id
        })
        expect(restore(ids[0]).left).toEqual([])
        expect(files()).toEqual(original)
      } finally {
        folder.remove()
      }
    },
  )
  fc.assert(property, seeded(8))
})
