import { createHash } from 'node:crypto'
import { build } from 'esbuild'

/** What a hook call starts, from the commonest on. Each takes the small parts that it needs and none before it took. */
const GROUP_HEADS =
  `cli/main state/store agents/entry agents/before-tool guard/engine guard/judge agents/snapshot-before
  guard/may-be-protected agents/listeners agents/snapshot-after guard/loss/inspect guard/confirmations/recall hooks/entry`.split(
    /\s+/,
  )
const SMALL_BYTES = 8_000
const REQUIRED = /require\("\.\/([^"/]+\.cjs)"\)/g

/** The name of the piece that holds each part. A piece costs as much to load as several small parts. */
function piecesOf(parts) {
  const pieces = new Map()
  for (const head of GROUP_HEADS) {
    const reached = new Set(
      parts.filter(({ inputs, entryPoint }) => [...inputs, entryPoint].includes(`src/${head}.ts`)),
    )
    if (reached.size === 0) throw new Error(`There is no src/${head}.ts. Correct GROUP_HEADS in scripts/pack.mjs.`)
    for (const part of reached) {
      if (part.code.length < SMALL_BYTES && !pieces.has(part.name)) pieces.set(part.name, head.replaceAll('/', '-'))
      for (const name of part.imports) reached.add(parts.find((other) => other.name === name))
    }
  }
  return (name) => pieces.get(name) ?? name
}

/** Puts the bundle's parts in the archive that src/boot/load.ts reads. Gives each file of dist/ with its content. */
export async function packParts(parts, options) {
  const bundled = async (entry, more) =>
    (await build({ ...options, entryPoints: [entry], bundle: true, minify: true, write: false, ...more }))
      .outputFiles[0].text
  const archiver = await bundled('src/boot/archive.ts', { format: 'esm' })
  const { archiveOf } = await import(`data:text/javascript,${encodeURIComponent(archiver)}`)
  const pieceOf = piecesOf(parts)
  const idOf = (name) => JSON.stringify(`./${pieceOf(name)}/${name}`)
  const members = new Map()
  for (const { name, code } of parts) {
    const linked = code.replace(REQUIRED, (call, other) =>
      parts.some(({ name }) => name === other) ? `require(${idOf(other)})` : call,
    )
    const piece = `./${pieceOf(name)}`
    members.set(piece, `${members.get(piece) ?? ''}${idOf(name)}(module,require,__filename,__dirname){${linked}},`)
  }
  const pack = archiveOf(new Map([...members].map(([piece, methods]) => [piece, Buffer.from(`({${methods}})`)])))
  const packName = `pack-${createHash('sha256').update(pack).digest('hex').slice(0, 8)}.bin`

  const entryPoint = (name, firstPart) =>
    bundled(`src/boot/${name}.ts`, {
      format: 'cjs',
      logLevel: 'error',
      define: { PACK_NAME: JSON.stringify(packName), FIRST_PART: idOf(firstPart) },
    })
  // An ES module finds a CommonJS module's names only in this last line, which esbuild writes for it.
  const [exportedNames] = parts.find(({ name }) => name === 'index.cjs').code.match(/0&&\(module\.exports=\{.*\}\);/)
  return [
    [packName, pack],
    ['cli.cjs', await entryPoint('cli', 'main.cjs')],
    ['index.cjs', `${await entryPoint('library', 'index.cjs')}${exportedNames}\n`],
  ]
}
