import type { Invocation } from '../shell/host.js'
import { silence } from '../shell/values.js'

/** A tool's effects come from no program, so no team rule or exemption is about them. */
export function toolInvocation(cwd: string): Invocation {
  const unset = { elsewhere: undefined, condition: undefined, parent: undefined }
  return { program: '', argv: [], args: [], cwd, env: {}, stdin: silence, sweeps: [], ...unset }
}
