import { isAbsolute, join } from 'node:path'
import { system } from '../fs/system.js'

/** Where state lives outside a repository: the folder in use, then the default that another shell may be using. */
export function userStateFolders(): [inUse: string, usual: string] {
  const chosen = process.env.XDG_STATE_HOME
  const usual = join(system().homedir(), '.local/state/safety-hooks')
  return [chosen && isAbsolute(chosen) ? join(chosen, 'safety-hooks') : usual, usual]
}
