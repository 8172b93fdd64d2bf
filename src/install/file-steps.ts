import { lstatSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { relative } from 'node:path'
import { attempt } from '../errors.js'
import { isExecutable, namesIn, readIfPresent, writeAtomically } from '../fs/files.js'

/** A path as the user would type it from where they are. */
export const shown = (path: string): string => relative(process.cwd(), path) || '.'

/** Also true of a link that leads nowhere. */
export const isPresent = (path: string): boolean => unlessMissing(() => lstatSync(path)) !== undefined

/** Empty for anything but a readable file. */
export function textOf(path: string): string {
  return unlessMissing(() => statSync(path))?.isFile() ? (readIfPresent(path)?.toString() ?? '') : ''
}

const unlessMissing = <Result>(look: () => Result): Result | undefined => attempt(look, 'ENOENT', 'ENOTDIR', 'ELOOP')

/** No step when the file is already so. */
export function writeStep(path: string, content: string | Buffer, description = `write ${shown(path)}`): Step[] {
  return readIfPresent(path)?.equals(Buffer.from(content))
    ? []
    : [{ description, apply: () => writeAtomically(path, content) }]
}

export function scriptStep(path: string, script: string, description = `write ${shown(path)}`): Step[] {
  return textOf(path) === script && isExecutable(path)
    ? []
    : [{ description, apply: () => writeAtomically(path, script, 0o755) }]
}

export function removeStep(path: string): Step[] {
  return isPresent(path)
    ? [{ description: `remove ${shown(path)}`, apply: () => rmSync(path, { recursive: true, force: true }) }]
    : []
}

export function removeIfEmpty(folder: string): void {
  if (isPresent(folder) && namesIn(folder).length === 0) rmdirSync(folder)
}

/** Several steps as one line of the report. */
export function together(description: string, steps: readonly Step[]): Step[] {
  return steps.length === 0 ? [] : [{ description, apply: () => applyAll(steps) }]
}

export async function applyAll(steps: readonly Step[]): Promise<void> {
  for (const step of steps) await step.apply()
}

/** One change that install or uninstall will make. A plan is made whole first, so `--dry-run` can show it. */
export interface Step {
  /** What it does, in the imperative: "write .git/hooks/pre-commit". */
  description: string
  apply(): void | Promise<void>
}
