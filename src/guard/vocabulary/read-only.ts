import { rowOf, type Table } from './table.js'

/**
 * When a program changes no file, ref or service. Both patterns see its arguments unquoted, each after one space, with
 * `_` for white space inside one. awk runs them too, so they keep to POSIX: no `\w`, `(?:`, lookahead or `{2}`.
 */
export interface ReadOnlyForm {
  only?: string
  unless?: string
}

const oneOf = (words: string): string => `(${words.trim().split(/\s+/).join('|')})`

const OPERAND = ' [^ -][^ ]*'
const ANY = '( .*)?'

const GIT_LOOKS = oneOf(`status log diff show blame annotate grep shortlog describe rev-parse rev-list ls-files ls-tree
  ls-remote cat-file for-each-ref show-ref show-branch merge-base name-rev diff-tree diff-index diff-files check-ignore
  check-attr count-objects range-diff cherry version --version`)
const GIT_LISTING = '(-[arv]+|--(all|remotes|verbose|show-current|no-color|(sort|format)=[^ ]*))'
const GIT_FORMS = [
  `${GIT_LOOKS}${ANY}`,
  `(branch|tag)( ${GIT_LISTING})*( (-l|--list|--contains|--merged|--no-merged|--points-at)( ${GIT_LISTING}|${OPERAND})*)?`,
  `(stash (list|show)|worktree list|remote (get-url|show))${ANY}`,
  'remote( -v)?',
]

const SED_ADDRESS = '([0-9]+|[$]|/[^/\\\\[ ]*/)'
const SED_COMMAND = `((${SED_ADDRESS}(,[+]?${SED_ADDRESS})?)?[pdq=]|s/[^/\\\\[ ]*/[^/\\\\ ]*/[gp]*)`

export const READ_ONLY: Table<ReadOnlyForm> = {
  'cat head tail nl wc ls grep egrep fgrep cut tr tac rev paste comm cmp diff column fold od hexdump strings jq': {},
  'cd pwd echo true false sleep seq which type basename dirname realpath readlink stat du df': {},
  'id whoami uname nproc ps pgrep printenv md5sum sha1sum sha256sum shasum': {},
  // bash runs a substitution in the subscript of the name that follows.
  'test [': { unless: ' -v' },
  command: { only: `^ -[vV](${OPERAND})+$` },
  printf: { only: '^ [^-]' },
  date: { only: '^( -u| [+][^ ]*)*$' },
  uniq: { only: '^( -[cdui]+)*$' },
  sort: { unless: ' (-[a-zA-Z]*o|--(o|co))' },
  tree: { unless: ' (-[a-zA-Z]*[oR]|--o)' },
  file: { unless: ' (-[a-zA-Z]*C|--co)' },
  rg: { unless: ' --(pre|hostname-bin)' },
  find: { unless: ' -(delete|exec|ok|fprint|fls)' },
  sed: { only: `^( -[nEr]+)* ${SED_COMMAND}(;_?${SED_COMMAND})*;?(${OPERAND})*$` },
  git: {
    only: `^( -C [^ ]+| --no-pager)* (${GIT_FORMS.join('|')})$`,
    unless: ' (-[a-zA-Z]*O|--(ou|op|ext|exe|upl))',
  },
  gh: {
    only: `^ ((pr|issue|run|release|repo|workflow) (view|list|diff|checks|status)|api)${ANY}$`,
    unless: ' (-[a-zA-Z]*[XfF]|--(method|field|raw-field|input)|DELETE)',
  },
}

export function isReadOnly([program = '', ...args]: readonly string[]): boolean {
  const form = rowOf(READ_ONLY, program)
  if (!form?.only && !form?.unless) return form !== undefined
  const text = args.map((arg) => ` ${arg.replace(/[ \t\n\r]/g, '_')}`).join('')
  return new RegExp(form.only ?? '', 's').test(text) && !(form.unless && text.match(form.unless))
}
