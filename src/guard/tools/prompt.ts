import { splitLines, tryGit } from '../../git/run.js'
import { repositoryAround } from '../../state/repository-around.js'
import { printable, truncate } from '../../text/printable.js'
import { redact } from '../../text/redact.js'
import { listSome, plural } from '../../text/words.js'
import { findIntent } from './intents.js'

const READ_LIMIT = 20_000
const GIT_TIMEOUT_MS = 1_000

/** What is at stake in a user's prompt that asks for something destructive. Worded as facts, since it is no order. */
export async function noteOnPrompt(prompt: string, cwd: string): Promise<string | undefined> {
  const intent = findIntent(prompt.slice(0, READ_LIMIT), cwd, false)
  if (!intent) return undefined
  const judged = intent.command && (await (await import('../judge.js')).judgeCommand(intent.command, { cwd }))
  const measured = judged && judged.verdict !== 'allow' ? `As \`${intent.command}\`: ${judged.reason}` : undefined
  const sentences = [
    `safety-hooks: what is at stake in "${truncate(intent.words, 80)}".`,
    intent.cost,
    unsavedWork(cwd),
    measured,
  ]
  return printable(redact(sentences.filter(Boolean).join(' ')))
}

function unsavedWork(cwd: string): string | undefined {
  const repository = repositoryAround(cwd)
  if (!repository) return undefined
  const ask = (...args: string[]): string | undefined => tryGit(repository, args, { timeoutMs: GIT_TIMEOUT_MS })
  const files = splitLines(ask('status', '--porcelain', '-z', '--no-renames'), '\0').map((entry) => entry.slice(3))
  const commits = Number(ask('rev-list', '--count', 'HEAD', '--not', '--remotes') ?? 0)
  const changes = files.length > 0 ? `uncommitted work in ${listSome(files)}` : 'no uncommitted work'
  return `This repository has ${changes}, and ${plural(commits, 'unpushed commit')}.`
}
