import { basename } from 'node:path'
import { PRECIOUS_NAME } from '../../snapshots/file-kinds.js'
import { verdictOfStop } from '../judgement.js'
import { type Invocation, isUndecided, type Script } from '../shell/host.js'
import { isKnown } from '../shell/values.js'
import type { Stop } from '../verdict.js'

// A script that git holds unchanged has been reviewed and run before, so far less stops it than a typed command.

const WIPES = ['wipe', 'drop-table', 'drop-database']
const TEST_TASK =
  /(^|[^a-z])(pre|post)?((unit|smoke|self|run)?test(s|ing)?|specs?|e2e|integration|ci|check|coverage|bench(marks?)?)([^a-z]|$)/i
const REAL_STAGE = /(^|[^a-z])(prod|production|live|staging)([^a-z]|$)/i
/** With known arguments, these put something in a file's place that was not made from it or for it. */
const REPLACES_CONTENT = /^(|:|true|cp|mv|ln|rsync|echo|printf|truncate|shred|dd)$/

/** Whether the command is written in a trusted script. One that the script only passes on, as `"$@"`, is its caller's. */
export function isTeams({ script, argv }: Invocation): boolean {
  const isPassedOn = ({ args }: Script): boolean =>
    argv.length > 1 && argv.length <= args.length && argv.every((word, index) => word === args.at(index - argv.length))
  let author = script
  while (author && isPassedOn(author)) author = author.outer
  return author?.isTrusted() ?? false
}

/** Only a block, a certain loss on this disk, or a wipe outside a test task. */
export function stopsTeamsScript(stop: Stop, call: Invocation): boolean {
  if (verdictOfStop(stop) === 'block') return true
  if (WIPES.includes(stop.rule)) return !isTestTask(call.script)
  if (isUndecided(call.condition) || !(stop.lost || stop.rule === 'remove-repository')) return false
  if (stop.rule === 'remove-many-files') return false
  if (stop.rule !== 'overwrite-uncommitted') return true
  // A generator writes over what it wrote last time.
  const replaces = REPLACES_CONTENT.test(call.program) && call.args.every(isKnown)
  return replaces || PRECIOUS_NAME.test(basename(stop.target ?? ''))
}

function isTestTask(script: Script | undefined): boolean {
  const task = `${script?.name} ${script?.args[0] ?? ''}`
  return script !== undefined && !REAL_STAGE.test(task) && (TEST_TASK.test(task) || isTestTask(script.outer))
}
