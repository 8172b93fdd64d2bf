import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { secretsIn } from '../../src/rules/secret/find.js'
import { redact } from '../../src/text/redact.js'
import { secretLineHint } from '../../src/text/secret-shapes.js'

// Every value is made up, and is put together here so that no scanner takes this file for a leak.
const RANDOM = 'q7Zp2Lx9Vb4Nc8Rt1Yw6Hs3Kd5Jf0Gm7Ua2Ei9OoB1n'
const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
const linesIn = (path, text) => secretsIn(path, Buffer.from(text)).map(({ line }) => line)

test.each([
  ...'ghp_ github_pat_ glpat- npm_ hf_ sk-ant-api03- sk_live_ xoxb-1234567890- AIza whsec_ GOCSPX- shpat_ 123456789:AA'
    .split(' ')
    .map((start) => [start, start + RANDOM]),
  ['AKIA', `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ['SG.', `SG.${RANDOM.slice(0, 22)}.${RANDOM}`],
  ['a Slack webhook', `slack.com/services/T01/B02/${RANDOM.slice(0, 24)}`],
  ['a JSON web token', `eyJ${RANDOM}.${RANDOM}.${RANDOM}`],
  ['a private key', KEY],
  ['a private key in JSON', JSON.stringify(KEY)],
])('%s is found, hinted at for the precheck, and redacted', (_, secret) => {
  const text = `first\r\nuse "${secret}"`
  expect(linesIn('a.txt', text)).toEqual([2])
  expect(text).toMatch(new RegExp(secretLineHint(), 'm'))
  expect(redact(text)).not.toMatch(new RegExp(`${RANDOM.slice(0, 12)}|MC4C`, 'i'))
})

test.each([
  `ghp_${'x'.repeat(36)}`,
  `ghp_${'0'.repeat(36)}`,
  'ghp_1234567890abcdefghijklmnopqrstuvwxyz',
  'ghp_YOUR_PERSONAL_ACCESS_TOKEN',
  'sk-ant-api03-your-key-goes-here-123456',
  'AKIAIOSFODNN7EXAMPLE',
  'process.env.npm_package_devDependencies_typescript',
  'class="sk-fading-circle-container-2024"',
  `eyJ${RANDOM}.eyJzdWIiOiIxMjM0NTY3ODkwIn0.${RANDOM}`,
  KEY.replace(/.{10}\n-----END/, '...\n-----END'),
  `password = "${RANDOM}"`,
])('placeholder, name or unknown shape %# passes', (text) => {
  expect(linesIn('a.txt', text)).toEqual([])
})

test.each([
  ['.env', 'PORT=3000\nDATABASE_PASSWORD=hunter2hunter2', [2]],
  ['.env', 'export SESSION_SECRET="correcthorse"', [1]],
  ['app/.env.production', 'DATABASE_URL=postgres://app:Xk29fjq0z@db/app', [1]],
  ['prod.env', `\ufeffAPI_KEY=${RANDOM}\r\n`, [1]],
  ['.env', Buffer.from(`\ufeffAPI_KEY=${RANDOM}\r\n`, 'utf16le'), [1]],
  ['.env', 'PORT=3000\nAPI_KEY=\nTOKEN=${CI_TOKEN}\nSECRET=changeme\nSSL_KEY=./key.pem\nUSE_TOKEN=true', []],
  ['.env', 'API_KEY=your-api-key\nDB_PASSWORD=<password>\n# TOKEN=', []],
  ['.env', 'SORT_KEY=created_at\nBYPASS=enabled\nDB_PASSWORD=postgres\nJWT_SECRET=secret\nSSL_KEY=/etc/tls/2.pem', []],
  ['.env', `NEXT_PUBLIC_API_KEY=${RANDOM}\nSTRIPE_PUBLISHABLE_KEY=${RANDOM}\nNEXT_PUBLIC_SECRET=${RANDOM}`, [3]],
  [
    '.env',
    `DB_PASSWORD=testing9Xk2q\rAWS_SECRET_ACCESS_KEY=/${RANDOM}\nMAPS_KEY=${RANDOM}\n# TOKEN=${RANDOM}`,
    [1, 2, 3],
  ],
  ['.env.distributed', 'DB_PASS=k3jx9', [1]],
  ['.envrc', 'use flake\nexport TOKEN="$(pass show ci)"\nexport DB_PASS=k3jx9', [3]],
  ['.env.ts', 'API_KEY = read(1)', []],
  ['log.json', JSON.stringify(`output:\nghp_${RANDOM}`), [1]],
  ['.env.example', 'DATABASE_PASSWORD=hunter2hunter2', []],
  ['.env.example', `TOKEN=ghp_${RANDOM}`, [1]],
])('%s, case %#', (path, text, lines) => {
  expect([...new Set(linesIn(path, text))]).toEqual(lines)
})
