import type { Effect, PackageTask } from '../effects.js'
import { inEveryReading, type Options, readOptions } from './options.js'
import { type Reader, type Table, variablesIn } from './table.js'

// Programs that run a task by its name, from package.json or a Makefile.

const PLACES = 'prefix|C|dir|cwd|folder= F|filter|workspace= r|recursive|ws|workspaces|every'
const FLAGS = 'ignore-scripts if-present s|silent parallel stream bun'
/** The managers' own words, which no script of the same name replaces. */
const OWN_WORDS =
  /^(add|audit|cache|config|create|dlx|env|exec|import|info|init|link|list|ln|ls|outdated|pm|prune|rebuild|remove|rm|store|uninstall|unlink|unpublish|up|update|upgrade|why|x)$/
const LIFECYCLES: Table<string[]> = {
  install: ['install', 'prepare'],
  pack: ['prepack', 'prepare', 'postpack'],
  publish: ['prepublishOnly', 'prepack', 'prepare', 'postpack', 'publish'],
  version: ['version'],
}
const ALIASES: Table<string> = {
  i: 'install',
  ci: 'install',
  t: 'test',
  tst: 'test',
  'run-script': 'run',
  rum: 'run',
  urn: 'run',
}

const task = (manager: string, names: string[], more: Partial<PackageTask> = {}): Effect => ({
  kind: 'package-script',
  ...{ manager, names, args: [], folder: '.', workspaces: [], withPreAndPost: true, ...more },
})

const placeOf = ({ has, value, values }: Options): Partial<PackageTask> => ({
  folder: value('folder') ?? '.',
  workspaces: has('every') && !has('workspace') ? ['*'] : values('workspace'),
  withPreAndPost: !has('ignore-scripts'),
})

const npm: Reader = ({ args }) =>
  // Behind an operand, an unknown option is read both ways.
  inEveryReading(['npm', ...args], `${PLACES} w|workspace= ${FLAGS}`, false, (options) => {
    const [, typed = '', ...rest] = options.operands
    const action = ALIASES[typed] ?? typed
    if (Object.hasOwn(LIFECYCLES, action)) return lifecycle('npm', action, rest, options)
    const [name, ...given] =
      action === 'run' ? rest : /^(test|start|stop|restart)$/.test(action) ? [action, ...rest] : []
    return name ? [task('npm', [name], { ...placeOf(options), args: given })] : []
  })

function lifecycle(manager: string, action: string, operands: readonly string[], options: Options): Effect[] {
  const runsOwn = !options.has('ignore-scripts') && (action !== 'install' || operands.length === 0)
  const own = runsOwn ? [task(manager, LIFECYCLES[action] ?? [], placeOf(options))] : []
  return [{ kind: 'unread', what: `${manager} ${action}` }, ...own]
}

/** pnpm, yarn and bun: `run` may be left out, all that follows the name is the script's, and a program will do too. */
function shorthand(manager: string, args: readonly string[], outer: Partial<PackageTask> = {}, runs = false): Effect[] {
  const spec = `${PLACES} ${FLAGS} w A|all|every e|eval|p|print|code=`
  return inEveryReading(args, spec, true, (options) => {
    const [typed = manager === 'yarn' && args.length === 0 ? 'install' : '', ...rest] = options.operands
    const { folder, workspaces, withPreAndPost } = placeOf(options)
    const place = {
      withPreAndPost,
      ...outer,
      ...(folder !== '.' && { folder }),
      ...(workspaces?.length && { workspaces }),
    }
    const name = runs ? typed : (ALIASES[typed] ?? typed)
    if (name === '' || options.has('code')) return []
    if (!runs) {
      if (name === 'run') return shorthand(manager, rest, place, true)
      if (name === 'workspace') return shorthand(manager, rest.slice(1), { ...place, workspaces: rest.slice(0, 1) })
      if (name === 'workspaces')
        return shorthand(manager, rest.slice(rest[0] === 'foreach' ? 1 : 0), { ...place, workspaces: ['*'] })
      if (Object.hasOwn(LIFECYCLES, name)) return lifecycle(manager, name, rest, options)
      if (manager === 'bun' && /^(test|build)$/.test(name)) return [{ kind: 'unread', what: `bun ${name}` }]
      if (OWN_WORDS.test(name)) return []
    }
    const given = rest.slice(rest[0] === '--' ? 1 : 0)
    const isFile = manager === 'bun' && /\.[cm]?[jt]sx?$/.test(name)
    return [task(manager, [name], { ...place, args: given, otherwise: [...(isFile ? ['node'] : []), name, ...given] })]
  })
}

const runAll: Reader = ({ args }) =>
  readOptions(args, 'max-parallel= npm-path=').operands.map((words) => {
    const [name = '', ...given] = words.split(/\s+/).filter((word) => word !== '--')
    return task('npm', [name], { args: given })
  })

const concurrently: Reader = ({ args }) =>
  readOptions(args, 'n|names= c|prefix-colors= p|prefix= m|max-processes= s|success=').operands.map((text) => {
    const [, manager, name] = text.match(/^(npm|pnpm|yarn|bun):(\S+)/) ?? []
    return manager && name ? task(manager, [name]) : { kind: 'script', text }
  })

const inWorkspaces: Reader = ({ program, args }) => {
  const { has, values, operands, dashesAt } = readOptions(args, 'F|filter|scope= concurrency= dry-run|dry')
  const names = operands.slice(operands[0] === 'run' ? 1 : 0, dashesAt)
  if (has('dry') || (program === 'lerna' && operands[0] !== 'run')) return []
  return [task(program, names, { workspaces: has('scope') ? values('scope') : ['*'] })]
}

const MAKE = `C|directory= f|makefile|file= I|include-dir= o|old-file= W|what-if= j|jobs? l|load-average?
  n|just-print|dry-run|recon|q|question|t|touch|v|version|h|help|inert`

const make: Reader = ({ args }) => {
  const { has, values, operands } = readOptions(args, MAKE)
  const goals = operands.filter((operand) => !/^\w+=|^[\d.]+$/.test(operand))
  const folder = values('directory').reduce((from, to) => (to.startsWith('/') ? to : `${from}/${to}`), '.')
  return has('inert') ? [] : [{ kind: 'make', folder, files: values('file'), goals, variables: variablesIn(operands) }]
}

export const TASK_READERS: Table<Reader> = {
  npm,
  'pnpm yarn bun': ({ program, args }) => shorthand(program, args),
  node: ({ args }) => {
    const { value, operands } = readOptions(args, 'run=', true)
    const name = value('run')
    return name ? [task('node', [name], { args: operands, withPreAndPost: false })] : []
  },
  'npm-run-all npm-run-all2 run-s run-p': runAll,
  concurrently,
  'turbo lerna': inWorkspaces,
  'make gmake': make,
}
