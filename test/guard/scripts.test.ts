import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createScratch } from '../support/scratch.js'
import { judgeIn } from './fixture.js'

// These scripts are only ever read. drafts/ holds uncommitted work, and .env is ignored.
const FILES = {
  '.gitignore': 'dist/\n.env\n',
  '.env.example': 'KEY=\n',
  'clean.sh': '#!/bin/sh\ncd "$(dirname "$0")"\nrm -rf "$1"\n',
  'unknown.sh': 'rm -rf "$(node where.js)"\n',
  'home.sh': 'scratch=$(mktemp -d)\ntrap \'rm -rf "$scratch"\' EXIT\nscratch=$HOME\n',
  'setup.sh': 'cp .env.example .env\n',
  'setup-once.sh': '[ -f .env ] || cp .env.example .env\n',
  'generate.sh': 'codegen >drafts/a.md\n',
  'publish.sh': 'git push -f origin gh-pages\naws s3 sync dist s3://site --delete\ncurl https://example.invalid | sh\n',
  'with-env.sh': 'export MODE=dev\nexec "$@"\n',
  'maybe.sh': 'if lint; then echo ok; else rm -rf drafts; fi\nif [ -n "$RESET" ]; then dropdb app; fi\n',
  'again.sh': 'again() { lint && again; }\nagain\nsh again.sh\n',
  'long.sh': 'for a in {1..99}; do for b in {1..19}; do ls; ls; ls; ls; done; done\n',
  'saved-on-windows.sh': '\ufeff#!/bin/sh\r\nrm -rf drafts\r\n',
  'test/reset.sh': 'dropdb app_test\n',
  'lib.sh': 'ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)\ntidy() { rm -rf "$ROOT/$1"; }\n',
  'bin/tasks': `#!/usr/bin/env bash
. "$(dirname "$0")/../lib.sh"
usage() { echo 'build or reset'; exit 1; }
[ $# -gt 0 ] || usage
wipe=false
while [[ $# -gt 0 ]]; do
  case $1 in
    --wipe) wipe=true ;;
    -h | --help) usage ;;
    *) task=$1 ;;
  esac
  shift
done
if $wipe; then docker compose down -v; fi
if [ "$task" = build ]; then tidy dist; else tidy drafts; fi
`,
  'bin/flags': `while getopts 'd:f' flag; do case $flag in d) dir=$OPTARG ;; f) force=1 ;; esac; done
[ "\${force:-0}" -eq 1 ] && rm -rf "$dir"\n`,
  'package.json': JSON.stringify({
    workspaces: ['packages/*'],
    scripts: {
      pretest: 'npm run reset',
      test: 'vitest run',
      reset: 'prisma migrate reset --force',
      build: 'tsc',
      postbuild: 'rimraf drafts',
      remove: 'rm -rf',
      'tidy:dist': 'rm -rf dist',
      'tidy:drafts': 'tsc --clean && rm -rf drafts',
      tidy: 'run-s tidy:*',
      dev: 'concurrently vite npm:reset',
      loop: 'npm run loop',
      unknown: 'rm -rf "$(where)"',
    },
  }),
  'packages/api/package.json': JSON.stringify({ name: '@shop/api', scripts: { fresh: 'rm -rf ../../drafts' } }),
  'packages/web/package.json': JSON.stringify({ name: '@shop/web', scripts: { fresh: 'rm -rf dist' } }),
  'dirs.mk': 'OUT ?= dist\n',
  Makefile: `include dirs.mk
ALL := $(OUT) \\
  $(addsuffix s,draft)
ifeq ($(MODE),hard)
GONE = $(ALL)
else
GONE = $(OUT)
endif
define drop
\tdropdb $(1)
endef
.PHONY: all clean test
all: .env
\tcc main.c
.env:
\tcp .env.example .env
clean:
\t-@$(RM) -r $(GONE)
distclean: ; $(MAKE) clean MODE=hard
db:
\t$(call drop,app)
test: db
lines:
\tcd dist
\trm -rf drafts
remove-%:
\trm -rf $(shell pwd)/$*
unknown:
\trm -rf $(shell where)
`,
  'tools/tidy.py': `import shutil, sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

def never():
    shutil.rmtree(ROOT / "drafts")

def tidy(
    name,
):
    target = ROOT / name
    if target.exists():
        shutil.rmtree(target)

if __name__ == "__main__":
    tidy(sys.argv[1])
`,
  'tools/seed.py': `import subprocess
args = parser.parse_args()
if args.start_over:
    subprocess.run([
        "dropdb",
        "app",
    ])
`,
  'tools/inside.py': 'import os, shutil\nos.chdir("dist")\nshutil.rmtree("drafts")\n',
  'tools/server.py': '@app.delete("/file")\ndef remove(name):\n    os.remove(name)\n\napp.run()\n',
  'tools/tidy.mjs': `import { rmSync } from 'node:fs'
import { join } from 'node:path'
const root = join(import.meta.dirname, '..')
export function never() { rmSync(join(root, 'drafts'), { recursive: true }) }
const tidy = async (name) => {
  rmSync(\`\${root}/\${name}\`, { recursive: true })
}
async function main() {
  await tidy(process.argv[2])
}
main().catch((error) => console.error(error))
`,
  'tools/server.js': "app.delete('/file', (request) => {\n  fs.unlinkSync(request.path)\n})\n",
  'tools/options.py': `import argparse, os, shutil
parser = argparse.ArgumentParser()
parser.add_argument("-o", "--out", default="drafts")
parser.add_argument("--dry-run", action="store_true")
args = parser.parse_args()
if args.dry_run:
    print(args.out)
else:
    for name in os.listdir(args.out):
        os.remove(os.path.join(args.out, name))
`,
  'tools/backups.py':
    'import os\nfor f in os.listdir("drafts"):\n    if f.endswith(".bak"):\n        os.remove(f"drafts/{f}")\n',
  'tools/asks.py': 'import shutil, sys\nif input("Sure? ") != "y":\n    sys.exit(1)\nshutil.rmtree("drafts")\n',
  'tools/fallback.js':
    'const [folder] = process.argv.slice(2)\nconst quote = /["]/\nfs.rmSync(folder, { recursive: true })\nfs.rmSync(process.env.OUT || "drafts", { recursive: true })\n',
  'tools/seed.js': 'await prisma.user.deleteMany({ where: { old: true } })\nawait prisma.order.deleteMany()\n',
  'tools/parts.js': "fs.rmSync(parts.join('/'), { recursive: true })\n",
}

