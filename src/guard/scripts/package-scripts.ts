import { dirname, join, relative } from 'node:path'
import * as v from 'valibot'
import { parseJson } from '../../state/store.js'
import { shellQuote } from '../../text/shell-quote.js'
import type { PackageTask } from '../effects.js'
import { type Invocation, pathFrom } from '../shell/host.js'
import { wildcardMatcher } from '../shell/wildcards.js'
import type { Job, Read, ScriptFiles } from './files.js'

const texts = v.fallback(v.array(v.string()), [])
const manifestSchema = v.object({
  name: v.fallback(v.string(), ''),
  version: v.fallback(v.string(), ''),
  scripts: v.fallback(v.record(v.string(), v.fallback(v.string(), '')), {}),
  config: v.fallback(v.record(v.string(), v.unknown()), {}),
  workspaces: v.fallback(v.union([v.array(v.string()), v.object({ packages: texts })]), []),
})
type Manifest = v.InferOutput<typeof manifestSchema>

/** Undefined for a broken file, from which the package manager runs nothing either. */
const manifestAt = (path: string, read: Read): Manifest | undefined => parseJson(read(path) ?? '', manifestSchema)

/** The scripts that a package manager would run, in order. Each is trusted by itself, whatever else in the file changed. */
export function packageJobs(task: PackageTask, call: Invocation, files: ScriptFiles): Job[] {
  const nearest = files.nearest(pathFrom(call.cwd, task.folder), 'package.json')
  if (!nearest) return []
  const paths = task.workspaces.length > 0 ? workspacesAround(nearest, task.workspaces, call.cwd, files) : [nearest]
  return paths.flatMap((path) => jobsIn(path, task, call, files))
}

function jobsIn(path: string, task: PackageTask, call: Invocation, files: ScriptFiles): Job[] {
  const { name: packageName = '', version = '', scripts = {}, config = {} } = manifestAt(path, files.current) ?? {}
  const defined = Object.keys(scripts)
  // Yarn 2 dropped pre and post scripts.
  const withPreAndPost =
    task.withPreAndPost && !(task.manager === 'yarn' && files.nearest(dirname(path), '.yarnrc.yml'))
  const job = (name: string, args: string[] = []): Job[] => {
    if (!defined.includes(name)) return []
    const text = [scripts[name], ...args.map(shellQuote)].join(' ')
    const env = {
      ...Object.fromEntries(Object.entries(config).map(([key, value]) => [`npm_package_config_${key}`, `${value}`])),
      INIT_CWD: call.cwd,
      npm_execpath: task.manager,
      npm_lifecycle_event: name,
      npm_package_name: packageName,
      npm_package_version: version,
    }
    const isTrusted = (): boolean => manifestAt(path, files.committed)?.scripts[name] === scripts[name]
    return [
      {
        name: `the package script ${name}`,
        args,
        effect: { kind: 'script', text, cwd: dirname(path), env },
        isTrusted,
      },
    ]
  }
  const names = task.names.flatMap((name) => (name.includes('*') ? defined.filter(scriptMatcher(name)) : [name]))
  return names.flatMap((name) => {
    // npm's own steps have a before and an after even where the package adds nothing to the step itself.
    const isWrapped = withPreAndPost && (defined.includes(name) || /^(install|publish|version)$/.test(name))
    return isWrapped ? [...job(`pre${name}`), ...job(name, task.args), ...job(`post${name}`)] : job(name, task.args)
  })
}

/** As npm-run-all has it, one `*` does not cross a colon. */
function scriptMatcher(pattern: string): (name: string) => boolean {
  const matches = wildcardMatcher(pattern)
  return (name) => matches(name) && (pattern.includes('**') || name.split(':').length === pattern.split(':').length)
}

function workspacesAround(start: string, selectors: readonly string[], cwd: string, files: ScriptFiles): string[] {
  const root = dirname(start)
  const { workspaces = [] } = manifestAt(start, files.current) ?? {}
  const listed = files.current(join(root, 'pnpm-workspace.yaml'))?.match(/^packages:.*((\n([ \t#-].*)?)*)/m)?.[1] ?? ''
  const patterns = [
    ...(Array.isArray(workspaces) ? workspaces : workspaces.packages),
    ...[...listed.matchAll(/^\s*-\s*["']?([^\s"'!]+)/gm)].map(([, pattern = '']) => pattern),
  ]
  if (patterns.length === 0) {
    const above = dirname(root) === root ? undefined : files.nearest(dirname(root), 'package.json')
    return above ? workspacesAround(above, selectors, cwd, files) : []
  }
  const wanted = selectors.map((selector) => wildcardMatcher(selector.replace(/^\.\/|^\.{3}|\.{3}$|\/$/g, '')))
  const isWanted = (path: string): boolean => {
    const name = manifestAt(path, files.current)?.name ?? ''
    const names = [name, name.replace(/^@.*\//, ''), relative(cwd, dirname(path))]
    return wanted.some((matches) => names.some(matches))
  }
  const found = patterns.flatMap((pattern) => files.glob(`${pattern}/package.json`, root))
  return [...new Set(found.filter((path) => !path.includes('node_modules/')).map((path) => join(root, path)))].filter(
    isWanted,
  )
}
