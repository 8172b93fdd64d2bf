import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { runInThisContext } from 'node:vm'
import { shellCall, wiredRepository } from './claude-hooks.mjs'

const NO_SNAPSHOTS = 'snapshots: { enabled: false }'
const READ_ONLY = shellCall('git status --short && grep -rn "needle" d1 | head -20')
const HARMLESS = shellCall('npm test -- --run && git status --short | head -20')
const ASKED = shellCall('git reset --hard')
const STOPPED = { ...ASKED, permission_mode: 'bypassPermissions' }

/** Replaces the archive and its bytecode cache by a file for each part, which Node's own `require` loads. */
function unpack(runtime) {
  const pack = readFileSync(
    join(
      runtime,
      readdirSync(runtime).find((name) => name.endsWith('.bin')),
    ),
  )
  const start = 4 + pack.readUInt32LE()
  for (const [, at, length] of pack.toString('utf8', 4, start).matchAll(/\S+ (\d+) (\d+)/g)) {
    const piece = runInThisContext(pack.subarray(start + Number(at)).toString('utf8', 0, Number(length)))
    for (const [id, part] of Object.entries(piece)) {
      const code = `${part}`.replace(/require\("\.\/[^"/]+\//g, 'require("./')
      writeFileSync(join(runtime, basename(id)), code.slice(code.indexOf('{') + 1, -1))
    }
  }
  writeFileSync(join(runtime, 'cli.cjs'), readFileSync(join(runtime, 'main.cjs')))
}

export default function guard(bench) {
  const { bareNode, compare, ratio, memory, peakMegabytes } = bench
  const usual = wiredRepository(bench, 'usual')
  const unsaved = wiredRepository(bench, 'unsaved', NO_SNAPSHOTS)
  const split = wiredRepository(bench, 'split', NO_SNAPSHOTS)
  unpack(join(split.work, '.git/safety-hooks/runtime'))
  const edit = {
    tool_name: 'Edit',
    tool_input: { file_path: join(usual.work, 'd1/f2.txt'), old_string: '1', new_string: '2' },
  }
  const times = compare(
    {
      bareNode,
      readOnly: () => usual.fire('PreToolUse', READ_ONLY),
      peerReadOnly: () => usual.peer(READ_ONLY),
      unsaved: () => unsaved.fire('PreToolUse', HARMLESS),
      split: () => split.fire('PreToolUse', HARMLESS),
      saved: () => usual.fire('PreToolUse', HARMLESS),
      peerHarmless: () => usual.peer(HARMLESS),
      stopped: () => usual.fire('PreToolUse', STOPPED, true),
      asked: () => usual.fire('PreToolUse', ASKED, true),
      peerStopped: () => usual.peer(STOPPED, true),
      edit: () => usual.fire('PreToolUse', edit),
    },
    61,
  )
  ratio('a read-only command / cc-safety-net', times.readOnly, times.peerReadOnly, 0.1)
  ratio('a harmless command that saves nothing / cc-safety-net', times.unsaved, times.peerHarmless, 0.55)
  ratio('a harmless command that takes a snapshot / cc-safety-net', times.saved, times.peerHarmless, 0.85)
  ratio('a command that is stopped / cc-safety-net', times.stopped, times.peerStopped, 1.1)
  ratio(
    'the same where a person is asked, which takes a snapshot too / cc-safety-net',
    times.asked,
    times.peerStopped,
    1.1,
  )
  ratio('a harmless command that saves nothing / bare Node', times.unsaved, times.bareNode)
  ratio('the same / loading plain split files', times.unsaved, times.split)
  ratio('a file edit with its snapshot / bare Node', times.edit, times.bareNode)
  memory('peak memory', peakMegabytes(...usual.invocationOf(STOPPED)), 80)
}