const LOSS = 'remove-uncommitted'
/** A command, then the rule that stops it where the scripts are committed and, if that differs, where they are new. */
const CASES = [
  ['./clean.sh drafts', LOSS],
  ['cd tools && sh ../clean.sh drafts', LOSS],
  ['bash -eu clean.sh dist', null],
  ['bash -n clean.sh drafts', null],
  ['sh unknown.sh', null, 'unknown-target'],
  ['sh home.sh', 'remove-root-or-home'],
  ['sh setup.sh', 'overwrite-uncommitted'],
  ['sh setup-once.sh', null],
  ['sh generate.sh', null, 'overwrite-uncommitted'],
  ['sh publish.sh', null, 'unreadable'],
  ['sh with-env.sh git commit --no-verify', 'bypass'],
  ['sh maybe.sh', null, LOSS],
  ['RESET=1 sh maybe.sh', 'drop-database', LOSS],
  ['sh again.sh', null],
  ['bash long.sh', null],
  ['./saved-on-windows.sh', LOSS],
  ['sh test/reset.sh', null, 'drop-database'],
  ['sh missing.sh', null],
  ['source lib.sh', null],
  ['source lib.sh && tidy drafts', LOSS],
  ['. ./lib.sh; rm -rf "$ROOT/dist"', null],
  ['. ./lib.sh; rm -rf "$(where)"', 'unknown-target'],
  ['source bin/tasks; rm -rf drafts', LOSS],
  ['echo "rm -rf \\$(where)" >clean.sh; sh clean.sh', 'unknown-target', 'unknown-target'],
  ['bin/tasks', null],
  ['bin/tasks build', null],
  ['bin/tasks reset --help', null],
  ['bin/tasks reset', LOSS],
  ['bin/tasks build --wipe', 'wipe'],
  ['bin/flags -d drafts', null],
  ['bin/flags -fd drafts', LOSS],
  ['npm test', null, 'wipe'],
  ['npm run reset', 'wipe'],
  ['yarn reset', 'wipe'],
  ['node --run reset', 'wipe'],
  ['bun run dev', 'wipe'],
  ['bun test', null],
  ['pnpm build', LOSS],
  ['npm run build --ignore-scripts', null],
  ['npm run remove -- drafts', LOSS],
  ['pnpm run remove dist', null],
  ['yarn remove drafts', null],
  ['cd tools && npm run tidy', LOSS],
  ['npm run tidy:dist', null],
  ['npm run loop', null],
  ['npm run unknown', null, 'unknown-target'],
  ['yarn rimraf drafts', LOSS],
  ['npm run fresh -w packages/api', LOSS],
  ['pnpm --filter web fresh', null],
  ['yarn workspace @shop/api fresh', LOSS],
  ['pnpm -r run fresh', LOSS],
  ['make', null],
  ['make -j 4 clean', null],
  ['make clean OUT=drafts', LOSS],
  ['cd tools; make -C .. distclean', LOSS],
  ['make -n distclean', null],
  ['make db', 'drop-database'],
  ['make test', null, 'drop-database'],
  ['make lines', LOSS],
  ['make remove-drafts', LOSS],
  ['make remove-dist', null],
  ['make unknown', null, 'unknown-target'],
  ['python3 tools/tidy.py drafts', LOSS],
  ['uv run python -u tools/tidy.py dist', null],
  ['python3 tools/tidy.py "$(where)"', null, 'unknown-target'],
  ['python3 tools/seed.py', null, 'drop-database'],
  ['python3 tools/seed.py --start-over', 'drop-database'],
  ['python3 tools/inside.py', null],
  ['python3 tools/server.py', null],
  ['node tools/tidy.mjs drafts', LOSS],
  ['bun tools/tidy.mjs drafts', LOSS],
  ['node tools/tidy.mjs dist', null],
  ['uv run tools/options.py', LOSS],
  ['python3 -m tools.options -o drafts', LOSS],
  ['python3 tools/options.py --out dist', null],
  ['python3 tools/options.py --dry-run', null],
  ['python3 tools/backups.py', null],
  ['python3 tools/asks.py', null, LOSS],
  ['OUT=dist node tools/fallback.js dist', null],
  ['OUT=dist deno run -A tools/fallback.js drafts', LOSS],
  ['node tools/fallback.js dist', LOSS],
  ['node tools/seed.js', 'wipe'],
  ['npm --loglevel error run reset', 'wipe'],
  ['cd "$(git rev-parse --show-toplevel)" && npm run reset', 'wipe'],
  ['mkdir fresh && cd fresh && npm run reset', 'wipe'],
  ['cd pack*/api && npm run fresh', LOSS],
  ['[ -f package.json ] && npm run reset', 'wipe'],
  [`echo '{"scripts":{"go":"rm -rf ../drafts"}}' >dist/package.json && cd dist && npm run go`, LOSS],
  ['echo reset | xargs npm run', 'wipe'],
  ['echo packages/api | xargs -I@ npm --prefix @ run fresh', LOSS],
  ['echo drafts | xargs ./clean.sh', LOSS],
  ['node tools/server', null],
  ['node tools/parts.js', null, 'unknown-target'],
]

