import { POLICY_FOLDER } from '../policy/schema.js'
import type { Finding, ScannedFile } from '../scan/finding.js'
import { scanFiles, wholeFile } from '../scan/scan.js'
import { printable } from '../text/printable.js'
import { POLICY_CHANGE } from './policy-change.js'
import { findSteering } from './steering.js'
import { digestOf, type Subject } from './subject.js'

const DEPTH_SHOWN = 8

/** Each argument as a file of its own, so that a finding's line is a line of that argument's text. */
function argumentsOf(value: unknown, path: string, depth = 0): ScannedFile[] {
  const entries = value && typeof value === 'object' && depth < DEPTH_SHOWN ? Object.entries(value) : []
  if (entries.length > 0) {
    return entries.flatMap(([key, inner]) => argumentsOf(inner, `${path}/${printable(key)}`, depth + 1))
  }
  const name = path.slice(path.lastIndexOf('/') + 1)
  const isProse = typeof value === 'string' && /\s/.test(value) && !/pass(?:word|phrase)$/i.test(name)
  // Anything else is shown with its name, which may be all that marks it as a password.
  return [wholeFile(path, isProse ? value : `${name}: ${JSON.stringify(value)}`)]
}

function asDiff({ path, added }: ScannedFile): string {
  return `+++ ${path}\n@@ -0,0 +1,${added.length} @@\n${added.map(({ text }) => `+${text}\n`).join('')}`
}

function findPolicyPath({ path, added: [first, second] }: ScannedFile): Finding[] {
  if (
    second ||
    !first?.text
      .toLowerCase()
      .split(/["/\\]/)
      .includes(POLICY_FOLDER)
  )
    return []
  const message = "This names a path in the policy's folder."
  return [{ check: POLICY_CHANGE, severity: 'needs-person', file: path, line: 1, message }]
}

export async function toolSubject(tool: string, input: unknown): Promise<Subject> {
  // As it would travel: a library caller's dates and undefined values must name the same content as the agent's JSON.
  const sent: unknown = JSON.parse(JSON.stringify(input ?? {}))
  const files = argumentsOf(sent, tool)
  const findings = [...(await scanFiles(files)), ...files.flatMap(findSteering), ...files.flatMap(findPolicyPath)]
  const content = { digest: digestOf([tool, sent]), diff: files.map(asDiff).join(''), findings }
  return { kind: 'tool-call', name: tool, ...content, messages: [], changes: [], onto: null, tip: null }
}
