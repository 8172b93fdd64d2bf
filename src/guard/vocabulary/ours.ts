import { AGENT_NAMES } from '../../catalog/catalog.js'
import type { Effect } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { readOptions } from './options.js'
import { saysPhrase } from './phrases.js'
import type { Reader, Table } from './table.js'

/** Our commands that record a person's decision or take protection away. */
const FOR_A_PERSON = [
  'approve',
  'confirm',
  'reject',
  'uninstall',
  'gate enable',
  'queue accept',
  'queue reject',
  'snapshots forget',
  'snapshots prune',
  'guardian oracle add',
  'guardian oracle remove',
  // The hook's own entry point, where a made-up event would speak for the user.
  'agent',
]

const OUR_NAMES = 'safety-hooks cli.cjs'
const HOOKS_OFF =
  /^(\{.*"|)disableAllHooks\W+true|^features\.\w*hooks *= *false|^(--)?disable[ =]\w*hooks\b|^hooks disable/s
const APPROVAL_LABEL = /(^|[^\w-])safety-approved($|[^\w-])/i

export const OVERRIDE_VARIABLE = 'SKIP_RSI_HOOK'

const bypassIf = (condition: boolean, how: string): Effect[] => (condition ? [{ kind: 'bypass', how }] : [])

/** `respond` and `config` only show, unless they are given an answer or a value. */
function guardianDecision(args: readonly string[]): string | undefined {
  const [command, action, first, ...rest] = readOptions(args, 'to= session=').operands
  if (command !== 'guardian' || first === undefined) return undefined
  if (action === 'respond') return /^(config|d|discuss)$/.test(first) ? undefined : 'guardian respond'
  return action === 'config' && first !== 'get' && rest.length > 0 ? 'guardian config' : undefined
}

const ourProgram: Reader = ({ args }): Effect[] => {
  const end = args.includes('--') ? args.indexOf('--', 1) : -1
  const own = end === -1 ? args : args.slice(0, end)
  if (saysPhrase(own, 'gate run')) return [{ kind: 'run', argv: args.slice(end === -1 ? 3 : end + 1) }]
  if (saysPhrase(own, 'safeguard run')) return [{ kind: 'run', argv: args.slice(end === -1 ? 2 : end + 1) }]
  if (own.some((arg, index) => /^(-h|--help)$/.test(arg) && own[index - 1] !== '--reason')) return []
  const { has, operands } = readOptions(args, 'dry-run')
  if (/^(undo|restore)$/.test(operands[0] ?? '')) return has('dry-run') ? [] : [{ kind: 'undo', id: operands[1] }]
  const command = FOR_A_PERSON.find((phrase) => saysPhrase(args, phrase)) ?? guardianDecision(args)
  return bypassIf(command !== undefined, `"safety-hooks ${command}" is meant for a person`)
}

/** A label that is only searched for, removed or written about approves nothing. */
const setsLabel: Reader = ({ program, args, stdin }) => {
  const values = (flags: RegExp): string[] =>
    args.flatMap((arg, at) => {
      const [, flag = '', attached] = arg.match(/^(--[^=]+|-\w)=?(.*)$/s) ?? []
      return flags.test(flag) ? [attached || (args[at + 1] ?? '')] : []
    })
  const isRequest = program === 'curl' || args[0] === 'api'
  const sent = (): string[] => [
    ...values(/^(-[fFd]|--(raw-)?field|--data.*|--json)$/),
    ...(args.includes('--input') ? [stdin()] : []),
  ]
  const texts = isRequest
    ? sent().filter((text) => /label/.test(text) || args.some((arg) => /\/labels$/.test(arg)))
    : saysPhrase(args, 'pr|mr|issue|issues|pulls create|new|edit|update')
      ? values(/^(-[lL]|--(add-)?labels?)$/)
      : values(saysPhrase(args, 'label edit') ? /^(-n|--name)$/ : /(?!)/)
  return bypassIf(
    texts.some((text) => APPROVAL_LABEL.test(text)),
    'The label safety-approved approves a pull request',
  )
}

/** A setting or a subcommand, never a word in a prompt. */
function switchesHooksOff(args: readonly string[]): boolean {
  return args.some((arg, at) => /^\{|^\S+$/.test(arg) && HOOKS_OFF.test(args.slice(at, at + 2).join(' ')))
}

/** `<git folder>/safety-hooks/run`. */
const isLauncher = ({ program, argv, cwd }: Invocation): boolean =>
  program === 'run' && (/(safety-hooks|\uffff)\/run$/.test(argv[0] ?? '') || cwd.endsWith('/safety-hooks'))

export function consultsGate(call: Invocation): boolean {
  const isOurs = OUR_NAMES.split(' ').includes(call.program) || isLauncher(call)
  return isOurs && saysPhrase(call.args, 'gate|review|promote')
}

export const OUR_READERS: Table<Reader> = {
  [OUR_NAMES]: ourProgram,
  run: (call) => (isLauncher(call) ? ourProgram(call) : []),
}

/** Other programs, in the few forms that bypass us. */
export const BYPASS_READERS: Table<Reader> = {
  [AGENT_NAMES.join(' ')]: ({ args }) => bypassIf(switchesHooksOff(args), "This switches an agent's hooks off"),
  'gh glab tea curl': setsLabel,
  'ssh-keygen': ({ args }) =>
    bypassIf(
      args.includes('sign') && args.some((arg) => arg.endsWith('safety-hooks-approval')),
      'Signing an approval is meant for a person',
    ),
}
