import { expect, test } from 'vitest'
import { TOKEN } from '../critic/helpers.js'
import { suggestion, useTeam } from '../support/team.js'

const { copy, allows, refusesBy } = useTeam()
const refuses = refusesBy('secret')
const LEAK = `put src/key.js "const key = '${TOKEN}'"`
const OTHER = `${TOKEN.slice(0, -3)}Zq7`

test('a refusal names the file and the line, and the value is neither shown nor logged', async () => {
  const said = await copy().sh(`put src/key.js; ${LEAK}; put AGENTS.md ${OTHER}
    git commit -m x 2>&1 || approve --staged; git reset -q --hard
    put .env PASSWORD=${TOKEN.slice(4)}; git commit -m x 2>&1 || override git commit -m x 2>&1; logs`)
  expect(said).toContain('src/key.js:2 holds an access token.')
  expect(said).toContain('.env:1 holds a credential in a .env file.')
  expect(said).toMatch(/04-override \| secret on main: \.env:1/)
  expect(said).not.toContain(TOKEN.slice(4, 20))
})

test('a refused push says how to take it out of the history, which loses no change', async () => {
  const team = copy()
  const { stderr } = await team.attempt(`git switch -q feat; ${LEAK}; unhooked commit -qm x
    put other.js ${OTHER}; unhooked commit -qm y; save later.txt; put staged.txt; git push`)
  expect(stderr.match(/Uncommit/g)).toHaveLength(1)
  await team.sh(`${suggestion(stderr, 'Uncommit it, keeping every change')}
    git rm -qf src/key.js other.js; git commit -qm clean; git push -q`)
  expect(await team.sh('git diff --name-only @{u}~ @{u}')).toBe('later.txt\nstaged.txt')
})

refuses('one in UTF-16', `echo ${TOKEN} | iconv -t utf-16 >key.txt; git add key.txt`, 'git commit -m x')
refuses('one after an escaped line end', `put log.json '"done\\n${TOKEN}"'`, 'git commit -m x')
refuses('one on a sandbox, with --no-verify', `git switch -q $S; ${LEAK}`, 'git commit -nm x')
refuses('one among harmless files', `put a.txt; ${LEAK}; put z.txt`, 'git commit -nm x')
refuses(
  'the push of one commit with one among harmless files',
  `git switch -q feat; put a.txt; ${LEAK}; put z.txt; unhooked commit -qm x`,
  'git push',
)
refuses('one in a first commit', `git switch -q --orphan new; ${LEAK}`, 'git commit -m x')
refuses(
  'one that .gitattributes calls binary, and a .env file, whatever git is told of pathspecs',
  `put .gitattributes '* binary'; ${LEAK}; ! git commit -qm x; git rm -qf src/key.js .gitattributes; put a/.env.local DB_PASS=k3jx9`,
  'git --literal-pathspecs commit -m x',
)
refuses(
  'the push of a new branch on which a later commit removes one',
  `git switch -qc new; ${LEAK}; unhooked commit -qm x; git rm -q src/key.js; git commit -qm y`,
  'git push origin new',
  'safety-hooks verify --base main --head new --branch $S | grep "secret (refused): src/key.js:1"',
)
refuses(
  'one that a merge commit adds',
  `git switch -qc new; save x; git merge -q --no-commit feat; ${LEAK}; unhooked commit -qm x; git switch -q main`,
  'git merge new',
)
test('one in the middle of several commits is found in a .env file, in UTF-16, and in a merge of a binary file', async () => {
  const team = copy()
  for (const leak of [
    'put .env DB_PASS=k3jx9',
    `echo ${TOKEN} | iconv -t utf-16 >key.txt; git add key.txt`,
    `git merge -q --no-ff --no-commit feat; printf '\\0 ${TOKEN}' >key.bin; git add key.bin`,
  ]) {
    const { stderr } = await team.attempt(`git switch -qC rsi-sandbox-2 main; ${leak}; unhooked commit -qm x
      git restore -SW --source main .; git commit -qm y; git push origin HEAD`)
    expect(stderr, leak).toContain('refused (secret)')
  }
})
refuses(
  'a key that replaces another under the same header',
  `key() { node -p 'crypto.generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" })' >id; git add id; }
  key; override git commit -qm x; key`,
  'git commit -m x',
)
refuses(
  'another secret than the approved one, which is committed, moved, rebased and pushed',
  `${LEAK}; approve --staged; git commit -qm x; git pull -q --rebase; git push -q
  git mv src/key.js moved.js; git commit -qm move; git push -q; put moved.js ${OTHER}`,
  'git commit -m x',
)
allows(
  'pulling one that a remote has already, and one in an ignored path or under an older policy',
  `mate 'git switch -q rsi-sandbox-1; ${LEAK.replaceAll("'", '')}; git commit -qm x; git push -q; git switch -q main'`,
  `git switch -q $S; git pull -q
  publish_policy 'secrets: { enabled: true, ignore: [fixtures/] }'; save fixtures/a ${OTHER}
  publish_policy 'version: 1'; save b ${OTHER}; git push -q`,
)
