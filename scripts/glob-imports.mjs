import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const GLOB = /import\.meta\.glob<\w+>\('\.\/\*\/([\w.]+)', \{ eager: true, import: '(\w+)' \}\)/

/** Spells out Vite's `import.meta.glob`, which the tests have built in, as a static import from each folder. */
export const globImports = {
  name: 'glob-imports',
  setup(build) {
    build.onLoad({ filter: /src.rules.list\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8')
      const [call, file, name] = source.match(GLOB)
      const found = readdirSync(dirname(path))
        .sort()
        .map((folder) => `./${folder}/${file}`)
        .filter((match) => existsSync(join(dirname(path), match)))
      const imports = found.map((match, at) => `import { ${name} as match${at} } from '${match}'\n`)
      const entries = found.map((match, at) => `'${match}': match${at}`)
      return { loader: 'ts', contents: imports.join('') + source.replace(call, `{ ${entries.join(', ')} }`) }
    })
  },
}
