import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.js'

// Each prints what its shell offers for $LINE. In zsh, compadd works only at a prompt, so a printer stands in for it.
const OFFERS = {
  bash: '. ./script; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _git_safety_hooks; printf "%s\\n" "${COMPREPLY[@]}"',
  zsh: 'compdef() {}; compadd() { shift; print -l -- ${(M)@:#$words[-1]*} }; . ./script; words=(${=LINE}); CURRENT=$#words; _git-safety-hooks',
  fish: 'source script; complete -C "$LINE" | string match -r "^\\S+" | string match -- (string split " " $LINE)[-1]"*"',
}

for (const [shell, offers] of Object.entries(OFFERS)) {
  test.skipIf(spawnSync(shell, ['-c', '']).error)(`${shell} completes commands, subcommands and options`, async () => {
    const folder = scratch()
    await folder.sh(`safety-hooks completion ${shell} >script`)
    const offered = async (LINE) => (await folder.exec(shell, ['-c', offers], { env: { LINE } })).all
    expect(await offered('safety-hooks doc')).toBe('doctor')
    expect(await offered('safety-hooks gate record a')).toBe('audit')
    expect(await offered('git safety-hooks approve main --st')).toBe('--staged')
    expect(await offered('safety-hooks help completion z')).toBe('zsh')
  })
}

test('another shell is refused with the choices', async () => {
  expect(await scratch().cli(['completion', 'tcsh'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('bash, zsh, fish'),
  })
})
