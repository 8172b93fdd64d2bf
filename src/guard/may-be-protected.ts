import { dirname } from 'node:path'
import { pathWithin } from '../fs/files.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { Setting } from './engine.js'
import { ourFileKind, switchKeyIn } from './our-files.js'
import { workTreeRootOf } from './places.js'

/** For the first look: whether a write to this path could touch git's files, ours, or a forbidden target. */
export function mayBeProtected(path: string, { project, policy }: Setting): boolean {
  if (path.includes('.git/') || ourFileKind(path, project) || switchKeyIn(path)) return true
  const root = workTreeRootOf(dirname(path))
  if (root === undefined) return false
  return root !== project?.cwd || workTreeTargetMatcher(project, policy, true)(pathWithin(root, path) ?? '')
}
