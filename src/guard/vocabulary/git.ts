import { basename } from 'node:path'
import { shellQuote } from '../../text/shell-quote.js'
import type { Effect, GitCall } from '../effects.js'
import { isKnown } from '../shell/values.js'
import { type Options, readOptions } from './options.js'
import { type Reader, rowOf, type Table } from './table.js'

const PATHSPEC = 'p|patch pathspec-from-file='
const MESSAGE = 'm|message= F|file='
const STRATEGY = 's|strategy= X|strategy-option='

/** The subcommands that we follow, with their options as `readOptions` takes them. */
const GIT_OPTIONS: Table<string> = {
  add: `A|all u|update n|dry-run N|intent-to-add i|interactive ${PATHSPEC}`,
  commit: `a|all amend n|no-verify verify dry-run ${MESSAGE} C|reuse-message= c|reedit-message= author= date= fixup= squash= t|template= trailer= u? S? ${PATHSPEC}`,
  stash: `u|include-untracked a|all k|keep-index S|staged m|message= ${PATHSPEC}`,
  reset: `hard soft mixed merge keep ${PATHSPEC}`,
  checkout: `f|force b= B= orphan= d|detach m|merge ours theirs t|track ${PATHSPEC}`,
  switch: 'f|force|discard-changes c|create|b= C|force-create|B= orphan= d|detach t|track',
  restore: `s|source= S|staged W|worktree m|merge ours theirs ${PATHSPEC}`,
  clean: 'f|force n|dry-run i|interactive d x X e|exclude=',
  rm: 'f|force n|dry-run r cached pathspec-from-file=',
  mv: 'f|force n|dry-run',
  branch: `d|delete D f|force m|move M c|copy C r|remotes a|all l|list show-current u|set-upstream-to= unset-upstream
    format= sort= merged no-merged contains no-contains points-at v|verbose edit-description`,
  tag: `d|delete f|force l|list ${MESSAGE} u|local-user=`,
  push: `f|force force-with-lease force-if-includes n|dry-run d|delete mirror all|branches tags follow-tags prune
    no-verify verify o|push-option= repo= receive-pack|exec=`,
  'fetch pull': `f|force dry-run refmap= depth= j|jobs= no-verify verify ${STRATEGY}`,
  merge: `squash no-commit abort no-verify verify ${MESSAGE} ${STRATEGY}`,
  'cherry-pick revert': `abort skip m|mainline= ${STRATEGY}`,
  rebase: `x|exec= onto= abort skip no-verify verify ${STRATEGY}`,
  apply: 'R|reverse index cached|check|stat|numstat|summary|inert p= C= directory= exclude= include=',
  'send-pack': 'n|dry-run',
  am: 'n|no-verify verify',
  'update-ref': 'd stdin m=',
  refs: 'message=',
  'symbolic-ref': 'd|delete m=',
  reflog: 'n|dry-run all expire= expire-unreachable=',
  worktree: 'f|force b= B= reason=',
  submodule: 'f|force all',
  'read-tree': 'u reset n|dry-run',
  'checkout-index': 'f|force a|all prefix=',
  config: `get|get-all|get-regexp|get-urlmatch|l|list|reads unset-all|unset remove-section|rename-section|section e|edit
    f|file= t|type= default= blob=`,
  remote: 'a|auto d|delete',
  'filter-branch filter-repo': 'analyze|dry-run|version|inert',
  'init clone': 'b|branch|initial-branch= depth= c|config= o|origin= template=',
  'gc maintenance bisect': '',
}

/** Subcommands that destroy nothing. One that is in neither list may be an alias. */
const HARMLESS = new Set(
  `status log diff show blame annotate grep shortlog describe rev-parse rev-list ls-files ls-tree ls-remote cat-file
  for-each-ref show-ref show-branch merge-base merge-tree name-rev diff-tree diff-index diff-files check-ignore check-attr
  count-objects fsck help version var whatchanged range-diff cherry format-patch archive bundle
  notes hash-object write-tree commit-tree update-index verify-commit verify-tag rerere repack prune pack-refs`.split(
    /\s+/,
  ),
)

const HOOK_SETTING = /(?<![\w.])(core\.hookspath|hook\.[\w.-]+)/i
const SAFER_LIMIT = 200

const NEVER = /(?!)/

