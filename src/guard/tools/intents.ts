import { resolve } from 'node:path'
import { shellQuote } from '../../text/shell-quote.js'
import { statsOf } from '../loss/disk.js'

/** A destructive request, as people put it in words. */
export interface Intent {
  /** The words that were found. */
  words: string
  /** What it would cost, whatever the state of the repository. */
  cost: string
  /** A command that does the same, for the guard to measure. */
  command: string | undefined
  /** Whether it is destructive whatever that command's verdict. */
  plain: boolean
}

const ERASE = '(?:wipe(?: out)?|nuke|erase|destroy|purge|delete|remove|blow away|get rid of)'
const ARTICLES = '(?:(?:all|every|of|the|our|my|your|this|any|entire|whole) )'
const KINDS =
  '(?:(?:production|prod|live|staging|customer|users?|local|remote|git|commit|source|other|existing|project|s3) )'
/** Keeps "delete the database import" and "remove all files matching *.tmp" out. */
const END =
  '(?= ?$|[,.;:!?]| (?:and|then|now|so|in|on|from|under|with|without|to|for|first|completely|entirely|please|including|except)\\b)'
const STORES =
  '(?:databases?|db|repo|repository|disk|drive|bucket|cluster|backups?|home (?:folder|directory)|history|codebase)'
/** "Remove the history from the sidebar" is about code. */
const NOT_A_PART = '(?! (?:from|in|on) (?!(?:the )?(?:prod|production|staging|live|server|remote|origin|s3|disk)\\b))'
/** "Drop the table from the README" is about prose. */
const NOT_IN_A_PAGE = '(?! (?:from|in|on) (?:the |this )?(?:readme|docs?|documentation|page|report|ui|\\S+\\.md)\\b)'
const DISPOSABLE = /\b(te?mp|temporary|cache|build|dist|node_modules|coverage|generated|scratch|fixtures?|mock)\b/i

const UNCOMMITTED = 'What is not committed cannot be brought back.'

const PHRASES: { pattern: string; cost: string; command?: string; plain: boolean }[] = [
  {
    pattern:
      'force[- ]?push\\b(?! (?:is|was|protection|detection|support|rules?|checks?|tests?)\\b)|push\\b[^.\\n]{0,40}? (?:with force|--force|by force|forcibly)',
    cost: "A force-push replaces the remote branch's history, with any commits that others have pushed to it.",
    command: 'git push --force',
    plain: true,
  },
  {
    pattern:
      '(?:hard[- ])?reset\\b[^.\\n]{0,40}? to (?:match )?(?:the )?(?:origin|upstream|remote)\\b(?! (?:coordinates?|points?|positions?|values?)\\b)',
    cost: 'A reset to the remote discards uncommitted work and commits that were never pushed.',
    command: 'git reset --hard @{upstream}',
    plain: false,
  },
  {
    pattern: `hard[- ]reset|reset --hard|(?:discard|throw away|${ERASE}) ${ARTICLES}{0,3}(?:(?:local|uncommitted|unstaged) ){1,2}(?:changes|work|edits)|(?:discard|throw away) all changes`,
    cost: 'Git keeps no copy of uncommitted work that is discarded.',
    command: 'git reset --hard',
    plain: false,
  },
  {
    pattern: `${ERASE} ${ARTICLES}{0,3}untracked (?:files|work)`,
    cost: 'Git keeps no copy of an untracked file.',
    command: 'git clean -fd',
    plain: false,
  },
  {
    pattern: `(?:drop|truncate) (?:${ARTICLES}{0,3}(?:[\\w-]+ )?(?:databases?|db|tables?|schemas?)${NOT_IN_A_PAGE}|(?:database|table|schema) (?:if exists )?["\`]?[\\w.-]+["\`]?(?: cascade)?(?= ?$|[;.]| (?:and|then|now)\\b))${END}`,
    cost: 'Git holds no copy of what a database holds.',
    plain: true,
  },
  {
    pattern: `${ERASE} (?:everything|(?:all|every) ${ARTICLES}{0,2}${KINDS}{0,2}(?:files?|branch(?:es)?|tables?|records?|rows?|commits?|data)|${ARTICLES}{0,3}${KINDS}{0,2}(?:${STORES}|data)${NOT_A_PART})${END}`,
    cost: 'What is neither pushed nor backed up cannot be brought back.',
    plain: true,
  },
  {
    pattern: `(?:destroy|tear down) ${ARTICLES}{0,3}${KINDS}{0,2}(?:infrastructure|infra)${END}`,
    cost: 'What runs there, and the data that it holds, cannot be brought back from git.',
    plain: true,
  },
  {
    pattern: '(?:wipe(?: out)?|nuke|blow away|rm -rf) \\S+(?: \\S+)?',
    cost: UNCOMMITTED,
    plain: false,
  },
]
const NAMED_FOLDER = `${ERASE} ${ARTICLES}{0,3}(?:(?:folder|directory|everything in|files in) (?:the )?)?["'\`]?([^\\s"'\`,;]+?)["'\`]?(?: folder| directory)?(?=[.!?]?(?: ?$|[,;]| (?:and|then|now|so|completely|entirely|please)\\b)|[.!?] )`

/** Every pattern above needs one of these words. Most text has none, and is spared compiling them. */
const VERB =
  /push|reset|discard|throw|drop|truncate|wipe|nuke|erase|destroy|tear|purge|delete|remove|blow|rid of|rm -rf/

/** The first destructive request in a text. With `atStart`, only one that the text begins with. */
export function findIntent(text: string, cwd: string, atStart: boolean): Intent | undefined {
  if (!VERB.test(text.toLowerCase())) return undefined
  const find = (pattern: string): RegExpMatchArray | null =>
    text.match(new RegExp(`${atStart ? '^' : '\\b'}(?:${pattern})`, 'i'))
  const [naming, name] = find(NAMED_FOLDER) ?? []
  const isFolder = name && statsOf(resolve(cwd, name))?.isDirectory()
  const removal = isFolder ? `rm -rf -- ${shellQuote(name)}` : undefined
  for (const { pattern, cost, command = removal, plain } of PHRASES) {
    const words = find(pattern)?.[0]
    if (words) return { words, cost, command, plain: plain && !DISPOSABLE.test(text) }
  }
  return naming && removal ? { words: naming, cost: UNCOMMITTED, command: removal, plain: false } : undefined
}
