import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { UserError } from '../../errors.js'
import { addEntries, categoryName, ENTRY_KINDS, ENTRY_TEXT_LIMIT } from '../../guardian/oracle/entries.js'
import { decisions, type FeedbackTally, tallyBy } from '../../guardian/oracle/feedback.js'
import { listMemories, type Memory, removeMemory, searchMemories } from '../../guardian/oracle/search.js'
import { pathInWorkTree } from '../../guardian/paths.js'
import { percent } from '../../guardian/triggers.js'
import { printable, truncate } from '../../text/printable.js'
import { table } from '../../text/table.js'
import { printJson } from '../output.js'
import { guardianHere, type JsonOption, printLines } from './open.js'

interface AddOptions extends JsonOption {
  antiPattern?: boolean
  reason?: string
  category?: string
  path?: string
}

export function registerOracle(guardian: Command): void {
  const oracle = guardian.command('oracle').description("the repository's memory of patterns, reviews and feedback")
  const add = (name: string, description: string, isDefault = false): Command =>
    oracle.command(name, { isDefault }).description(description).option('--json', 'print JSON')
  add('list', 'list the entries and the acceptance rates', true)
    .addOption(new Option('--kind <kind>', 'only entries of this kind').choices([...ENTRY_KINDS, 'review']))
    .action(list)
  add('search <text...>', 'find entries, reviews and past errors').action(search)
  add('add <text...>', 'add a pattern to follow')
    .option('--anti-pattern', 'add something to avoid instead; it needs a reason')
    .option('--reason <text>', 'why')
    .option('--category <name>', 'such as security or style')
    .option('--path <path>', 'the file or folder where it holds, if not everywhere')
    .action(addEntry)
  add('remove <id>', 'remove an entry or a review').action(async (id: string, { json }: JsonOption) => {
    const removed = removeMemory(await guardianHere(), id)
    if (json) printJson(published(removed))
    else printLines(['Removed:', ...describe([removed])])
  })
}

const published = (memory: Memory): object => ({ ...memory, at: new Date(memory.at).toISOString() })

function describe(memories: readonly Memory[]): string[] {
  return table(
    memories.map(({ id, kind, text, reason, path }) => {
      const notes = [path && `in ${printable(path)}`, reason && printable(reason)].filter(Boolean).join('; ')
      return [id, kind, `${truncate(text, ENTRY_TEXT_LIMIT)}${notes && ` (${notes})`}`]
    }),
  )
}

function describeRates(title: string, rates: Record<string, FeedbackTally>): string[] {
  const rows = Object.entries(rates).map(([name, { accepted, total }]) => {
    return [printable(name), percent(accepted / total), `${accepted} of ${total}`]
  })
  return rows.length > 0 ? ['', title, ...table(rows)] : []
}

async function list({ kind, json }: JsonOption & { kind?: string }): Promise<void> {
  const guardian = await guardianHere()
  const entries = listMemories(guardian).filter((memory) => !kind || memory.kind === kind)
  const history = decisions.read(guardian)
  const acceptance = {
    byCategory: tallyBy(history, 'category'),
    byFileType: tallyBy(history, 'fileType'),
    byTrigger: tallyBy(history, 'trigger'),
  }
  if (json) return printJson({ entries: entries.map(published), acceptance })
  printLines([
    ...(entries.length > 0 ? describe(entries) : ['The Oracle has no entries.']),
    ...describeRates('Acceptance by category:', acceptance.byCategory),
    ...describeRates('Acceptance by file type:', acceptance.byFileType),
    ...describeRates('Acceptance by trigger:', acceptance.byTrigger),
  ])
}

async function search(words: string[], { json }: JsonOption): Promise<void> {
  const found = searchMemories(await guardianHere(), words.join(' '))
  if (json) printJson({ entries: found.map(published) })
  else printLines(found.length > 0 ? describe(found) : ['The Oracle remembers nothing like that.'])
}

async function addEntry(words: string[], options: AddOptions): Promise<void> {
  const guardian = await guardianHere()
  const text = words.join(' ').trim()
  const reason = options.reason?.trim()
  if (!text) throw new UserError("Say what the pattern is, such as: add 'Use parameterized queries'")
  if (options.antiPattern && !reason) throw new UserError("An anti-pattern needs its reason: add --reason 'why'")
  if (Math.max(text.length, reason?.length ?? 0) > ENTRY_TEXT_LIMIT) {
    throw new UserError(`An entry's text and its reason may each have ${ENTRY_TEXT_LIMIT} characters at most.`)
  }
  const path = pathInWorkTree(guardian.repository, resolve(options.path ?? guardian.repository.cwd))
  if (options.path && path === undefined) throw new UserError(`${options.path} is not in this repository's work tree.`)
  const kind = options.antiPattern ? 'anti-pattern' : 'pattern'
  const category = options.category && categoryName(options.category)
  const added = addEntries(guardian, [{ kind, text, reason, category, path: path || undefined, source: 'person' }])
  if (options.json) printJson(added.map(published)[0])
  else printLines(['Added:', ...describe(added)])
}
