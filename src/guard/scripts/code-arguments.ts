import { dirname } from 'node:path'
import { readOptions } from '../vocabulary/options.js'

/** How a Python or JavaScript file is started. */
export interface Start {
  path: string
  text: string
  language: 'python' | 'javascript'
  args: string[]
  env: Record<string, string | undefined>
}

/** The expressions by which a program finds itself and its arguments. An environment variable is `$NAME`. */
export function givenTo({ path, text, language, args, env }: Start): Map<string, string[]> {
  const itself = ['__file__', '__filename', 'import.meta.url', 'import.meta.filename']
  return new Map<string, string[]>([
    ...itself.map((name): [string, string[]] => [name, [path]]),
    ...Object.entries(env).map(([name, value = '']): [string, string[]] => [`$${name}`, [value]]),
    ['__dirname', [dirname(path)]],
    ['import.meta.dirname', [dirname(path)]],
    ['sys.argv', [path, ...args]],
    ['sys.argv[1:]', args],
    ['process.argv', ['node', path, ...args]],
    ['process.argv.slice(2)', args],
    ...(language === 'python' ? byArgparse(text, args) : []),
  ])
}

/** Spells `const [from, to] = process.argv.slice(2)` as one assignment for each name. */
export function withArgumentsNamed(code: string): string {
  return code.replace(
    /\b(?:const|let) \[([\w\s,]*)\] = process\.argv(\.slice\(2\))?(?=\s*[;\n])/g,
    (_, names: string, sliced) =>
      names
        .split(',')
        .flatMap((name, index) =>
          name.trim() ? [`const ${name.trim()} = process.argv[${index + (sliced ? 2 : 0)}]`] : [],
        )
        .join(';'),
  )
}

/** The plain values in what `parse_args` gives. */
function byArgparse(source: string, args: readonly string[]): [string, string[]][] {
  const holder = source.match(/(\w+)\s*=\s*[\w.]*parse_args\(\)/)?.[1]
  if (!holder || /add_subparsers|nargs/.test(source)) return []
  const declarations = source.matchAll(/\.add_argument\(\s*((?:["'][\w-]+["']\s*,?\s*)+)((?:[^()]|\([^()]*\))*)\)/g)
  const declared = [...declarations].map(([, quoted = '', settings = '']) => ({
    names: quoted.match(/\w[\w-]*/g) ?? [],
    isOption: /^.-/.test(quoted),
    takesValue: !settings.includes('action='),
    fallback: settings.match(/\bdefault=(?:Path\()?["']([^"']+)["']\)?\s*(?:,|$)/)?.[1],
  }))
  const options = declared.filter(({ isOption }) => isOption)
  const { value, operands } = readOptions(
    args,
    options.map(({ names, takesValue }) => names.join('|') + (takesValue ? '=' : '')).join(' '),
  )
  return declared.flatMap(({ names, isOption, fallback }): [string, string[]][] => {
    const name = names.at(-1) ?? ''
    const given = (isOption ? value(name) : operands.shift()) || fallback
    return given ? [[`${holder}.${name.replaceAll('-', '_')}`, [given]]] : []
  })
}
