import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execaSync } from 'execa'
import { PROJECT } from './environment.mjs'

const COMMITS = { '0.1.0': '4631eab872b3261b8ffd4348bd5a6a726f3911cb' }

/** The dist/ folder of a past release, built once from this project's history. */
export function releasedBuild(version: keyof typeof COMMITS) {
  const built = join(PROJECT, 'node_modules/.cache/safety-hooks', COMMITS[version])
  if (existsSync(built)) return built
  const source = mkdtempSync(join(tmpdir(), 'safety-hooks-release-'))
  try {
    const tar = join(source, 'source.tar')
    const archive = ['-c', 'safe.directory=*', 'archive', '--output', tar, COMMITS[version]]
    const { failed, stderr } = execaSync('git', archive, { cwd: PROJECT, reject: false })
    if (failed) {
      throw new Error(
        `This test builds ${version} from commit ${COMMITS[version]}, which this copy of the project lacks. ` +
          `In a shallow clone, run: git fetch --unshallow\n${stderr}`,
      )
    }
    execaSync('tar', ['-xf', tar], { cwd: source })
    symlinkSync(join(PROJECT, 'node_modules'), join(source, 'node_modules'))
    execaSync(process.execPath, ['scripts/build.mjs'], { cwd: source })
    const draft = `${built}.${process.pid}`
    mkdirSync(dirname(built), { recursive: true })
    cpSync(join(source, 'dist'), draft, { recursive: true })
    renameSync(draft, built)
    return built
  } finally {
    rmSync(source, { recursive: true, force: true })
  }
}
