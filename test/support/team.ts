import { beforeAll, expect, test } from 'vitest'
import { NO_HOOKS } from './environment.mjs'
import { setUpOnce } from './scratch.js'

const WORDS = `
S=rsi-sandbox-1
edit() { sed -i "\${1:-20}s/.*/\${2:-edited}/" AGENTS.md; git add AGENTS.md; }
mate() { (cd ../mate; eval "$1"); }
unhooked() { git ${NO_HOOKS} "$@"; }
override() { SKIP_RSI_HOOK=1 "$@"; }
approve() { git safety-hooks approve "$@" --reason reviewed --yes; }
publish_policy() { mate "git pull -q; echo '$1' >$POLICY; git commit -qam policy; git push -q"; git fetch -q; }
`

const HISTORY = `
git init -q --bare ../origin.git; git init -q --bare ../live.git; git init -q
git -C ../origin.git config receive.denyDeleteCurrent ignore
git remote add origin ../origin.git; git remote add production ../live.git
save AGENTS.md first; git tag first
mkdir data; for n in $(seq 150); do echo "record $n" >data/$n.txt; done
seq 20 >AGENTS.md; seq 20000 >long.txt; seq 12000 >yarn.lock; put 00-Meta/plan.md; put src/a.txt
git add -A; git commit -qm base; git branch old
git push -qu origin main; git push -q production main
`

// The sandbox edits line 1 of AGENTS.md. A teammate's reviewed edit of line 10 is on origin, not yet fetched.
const GUARDED = `
safety-hooks install; git add -A; git commit -qm policy; git push -q
git switch -qc feat; save feature.txt; git push -qu origin feat; git push -q production feat
git switch -qc $S main; edit 1; git commit -qm experiment; save notes.txt; git push -qu origin $S
git switch -q main; git clone -q ../origin.git ../mate; git -C ../mate remote set-url origin ../origin.git
mate 'edit 10; git commit -qm reviewed; git push -q'
`

const SERVED = 'cd ../origin.git; safety-hooks install'

const TIPS = 'for r in ../work ../origin.git ../live.git; do git -C $r for-each-ref refs/heads; done'

// Each copy would otherwise start its hooks with no bytecode, and then write it. These are the commonest kinds of run.
const WARM = `
cp -a ../work ../warm; cp -a ../origin.git ../warm.git; cd ../warm; git remote set-url origin ../warm.git; git switch -q main
edit; git commit -m x || git commit -nm x || git push origin $S:main || git push -f origin old:main || true
for runtime in ../{work/.git,mate/.git}/safety-hooks/runtime; do
  [ ! -d $runtime ] || cp .git/safety-hooks/runtime/*.cache $runtime
done
rm -rf ../warm ../warm.git
`
// A pack is quicker to copy than hundreds of loose objects.
const PACK = 'for r in ../*.git ../{work,mate}/.git; do [ ! -d $r ] || git -C $r repack -dnq; done'

/** Builds a team's repositories once, and gives each test a copy. */
export function useTeam({ guarded = true, served = false, setUp = '' } = {}) {
  const scripts = [HISTORY + (guarded ? GUARDED : '') + (served ? SERVED : '') + setUp, PACK, guarded ? WARM : '']
  let copyOriginal = null
  beforeAll(async () => {
    copyOriginal = await setUpOnce(scripts, async ({ sh }) => {
      for (const script of scripts) await sh(WORDS + script)
    })
  })

  function copy() {
    const team = copyOriginal()
    return {
      ...team,
      sh: (script, options) => team.sh(WORDS + script, options),
      attempt: (script, options) => team.attempt(WORDS + script, options),
    }
  }

  const allows = (name, given, when, then = 'true') =>
    test(`allows ${name}`, async () => {
      const team = copy()
      await team.sh(given)
      const result = await team.attempt(when)
      expect(result.exitCode, result.all).toBe(0)
      await team.sh(then)
    })

  const refusesBy =
    (rule) =>
    (name, given, when, then = 'true') =>
      test(`refuses ${name}`, async () => {
        const team = copy()
        await team.sh(given)
        const before = await team.sh(TIPS)
        const result = await team.attempt(when)
        expect(result.all).toMatch(new RegExp(`safety-hooks: refused \\(.*${rule}`))
        expect(result.exitCode).not.toBe(0)
        expect(await team.sh(TIPS)).toBe(before)
        await team.sh(then)
      })

  return { copy, allows, refusesBy }
}

/** The command that a refusal offers for this label. */
export function suggestion(output, label) {
  const command = output.match(new RegExp(`^  ${label}: +(.*?)(?: +\\(logged\\))?$`, 'm'))?.[1]
  if (!command) throw new Error(`no "${label}" in:\n${output}`)
  return command
}
