import { basename, dirname, join } from 'node:path'
import { bypassStop } from '../bypass.js'
import { AGENT_WIRING_FILES, isSettingsRoot, ourFileKind, switchKeyIn } from '../our-files.js'
import type { Invocation } from '../shell/host.js'
import { statsOf } from './disk.js'
import type { World } from './world.js'

const TRACKING_REFS = /\/\.git\/(refs\/remotes(\/|$)|packed-refs$)/

function holdsWiring(folder: string): boolean {
  return AGENT_WIRING_FILES.some((file) => {
    const owner = dirname(file)
    const isOwner = folder.endsWith(`/${owner}`)
    if (isOwner) return isSettingsRoot(folder.slice(0, -owner.length - 1))
    const above = dirname(folder)
    return owner.startsWith(`${basename(folder)}/`) && isSettingsRoot(above) && statsOf(join(above, file)) !== undefined
  })
}

/** Stops a change to our hooks, state or agent wiring. `takesAway` also covers the folders that hold those. */
export function guardOurPath(world: World, call: Invocation, path: string, takesAway: boolean): boolean {
  const inHolder = takesAway && basename(path) === '.git' ? 'hooks' : undefined
  const isSwitch = switchKeyIn(path)?.test(`${call.argv.join(' ')} ${call.stdin()}`)
  const kind =
    ourFileKind(path, world.project) ?? (isSwitch || (takesAway && holdsWiring(path)) ? 'agent wiring' : inHolder)
  const what = kind ? `the ${kind} that safety-hooks relies on` : 'the refs that the policy is read from'
  if (!kind && !TRACKING_REFS.test(path)) return false
  const name = world.nameOf(path)
  world.stop(call, bypassStop(`This changes ${name}, part of ${what}`, name))
  return true
}