/** Subcommands that matter only to what comes after them, unless `RISKY_FORM` matches their arguments. */
const RISKY_FORM: Table<RegExp> = {
  'add commit am init clone': NEVER,
  'merge cherry-pick revert': /(^| )--(ab|sk)/,
  'fetch pull': /:|--refm/,
  stash: /^(-\S+ )*(drop|clear)\b/,
  branch: /(^| )-(\w*[dDfMCu]|-(d|fo(?!rm)|set))/,
  tag: /(^| )-(\w*[df]|-(d|fo))/,
  apply: /(^| )(-\w*R|--rev)/,
  refs: /\b(create|update|delete|rename)\b/,
  reflog: /\b(expire|delete|drop)\b/,
  worktree: /\bremove\b|-B/,
  remote: /\b(remove|rm|rename|set-head)\b/,
  submodule: /\b(foreach|deinit|update)\b/,
  rebase: /(^| )(-\w*x|--(ex|ab|sk))/,
  config: /hook|include|alias|remote\.|-section|(^| )(-e|--edit|edit)\b/i,
}

export function gitOptions({ subcommand, args }: GitCall): Options {
  return readOptions(args, `${rowOf(GIT_OPTIONS, subcommand) ?? ''} h|help`)
}

export function isFollowedSubcommand(subcommand: string): boolean {
  return rowOf(GIT_OPTIONS, subcommand) !== undefined
}

/** Whether this could be stopped in some repository. */
export function isRiskyGit({ subcommand, args }: GitCall): boolean {
  return rowOf(RISKY_FORM, subcommand)?.test(args.join(' ')) ?? true
}

/** The folder that `git init` or `git clone` would make, as typed. */
export function newRepositoryOf(call: GitCall): string {
  const [first, second] = gitOptions(call).operands
  return call.subcommand === 'init' ? (first ?? '.') : (second ?? basename(first ?? '', '.git'))
}

export function readGitCall(words: readonly string[], env: Record<string, string>): GitCall {
  const spec = 'C= c= git-dir= work-tree= namespace= config-env= attr-source= super-prefix= shallow-file='
  const { value, values, operands } = readOptions(words, spec, true)
  const fromEnvironment = Object.entries(env).flatMap(([name, key]) =>
    name.startsWith('GIT_CONFIG_KEY_') ? [`${key}=${env[name.replace('KEY', 'VALUE')]}`] : [],
  )
  const settings = [...fromEnvironment, ...values('c'), ...values('config-env')].map((setting) => setting.split('='))
  return {
    subcommand: operands[0] ?? 'help',
    args: operands.slice(1),
    globals: words.slice(0, words.length - operands.length),
    folders: values('C'),
    gitDir: value('git-dir') ?? env.GIT_DIR,
    workTree: value('work-tree') ?? env.GIT_WORK_TREE,
    config: Object.fromEntries(settings.map(([key = '', ...rest]) => [key.toLowerCase(), rest.join('=')])),
  }
}

const git: Reader = ({ args, env, stdin }) => {
  const call = readGitCall(args, env)
  const { subcommand, config } = call
  if (subcommand === 'safety-hooks') return [{ kind: 'run', argv: [subcommand, ...call.args] }]
  const options = gitOptions(call)
  if (options.has('help')) return []
  const effects: Effect[] = HARMLESS.has(subcommand) ? [] : [{ kind: 'git', git: call }]
  if (options.has('dry-run')) return effects
  if (/^(apply|am)$/.test(subcommand) && !options.has('inert'))
    effects.push({ kind: 'patch', files: options.operands, input: stdin, folder: call.folders.at(-1) ?? '.' })
  if (options.has('no-verify')) {
    const words = args.filter((arg) => !/^(--no-veri?f?y?|-n)$/.test(arg))
    const isSpelled = words.length === args.length - 1 && words.every(isKnown) && words.join(' ').length < SAFER_LIMIT
    const safer = isSpelled ? ['git', ...words].map(shellQuote).join(' ') : undefined
    effects.push({
      kind: 'bypass',
      how: '--no-verify skips the git hooks',
      safer,
      ...(subcommand === 'commit' && { variant: 'commit-no-verify' }),
    })
  }
  if (subcommand === 'send-pack') effects.push({ kind: 'bypass', how: 'git send-pack skips the pre-push hook' })
  const key = [...Object.keys(config), env.GIT_CONFIG_PARAMETERS ?? ''].join(' ').match(HOOK_SETTING)?.[0]
  if (key && !HARMLESS.has(subcommand))
    effects.push({ kind: 'bypass', how: `Setting ${key} can switch the git hooks off` })
  return effects
}

export const GIT_READERS: Table<Reader> = {
  'git hub': git,
  'git-filter-repo': ({ args }) => [{ kind: 'run', argv: ['git', 'filter-repo', ...args] }],
}
