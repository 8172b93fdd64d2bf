import { system } from '../../fs/system.js'
import type { Effect, WriteMode } from '../effects.js'
import { pathFrom } from '../shell/host.js'
import { inEveryReading, type Options, readOptions } from './options.js'
import type { Reader, Table } from './table.js'

const writes = (paths: readonly string[], mode: WriteMode): Effect[] =>
  paths.map((path) => ({ kind: 'write', path, mode }))

function withOptions(spec: string, read: (options: Options) => Effect[]): Reader {
  return ({ args }) => {
    const options = readOptions(args, `${spec} help|version|inert`)
    return options.has('inert') ? [] : read(options)
  }
}

/** The last operand is the destination, unless it is the value of an option that we do not know. */
function withDestination(spec: string, read: (options: Options) => Effect[]): Reader {
  // The plain reading comes last, or what it copies would count as saved in the others.
  return ({ args }) =>
    inEveryReading(args, `${spec} help|version|inert`, false, (options) => (options.has('inert') ? [] : [options]))
      .reverse()
      .flatMap(read)
}

function transfer(kind: 'copy' | 'move'): Reader {
  const options = 't|target-directory= T|no-target-directory S|suffix= n|no-clobber|i|interactive|b|backup|keeps'
  return withDestination(options, ({ has, value, operands }) => {
    const destination = value('target-directory') ?? operands.at(-1)
    const sources = has('target-directory') ? operands : operands.slice(0, -1)
    if (destination === undefined || sources.length === 0) return []
    const intoFolder = has('no-target-directory') ? false : undefined
    return [{ kind, sources, destination, overwrites: !has('keeps'), intoFolder }]
  })
}

/** An editor that works in place when told to, and takes its program as the first operand unless an option gives it. */
function inPlace(spec: string): Reader {
  return ({ args }) => {
    const { has, operands } = readOptions(args, spec)
    return has('in-place') ? writes(operands.filter(Boolean).slice(has('program') ? 0 : 1), 'edit') : []
  }
}

/** For a program that expands patterns itself. */
export function removalOfPatterns(patterns: readonly string[], recursive: boolean): Effect {
  return { kind: 'script', text: `rm ${recursive ? '-r' : ''} -- $@`, args: ['sh', ...patterns], env: { IFS: '\n' } }
}

const RSYNC = `n|dry-run|list-only|inert del|delete-before|delete-after|delete-during|delete-delay|delete-excluded|delete exclude=
  e|rsh= include= f|filter= exclude-from= files-from= chmod= u|update|b|backup|ignore-existing|keeps`

/** `host:path`, as rsync reads it. */
export const isRemotePath = (path: string): boolean => /^[^/]*:/.test(path)

const SYSTEM_FOLDER =
  /^\/(\*|usr(\/(s?bin|lib(64)?|share))?|etc(\/(ssh|ssl|sudoers\.d|pam\.d|systemd))?|var(\/(lib|log))?|s?bin|lib(64)?|boot|dev|home|root|opt|System|Library|Users)?(\/\*)?$/

/** Making a hook executable switches nothing off. */
const changesModes: Reader = ({ args, cwd }) => {
  const words = args.filter((arg) => !/^-([Rvfch]+$|-)/.test(arg))
  const [mode = '', ...paths] = args.some((arg) => arg.startsWith('--ref')) ? ['', ...words] : words
  const isWhole = (path: string): boolean =>
    SYSTEM_FOLDER.test(path) || (path === system().homedir() && /^\d+$/.test(mode))
  const wholes = args.some((arg) => /^(-[a-z]*R|--rec)/.test(arg))
    ? paths.filter((path) => isWhole(pathFrom(cwd, path)))
    : []
  const wipes = wholes.map((path): Effect => ({ kind: 'wipe', loss: `the owners or modes of all files in ${path}` }))
  return /^([ugoa]*\+[rwxX]+|0?7[0-7]{2})$/.test(mode) ? wipes : [...wipes, ...writes(paths, 'touch')]
}

/** A download changes the files that it lands on. Of a folder, we cannot tell which. */
const fetched = (sources: readonly string[], destination: string): Effect[] =>
  sources.some(isRemotePath) && !isRemotePath(destination) && /\.\w+$/.test(destination)
    ? writes([destination], 'replace')
    : []

