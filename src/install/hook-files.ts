import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { isExecutable, namesIn, writeAtomically } from '../fs/files.js'
import { isOurScript } from '../git/hook-scripts.js'
import { adoptAppendedLines, adoptHook, chainedFolderOf, returnHooks, SET_ASIDE_SUFFIXES } from './chained-hooks.js'
import type { Step } from './file-steps.js'
import { isPresent, removeStep, shown, textOf } from './file-steps.js'
import { hookScript } from './scripts.js'

export function planHookFile(folder: string, name: string, script = hookScript(name)): Step[] {
  const file = join(folder, name)
  const present = textOf(file)
  const setAside = SET_ASIDE_SUFFIXES.map((suffix) => file + suffix).filter((copy) => isOurScript(textOf(copy)))
  const tidy = setAside.flatMap(removeStep)
  if (present === script && isExecutable(file)) return tidy
  const isForeign = isPresent(file) && !isOurScript(present)
  const kept = isForeign ? `; the one that was there moves to ${shown(chainedFolderOf(folder))} and still runs` : ''
  const apply = (): void => {
    if (isForeign) adoptHook(folder, name)
    else adoptAppendedLines(folder, name)
    writeAtomically(file, script, 0o755)
  }
  return [{ description: `write ${shown(file)}${kept}`, apply }, ...tidy]
}

/** Never in place of another tool's hook, since the others that watch are nearly always enough. */
export function planWatchingHook(folder: string, name: string): Step[] {
  const isFree = !isPresent(join(folder, name)) && !isPresent(join(chainedFolderOf(folder), name))
  return isFree || isOurScript(textOf(join(folder, name))) ? planHookFile(folder, name) : []
}

export function planScriptRemoval(folder: string, name: string): Step[] {
  return isOurScript(textOf(join(folder, name))) ? removeStep(join(folder, name)) : []
}

export function ourScriptsIn(folder: string): string[] {
  return namesIn(folder).filter((entry) => isOurScript(textOf(join(folder, entry))))
}

export function removeOurScripts(folder: string): void {
  for (const entry of ourScriptsIn(folder)) rmSync(join(folder, entry))
}

/** Takes our scripts out of git's own hooks folder and puts back what they replaced. */
export function planRestoredFolder(folder: string): Step[] {
  const ours = ourScriptsIn(folder)
  const hasChained = isPresent(chainedFolderOf(folder))
  if (ours.length === 0 && !hasChained) return []
  const apply = (): void => {
    for (const name of ours) adoptAppendedLines(folder, name)
    returnHooks(folder)
    removeOurScripts(folder)
  }
  const description = `remove our hooks from ${shown(folder)}${hasChained ? ' and put back the earlier ones' : ''}`
  return [{ description, apply }]
}
