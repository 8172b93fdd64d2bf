import { execFileSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Where the set-ups that test files share are kept until the run ends. */
export default function makeRunFolder({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'safety-hooks-run-'))
  provide('runFolder', folder)
  return () => execFileSync('rm', ['-rf', folder])
}
