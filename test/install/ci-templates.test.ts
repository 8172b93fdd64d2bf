import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { createScratch } from '../support/scratch.js'
import { packTarball } from '../support/tarball.js'

// The templates' own shell steps run here, in a checkout and with the variables that each host would give them.

const repo = createScratch()
afterAll(repo.remove)
const tips = {}

beforeAll(async () => {
  await repo.sh(
    `git init -q; save AGENTS.md; mkdir .vault-rsi; cp "$TARBALL" .vault-rsi/safety-hooks.tgz
    mkdir package; echo '{ "name": "safety-hooks", "version": "0.0.0" }' >package/package.json; tar czf source.tgz package
    git add -A; git commit -qm program; git clone -q --bare . ../team/app.git
    git switch -qc plain; save notes.md
    git switch -qc wording main; save AGENTS.md; save .vault-rsi/safety-hooks.tgz 'not the program'
    git clone -q --bare . ../fork/app.git; git -C ../fork/app.git branch -f main wording
    git remote add origin ../team/app.git; git fetch -q`,
    { env: { TARBALL: await packTarball(repo) } },
  )
  for (const branch of ['main', 'plain', 'wording']) tips[branch] = await repo.sh(`git rev-parse ${branch}`)
})

const run = (steps, env) =>
  repo.attempt(`export RUNNER_TEMP=$(mktemp -d -p "$HOME") TMPDIR=$HOME\n${steps.join('\n')}`, {
    env: { npm_config_offline: 'true', ...env },
  })

describe('GitHub', () => {
  const workflow = parse(readFileSync('templates/ci/safety-hooks.yml', 'utf8'))
  const { env: jobEnv, steps } = workflow.jobs.verify

  /** The workflow's expressions are also JavaScript. There is no `vars`, as for a fork. */
  function job(event, fields, overrides = {}) {
    const github = { token: 'dummy', ...fields, event: { merge_group: {}, label: {}, ...event } }
    const format = (text, value) => text.replace('{0}', value)
    const evaluate = (_, expression) => new Function('github', 'format', `return ${expression}`)(github, format) ?? ''
    const written = Object.assign({}, workflow.env, jobEnv, ...steps.map(({ env }) => env))
    const env = Object.entries(written).map(([name, value]) => [name, value.replace(/\$\{\{(.*)\}\}/, evaluate)])
    return run(
      steps.flatMap((step) => (step.run ? `(${step.run})` : [])),
      { ...Object.fromEntries(env), GITHUB_REPOSITORY: 'team/app', ...overrides },
    )
  }
  const pullRequest = (branch, event = {}, overrides = {}) =>
    job({ pull_request: { head: { sha: tips[branch] } }, ...event }, { base_ref: 'main', head_ref: branch }, overrides)

  test("a pull request is judged by the base's program, and the label passes it", async () => {
    expect(await pullRequest('wording')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('forbidden-target'),
    })
    expect((await pullRequest('wording', { action: 'labeled', label: { name: 'safety-approved' } })).exitCode).toBe(0)
  })

  test.each([
    ['wording', 'false', 1],
    ['rsi-sandbox-1', 'false', 0],
    ['wording', 'true', 0],
  ])('in a merge queue, from %s with the label %s, it exits %i', async (branch, labelled, exitCode) => {
    expect(workflow.on).toHaveProperty('merge_group')
    const gh = `#!/bin/sh\ncase $2:$4 in repos/team/app/pulls/7:.head.ref) echo ${branch} ;; */7:any*) echo ${labelled} ;; *) exit 9 ;; esac\n`
    repo.write('../bin/gh', gh, { mode: 0o755 })
    const head_ref = `refs/heads/gh-readonly-queue/main/pr-7-${tips.main}`
    const result = await job({ merge_group: { base_sha: tips.main, head_sha: tips.wording, head_ref } }, {})
    expect(result).toMatchObject({ exitCode, stdout: expect.stringContaining('forbidden-target') })
  })

  test('a source archive is named as the fault', async () => {
    const result = await pullRequest('plain', {}, { PACKAGE: 'source.tgz' })
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('A source archive will not do') })
  })
})

test("GitLab: a fork's merge request is judged against the target project, and a label passes one commit", async () => {
  const { script, variables } = parse(readFileSync('templates/ci/gitlab/safety-hooks.yml', 'utf8'))['safety-hooks']
  const pipeline = (branch, labels) =>
    run(script, {
      ...variables,
      CI_REPOSITORY_URL: `file://${repo.root}/fork/app.git`,
      CI_PROJECT_PATH: 'fork/app',
      CI_MERGE_REQUEST_PROJECT_PATH: 'team/app',
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: branch,
      CI_MERGE_REQUEST_LABELS: labels,
      CI_COMMIT_SHA: tips[branch],
    })
  expect((await pipeline('plain')).exitCode).toBe(0)
  const refused = await pipeline('wording', `safety-approved,safety-approved-${tips.plain.slice(0, 12)}`)
  expect(refused).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('forbidden-target') })
  expect((await pipeline('wording', `bug,${refused.stdout.match(/the label (\S+)/)[1]}`)).exitCode).toBe(0)
})
