import { dirname } from 'node:path'
import { pathWithin } from '../../fs/paths.js'
import { gitignoreMatcher } from '../../policy/forbidden-targets.js'
import { repositoryAround } from '../../state/repository-around.js'
import { listSome, plural } from '../../text/words.js'
import { bypassStop } from '../bypass.js'
import type { Setting } from '../engine.js'
import { contentsOf } from '../loss/file-contents.js'
import { switchKeyIn } from '../our-files.js'
import { fileWrittenAt, isAgentNote, isTemporary, workTreeRootOf } from '../places.js'
import type { Stop } from '../verdict.js'
import type { FileChange } from './file-change.js'

/** The policy's limits on where and how much a file tool writes, whether or not anything would be lost. */
export function limitStops(change: FileChange, name: string, setting: Setting): Stop[] {
  const { task_scope: scope, overwrite_lines: limit } = setting.policy.guard
  // Removing a link leaves what it points at.
  const real = change.action === 'remove' ? change.path : fileWrittenAt(change.path)
  const inner = pathInProject(real, setting)
  const stops: Stop[] = []
  const stop = (rule: Stop['rule'], loss: string, amount = 1, lost?: Stop['lost']): number =>
    stops.push({ rule, loss, lost, target: name, stakes: { [`${rule}:${real}`]: amount } })
  if (inner === undefined && !isTemporary(real) && !isAgentNote(real))
    stop('outside-repository', `${real} is outside this repository and the temporary folders.`)
  if (inner && scope.length > 0 && !gitignoreMatcher(scope)(inner))
    stop('outside-task-scope', `${inner} is outside the policy's task scope: ${listSome(scope, 10)}.`)
  const written = change.action === 'edit' ? change.added : change.action === 'write' ? change.content : undefined
  if (written && switchKeyIn(change.path)?.test(written))
    stops.push(bypassStop(`This setting in ${name} switches off the hooks that safety-hooks relies on`, name))
  const lines = (change.action === 'write' && contentsOf(real)?.lines) || 0
  if (lines > limit) {
    const loss = `This replaces all ${plural(lines, 'line')} of ${name}, and the limit is ${plural(limit, 'line')}. An edit of only the lines that change passes.`
    stop('large-overwrite', loss, lines, { kind: 'files', paths: [real] })
  }
  return stops
}

/** From the root of the project, or of the worktree of it that holds the file. */
function pathInProject(real: string, { project, cwd, deadline }: Setting): string | undefined {
  deadline.remaining()
  const root = workTreeRootOf(dirname(real))
  const isWorktree = project && root && root !== project.cwd && repositoryAround(root)?.commonDir === project.commonDir
  return pathWithin(isWorktree ? root : (project?.cwd ?? cwd), real)
}
