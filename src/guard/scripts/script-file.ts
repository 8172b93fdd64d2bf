import { basename } from 'node:path'
import type { EffectOf, Interpreter } from '../effects.js'
import { type Invocation, pathFrom } from '../shell/host.js'
import { once } from '../shell/values.js'
import { codeFileJobs } from './code-file.js'
import type { Job, ScriptFiles } from './files.js'

const BY_FIRST_LINE: [RegExp, Interpreter][] = [
  [/\b(ba|da|z|k|a)?sh\b/, 'shell'],
  [/python|\buv\b/, 'python'],
  [/\b(node|bun|deno|tsx|ts-node)\b/, 'javascript'],
]

/** What an interpreter adds to a name that is no file. */
const ENDINGS: Partial<Record<Interpreter, string[]>> = {
  javascript: ['.js', '.ts', '/index.js'],
  python: ['.py', '/__main__.py'],
}

/** What a file would do, if it is shell, Python or JavaScript. */
export function fileJobs(effect: EffectOf<'script-file'>, call: Invocation, files: ScriptFiles, home: string): Job[] {
  const { path: name, args } = effect
  const path = pathFrom(call.cwd, name)
  const spellings = ['', ...((effect.interpreter && ENDINGS[effect.interpreter]) ?? [])].map((ending) => path + ending)
  const file = spellings.find((spelling) => files.current(spelling) !== undefined)
  // Packages and our own launcher are programs like any other.
  if (!file || /\/(node_modules|\.git)\//.test(file)) return []
  const text = files.current(file) ?? ''
  const isTrusted = once(() => files.committed(file)?.trimEnd() === text.trimEnd())
  const interpreter = effect.interpreter ?? interpreterOf(file, text)
  if (interpreter === 'shell' || interpreter === 'source') {
    const sourced = interpreter === 'source'
    return [{ name, args, effect: { kind: 'script', text, args: [name, ...args], sourced }, isTrusted }]
  }
  if (interpreter !== 'python' && interpreter !== 'javascript') return []
  const env = { ...process.env, ...call.env }
  return codeFileJobs({ name, path: file, text, language: interpreter, args, env, home, isTrusted })
}

function interpreterOf(path: string, text: string): Interpreter | undefined {
  const firstLine = text.match(/^#!.*/)?.[0]
  if (firstLine) return BY_FIRST_LINE.find(([pattern]) => pattern.test(firstLine))?.[1]
  return /^[^.]*$|\.(ba|z)?sh$/.test(basename(path)) ? 'shell' : undefined
}
