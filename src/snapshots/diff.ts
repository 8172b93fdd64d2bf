import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GitError, runGit } from '../git/run.js'
import { compare, uncommittedChanges, versionIn } from './compare.js'
import { contentReader } from './contents.js'
import { placeOf } from './git.js'
import type { History } from './history.js'
import { type BytePath, foldersAbove, onDisk } from './paths.js'
import { isLink } from './snapshot.js'
import type { StepRecord } from './steps.js'

const DIFF = 'diff --no-index --no-prefix --no-color --no-ext-diff --no-textconv --find-renames a b'.split(' ')

/** What a step changed, and the paths of which the store lacks one side or both. */
export function diffOf(history: History, step: StepRecord): { diff: string; unavailable: BytePath[] } {
  const { store } = history
  const comparison = compare(history.before(step), history.after(step))
  const changes = uncommittedChanges(comparison)
  const read = contentReader(
    store,
    comparison.after,
    changes.map(({ path, before, after }) => [path, versionIn(before), versionIn(after)]),
  )
  const unavailable: BytePath[] = []
  const scratch = join(store.folder, `${process.pid}.diff.tmp`)
  try {
    for (const side of ['a', 'b']) mkdirSync(join(scratch, side), { recursive: true })
    for (const { path, before, after } of changes) {
      const sides = Object.entries({ a: before, b: after }).flatMap(([side, version]) =>
        version
          ? [{ path: `${side}/${path}`, mode: versionIn(version)?.mode ?? 0, content: read(versionIn(version)) }]
          : [],
      )
      if (sides.some(({ content }) => !content)) unavailable.push(path)
      else for (const side of sides) write(scratch, side.path, side.mode, side.content as Buffer)
    }
    const { status, stdout, stderr } = runGit(placeOf(scratch), ['-c', 'core.quotePath=false', ...DIFF])
    if (status > 1) throw new GitError(`git diff failed: ${stderr.trim()}`)
    return { diff: stdout.toString().trimEnd(), unavailable }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

function write(root: string, path: BytePath, mode: number, content: Buffer): void {
  mkdirSync(onDisk(root, foldersAbove(path).at(-1) ?? ''), { recursive: true })
  if (isLink(mode)) symlinkSync(content, onDisk(root, path))
  else {
    writeFileSync(onDisk(root, path), content)
    chmodSync(onDisk(root, path), 0o600 | (mode & 0o100))
  }
}
