import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync)

/** Each shell with an awk, of those that are installed. The filter prefers `mawk`. macOS has `original-awk`. */
const TOOL_SETS = [
  { sh: 'sh', mawk: 'awk' },
  { sh: 'bash', mawk: 'original-awk' },
  { sh: 'bash', mawk: 'gawk' },
  { sh: 'busybox', awk: 'busybox', mawk: 'busybox', dd: 'busybox' },
].filter((set) => Object.values(set).every(onPath))

const STAND_IN_NODE = `#!/bin/sh
[ "$1" != --version ] || exec echo v20.0.0
printf %s "$SAFETY_HOOKS_PAYLOAD_START" >"$HANDED_OVER.start"
exec cat >"$HANDED_OVER"
`
const handedOver = (file) =>
  Buffer.concat([Buffer.from(unescape(readFileSync(`${file}.start`, 'latin1')), 'latin1'), readFileSync(file)])

/** Gives payloads to the installed launcher with a stand-in for Node, which keeps what it is handed. */
export function filterOf({ root, write, sh, env }) {
  for (const [at, set] of TOOL_SETS.entries()) {
    mkdirSync(join(root, `tools${at}`))
    for (const [name, program] of Object.entries(set)) {
      // busybox goes by the name that it is called by.
      if (program === 'busybox' && name === 'mawk')
        write(`../tools${at}/mawk`, '#!/bin/sh\nexec busybox awk "$@"\n', { mode: 0o755 })
      else symlinkSync(onPath(program), join(root, `tools${at}`, name))
    }
    write(`../tools${at}/node`, STAND_IN_NODE, { mode: 0o755 })
  }
  let count = 0
  /** `handedOver` is undefined where the filter answered. The tool sets take turns. */
  async function ask(calls) {
    const files = calls.map(() => join(root, `call${count++}`))
    const lines = calls.map(({ agent, payload }, at) => {
      write(files[at], payload)
      const tools = join(root, `tools${at % TOOL_SETS.length}`)
      return `rm -f .git/safety-hooks/agents/reads/*; PATH='${tools}':$PATH HANDED_OVER='${files[at]}.node' \
        sh .git/safety-hooks/run agent ${agent} <'${files[at]}' >'${files[at]}.said' 2>&1`
    })
    write('../ask.sh', lines.join('\n'))
    await sh('. ../ask.sh', { env })
    return files.map((file) => ({
      said: readFileSync(`${file}.said`, 'utf8'),
      handedOver: existsSync(`${file}.node`) ? handedOver(`${file}.node`) : undefined,
    }))
  }
  return { ask, toolSets: TOOL_SETS.length }
}
