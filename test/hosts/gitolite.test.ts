import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'

// Stands in for sshd alone, which would start gitolite-shell in just this way.
const SSH = `#!/bin/sh
for command; do :; done
unset GIT_DIR GIT_PREFIX
cd && SSH_CONNECTION='127.0.0.1 1 127.0.0.1 22' SSH_ORIGINAL_COMMAND=$command exec "$(gitolite query-rc GL_BINDIR)/gitolite-shell" ada
`
const SERVER = { cwd: '../home/repositories/app.git' }
const configure = (lines) => `printf '${lines}' >>~/.gitolite/conf/gitolite.conf; gitolite setup`

async function served(lines = '') {
  const repo = scratch()
  repo.write('../bin/ssh', SSH, { mode: 0o755 })
  await repo.sh(`mkdir -p ~/.gitolite/logs; gitolite setup -a ada
    sed -i -E "s/# *(LOCAL_CODE.*ENV|'repo-specific-hooks')/\\1/" ~/.gitolite.rc
    mkdir -p ~/local/hooks/repo-specific; install /dev/stdin ~/local/hooks/repo-specific/theirs <<<$'#!/bin/sh\\ncat >~/seen'
    ${configure(`repo app\\n  RW+ = ada\\n${lines}`)}
    git init -q; git remote add origin git@server:app; save AGENTS.md; save notes.md`)
  return repo
}

async function expectGuarded(repo) {
  await repo.sh('gitolite setup; git push -q origin main')
  expect(await repo.sh('git safety-hooks doctor', SERVER)).toMatch(/ok +pre-receive: .* which gitolite runs/)
  expect((await repo.attempt('git push -f origin HEAD~:main')).stderr).toMatch(
    /refused \(force-push\).*Push it for review/s,
  )
  expect((await repo.attempt('save AGENTS.md; git push origin main')).stderr).toContain('refused (forbidden-target)')
  expect(await repo.sh('logs', SERVER)).toContain('pre-receive, for ada, refused')
}

test('with no pre-receive hook of its own, install is enough', async () => {
  const repo = await served()
  await repo.sh('safety-hooks install', SERVER)
  await expectGuarded(repo)
})

test('where gitolite owns the hook, install says that it is not guarded, and its steps work', async () => {
  const repo = await served('  option hook.pre-receive = theirs\\n')
  const { exitCode, stderr } = await repo.cli(['install'], SERVER)
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('not guarded')])
  await repo.sh(
    `${stderr.match(/^ {2}(install .*)/m)[1]}; ${configure('  option hook.pre-receive = theirs safety-hooks\\n')}`,
  )
  await expectGuarded(repo)
  await repo.sh('grep refs/heads/main ~/seen')
  await repo.sh('git safety-hooks uninstall', SERVER)
  await repo.sh('git push -qf origin HEAD~2:main')
})
