// Bundles src/ into dist/. Each `await import()` becomes a part of its own that starts only when reached.

import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, transform } from 'esbuild'
import { globImports } from './glob-imports.mjs'
import { licenceNotices } from './licences.mjs'
import { packParts } from './pack.mjs'
import { writePublicTypes } from './public-types.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const dist = join(root, 'dist')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
// Otherwise esbuild turns such a pattern into a call, which it keeps though unused, and which is slow to run.
const supported = { 'regexp-unicode-property-escapes': true }
const target = { platform: 'node', target: 'node20', supported }

const bundle = await build({
  ...target,
  absWorkingDir: root,
  entryPoints: { main: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  chunkNames: '[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  mainFields: ['module', 'main'],
  loader: { '.awk': 'text', '.sh': 'text', '.yml': 'text' },
  define: { PROGRAM_VERSION: JSON.stringify(version) },
  plugins: [globImports],
  legalComments: 'none',
  metafile: true,
  write: false,
})

// esbuild splits only ES modules, but Node starts CommonJS sooner, so each part is converted afterwards.
const toCommonJs = {
  ...target,
  format: 'cjs',
  minify: true,
  logOverride: { 'commonjs-variable-in-esm': 'silent' },
  supported: { ...supported, 'dynamic-import': false },
  define: { 'import.meta.url': '__filename' },
}
// A part's exports never change once it has started, so one plain object serves in place of a getter for each.
const withPlainExports = (text) =>
  text.replace(
    /\nexport \{([^}]*)\};\n$/,
    (_, names) => `\nmodule.exports = {${names.replace(/(\S+) as ([\w$]+)/g, '$2: $1')}};`,
  )
const KEEPS_EXPORTS = /^src\/|node_modules\/(valibot|unbash)\//
const parts = []
for (const { path, text } of bundle.outputFiles) {
  const name = basename(path)
  const output = bundle.metafile.outputs[`dist/${name}`]
  const inputs = Object.keys(output.inputs)
  const imports = output.imports.flatMap(({ path, kind, external }) =>
    kind === 'import-statement' && !external ? basename(path) : [],
  )
  // Another package may export a variable that changes, and the library's exports are found by their form.
  const isPlain = name !== 'index.cjs' && inputs.length > 0 && inputs.every((input) => KEEPS_EXPORTS.test(input))
  parts.push({
    name,
    inputs,
    imports,
    entryPoint: output.entryPoint,
    code: (await transform(isPlain ? withPlainExports(text) : text, toCommonJs)).code,
  })
}

rmSync(dist, { recursive: true, force: true })
mkdirSync(dist)
for (const [name, code] of await packParts(parts, { ...target, absWorkingDir: root }))
  writeFileSync(join(dist, name), code)
chmodSync(join(dist, 'cli.cjs'), 0o755)
writeFileSync(join(dist, 'LICENSES.txt'), licenceNotices(root, Object.keys(bundle.metafile.inputs)))
writePublicTypes(root, join(dist, 'types'))