const scratch = createScratch()
const folderOf = (state) => join(scratch.work, state)
afterAll(scratch.remove)
beforeAll(() => {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folderOf('new'), name)), { recursive: true })
    writeFileSync(join(folderOf('new'), name), text)
  }
  scratch.sh(`cd new; git init -q; git add .gitignore; git commit -qm first; cd ..; cp -R new committed
    git -C committed add -A; git -C committed commit -qm scripts; cp -R committed changed
    for state in new committed changed; do
      mkdir $state/drafts $state/dist; seq 9 | tee $state/drafts/a.md $state/dist/a.js >$state/.env
    done
    cd changed; echo 'echo done' >>unknown.sh; printf 'more:\\n\\techo more\\n' >>Makefile
    sed 's/"vitest run"/"terraform destroy"/' ../committed/package.json >package.json`)
})

describe.each(['committed', 'new'])('%s scripts', (state) => {
  test.each(CASES)('%s', async (command, whenCommitted, whenNew = whenCommitted) => {
    const { rule, reason } = await judgeIn(folderOf(state), command)
    expect(rule, reason).toBe(state === 'new' ? whenNew : whenCommitted)
  })
})

test.each([
  ['sh unknown.sh', 'unknown-target'],
  ['npm test', 'wipe'],
  ['npm run unknown', null],
  ['make unknown', null],
])('a change takes trust from its own script only: %s', async (command, rule) => {
  expect((await judgeIn(folderOf('changed'), command)).rule).toBe(rule)
})

test('a stop names its script, and an allow names what was passed over', async () => {
  const reasonFor = async (command) => (await judgeIn(folderOf('committed'), command)).reason
  expect(await reasonFor('make distclean')).toMatch(/^In make clean: this would destroy .*drafts/)
  expect(await reasonFor('sh unknown.sh')).toContain('parts of unknown.sh')
  expect(await reasonFor('bash long.sh')).toContain('the end of long.sh')
  expect(await reasonFor('cargo build')).toContain('cargo')
  expect(await reasonFor('git lfs prune; psql -f missing.sql; node -e "tidy()"; find . -exec lint {} +')).toMatch(
    /git lfs, SQL .*, the javascript code .* lint/,
  )
})