export const FILE_READERS: Table<Reader> = {
  'rm grm srm': withOptions('r|R|recursive', ({ has, operands }) => [
    { kind: 'remove', paths: operands, recursive: has('recursive') },
  ]),
  unlink: withOptions('', ({ operands }) => [{ kind: 'remove', paths: operands, recursive: false }]),
  'rimraf del del-cli premove': withOptions('dry-run|inert', ({ operands }) => [removalOfPatterns(operands, true)]),
  shx: ({ args }) => [{ kind: 'run', argv: args }],
  shred: withOptions('u|remove n|iterations= s|size=', ({ operands }) => writes(operands, 'replace')),
  truncate: withOptions('s|size= r|reference=', ({ value, operands }) =>
    writes(operands, /^[+>]/.test(value('size') ?? '') ? 'edit' : 'replace'),
  ),
  tee: ({ args, stdin }) => {
    const { has, operands } = readOptions(args, 'a|append')
    return operands.map((path) => ({ kind: 'write', path, mode: has('append') ? 'edit' : 'replace', content: stdin }))
  },
  dd: ({ args }) => {
    const outputs = args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3))
    return writes(outputs, args.some((arg) => /^oflag=.*append/.test(arg)) ? 'edit' : 'replace')
  },
  cp: transfer('copy'),
  install: withOptions('d|directory m|mode= o|owner= g|group= t|target-directory=', ({ has, values, operands }) =>
    has('directory') ? [] : [{ kind: 'run', argv: ['cp', '--', ...operands, ...values('target-directory')] }],
  ),
  mv: transfer('move'),
  ln: withOptions('f|force', ({ has, operands }) => {
    const [targets, path = '.'] = operands.length > 1 ? [operands.slice(0, -1), operands.at(-1)] : [operands]
    return targets.map((target) => ({ kind: 'link', target, path, overwrites: has('force') }))
  }),
  rsync: withDestination(RSYNC, ({ has, values, operands }) => {
    const [sources, destination] = [operands.slice(0, -1), operands.at(-1) ?? '']
    if (sources.length === 0) return []
    if (has('delete')) return [{ kind: 'mirror', sources, destination, excluded: values('exclude') }]
    if (has('exclude', 'include', 'filter', 'exclude-from', 'files-from')) return []
    if (operands.some(isRemotePath)) return fetched(sources, destination)
    const contents = sources.map((source) => source.replace(/\/$/, '/.'))
    return [{ kind: 'copy', sources: contents, destination, overwrites: !has('keeps') }]
  }),
  mkdir: withOptions('m|mode=', ({ operands }) => operands.map((path) => ({ kind: 'make-folder', path }))),
  touch: withOptions('d|date= r|reference= t=', ({ operands }) => writes(operands, 'touch')),
  'chmod chown chgrp chattr setfacl': changesModes,
  scp: withOptions('P= i= o= F= J=', ({ operands }) => fetched(operands.slice(0, -1), operands.at(-1) ?? '')),
  sort: withOptions('o|output= k|key= t=', ({ values }) => writes(values('output'), 'edit')),
  sd: withOptions('p|preview|inert f|flags=', ({ operands }) => writes(operands.slice(2), 'edit')),
  'awk gawk': withOptions('i|include= f|file= v= F=', ({ has, value, operands }) =>
    value('include') === 'inplace' ? writes(operands.slice(has('file') ? 0 : 1), 'edit') : [],
  ),
  'sed gsed': inPlace('i|in-place? e|expression|f|file|program='),
  'perl ruby': inPlace('i|in-place? e|E|program= M= I='),
  yq: inPlace('i|inplace|in-place'),
  'sponge vi vim nvim nano ed ex emacs': withOptions('c=', ({ operands }) => writes(operands, 'edit')),
  'curl wget': ({ program, args }) => {
    const spec = program === 'curl' ? 'o|output= H|header= d|data= X|request= u|user=' : 'O|output-document|output='
    const { has, values } = readOptions(args, `${spec} C|continue-at|continue`)
    return writes(
      values('output').filter((path) => path !== '-'),
      has('continue') ? 'edit' : 'replace',
    )
  },
  patch: ({ args, stdin }) => {
    const { has, value, values, operands } = readOptions(args, 'R|reverse p|strip= i|input= d|directory= dry-run|inert')
    const [file] = operands
    if (has('inert')) return []
    if (has('reverse') && !has('input')) return [{ kind: 'run', argv: ['git', 'apply', '--reverse'] }]
    if (file !== undefined) return writes([file], 'edit')
    return [{ kind: 'patch', files: values('input'), input: stdin, folder: value('directory') ?? '.' }]
  },
  'find gfind': ({ args }) =>
    args.some((arg) => /^-(delete|exec|execdir|ok|okdir)$/.test(arg)) ? [{ kind: 'find', args }] : [],
  'fd fdfind': ({ args }) => {
    const start = args.findIndex((arg) => /^(-x|-X|--exec|--exec-batch)$/.test(arg))
    if (start === -1) return []
    const command = args.slice(start + 1)
    const { has, value, operands } = readOptions(
      args.slice(0, start),
      'e|extension= t|type= d|max-depth= E|exclude= g|glob',
    )
    const [pattern = '.', ...folders] = operands
    const tests = [
      ...(has('glob') ? ['-iname', pattern] : ['-iregex', `.*(${pattern.replace(/^\^/, '/')})[^/]*`]),
      ...(has('extension') ? ['-name', `*.${value('extension')}`] : []),
      ...(has('type') ? ['-type', value('type')?.charAt(0) ?? ''] : []),
    ]
    const action = ['-exec', ...command, ...(command.includes('{}') ? [] : ['{}']), ';']
    return [
      {
        kind: 'find',
        args: ['-E', ...folders, '-mindepth', '1', '-name', '.git', '-prune', '-o', ...tests, ...action],
      },
    ]
  },
}
