import { expect, onTestFinished, test, vi } from 'vitest'
import { requireRepository } from '../../src/git/repository.js'
import { defaultConfig } from '../../src/guardian/config/schema.js'
import { openGuardian } from '../../src/guardian/memory.js'
import { recordDecisions } from '../../src/guardian/oracle/feedback.js'
import { loadThresholds } from '../../src/guardian/thresholds.js'
import { CLI } from '../support/environment.mjs'
import { answers, modelServer } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'
import { codeLines, DAY, MANUAL, suggestion, suggests, watchedRepository } from './support.js'

const THREE = ['Close the file handle', 'Cache the parsed result', 'Rename the helper'].map((text) => suggestion(text))

async function reviewed(suggestions = THREE) {
  const model = await modelServer(suggests(...suggestions))
  const repo = await watchedRepository(MANUAL, model.env)
  await repo.session().write('src/a.ts', codeLines(3))
  return { repo, model, first: await repo.json('review') }
}

test('accepting hands suggestions to their own agent once, and changes no file', async () => {
  const { repo } = await reviewed()
  const files = () => repo.sh('git status --porcelain; cat src/*')
  const before = await files()
  for (const bad of [['1,9'], ['r'], ['yes'], ['d']]) expect((await repo.guardian('respond', ...bad)).exitCode).toBe(2)
  expect((await repo.guardian('respond', '1,3')).stdout).toMatch(/Accepted 2.*Still open: 2/s)
  expect((await repo.session('other').run()).agent).toBe('')
  expect((await repo.session().hook('Stop', { stop_hook_active: false })).agent).toBe('')
  expect((await repo.session().run()).agent.match(/Close|Cache|Rename/g)).toEqual(['Close', 'Rename'])
  expect((await repo.session().run()).agent).toBe('')
  expect(await files()).toBe(before)
  expect((await repo.guardian('respond')).exitCode).toBe(3)
  await repo.guardian('respond', 'q')
  expect((await repo.guardian('respond', 'a')).stderr).toContain('No suggestion is waiting')
  const { acceptance } = await repo.json('oracle', 'list')
  expect(acceptance).toMatchObject({
    byCategory: { bug: { accepted: 2, total: 2 } },
    byFileType: { '.ts': { rate: 1 } },
  })
})

test('a rejected suggestion returns with its reason, and an anti-pattern does not return', async () => {
  const { repo, model } = await reviewed(THREE.slice(0, 1))
  await repo.guardian('respond', 'r', 'the', 'caller closes it')
  model.reply(({ messages: [{ content }] }) => {
    const [, repeats] = content.match(/(\w{8}): (?:Close the file handle \(why: the caller closes it|Release)/)
    return suggests(
      suggestion('Release the descriptor', { repeats }),
      suggestion('Escape the name', { category: 'security' }),
    )
  })
  expect((await repo.json('review')).suggestions).toMatchObject([
    { confidence: 0.3, warning: expect.stringContaining('the caller closes it') },
    { confidence: 0.8 },
  ])
  expect((await repo.json('respond', 'a')).settled).toMatchObject([{ number: 2 }])
  await repo.guardian('respond', 'i', 'handles are pooled')
  expect(await repo.json('review')).toMatchObject({ withheld: 1, suggestions: [{ number: 1, category: 'security' }] })
  expect((await repo.json('respond', '--all')).open[1]).toMatchObject({ confidence: 0.2, shown: false })

  const [entry] = (await repo.json('oracle', 'list', '--kind', 'anti-pattern')).entries
  expect(entry.reason).toBe('handles are pooled')
  await repo.guardian('oracle', 'remove', entry.id)
  expect((await repo.json('review')).withheld).toBe(0)
})

test('accepting a rewording lifts the rejection', async () => {
  const { repo, model } = await reviewed(THREE.slice(0, 1))
  await repo.guardian('respond', 'r', 'the caller closes it')
  const [{ id }] = (await repo.json('oracle', 'list', '--kind', 'rejection')).entries
  model.reply(suggests(suggestion('Release the descriptor', { repeats: `rejection ${id}` })))
  await repo.json('review')
  await repo.json('respond', '1')
  expect((await repo.json('oracle', 'list', '--kind', 'rejection')).entries).toEqual([])
})

test('"a" takes only the confident ones, also from a model that states no confidence', async () => {
  const stated = [0.95, 0.5, 0.75].map((confidence) => suggestion(`Fix ${confidence}`, { confidence }))
  const { repo, model } = await reviewed(stated)
  expect((await repo.json('respond', 'a')).open).toMatchObject([{ number: 2 }])
  model.reply(suggests(...THREE.map((one) => ({ ...one, category: 'design', confidence: undefined }))))
  expect((await repo.json('review')).suggestions.map(({ confidence }) => confidence)).toEqual([0.8, 0.75, 0.7])
})

test('a suppressed category recovers, by acceptance or with time', async () => {
  const { repo } = await reviewed()
  const rejections = [1, 2, 3, 4, 5, 6, 7].map((ago) => {
    return `${JSON.stringify({ at: Date.now() - ago, accepted: false, trigger: 'code-volume', category: 'bug' })}\n`
  })
  repo.write('.git/safety-hooks/guardian/feedback.jsonl', rejections.join(''))
  expect(await repo.json('review')).toMatchObject({ withheld: 3, suggestions: [] })
  for (const number of '123') await repo.json('respond', '--all', number)
  expect(await repo.json('review')).toMatchObject({ withheld: 3 })
  await repo.json('respond', '--all', '1')
  expect((await repo.json('review')).withheld).toBe(0)
  repo.pass(31 * DAY)
  expect((await repo.json('review')).suggestions).toMatchObject(Array(3).fill({ confidence: 0.8 }))
})

test('on a terminal it asks until all is answered', async () => {
  const { repo, model } = await reviewed()
  model.reply(answers({ explanation: 'It leaks under load.' }))
  const terminal = repo.exec('script', ['-qec', `node ${CLI} guardian respond`, '/dev/null'], {
    env: model.env,
    input: null,
  })
  const keys = terminal.child.stdin
  const replies = ['what', 'd 1 why?', 'config', '1', 'r not now']
  terminal.child.stdout.on('data', (chunk) => {
    if (String(chunk).includes('Your answer')) keys.write(`${replies.shift()}\n`)
    if (String(chunk).includes('Rejected')) keys.end()
  })
  expect((await terminal).stdout).toMatch(/not an answer.*leaks under load.*Learned.*Accepted 1.*Rejected 2/s)
  expect(model.requests[1].body.messages[0].content).toMatch(/Close the file handle.*why\?.*value2/s)
})

test('people can add, list, search and remove entries', async () => {
  const repo = await watchedRepository()
  expect((await repo.guardian('oracle', 'add', '--anti-pattern', 'eval')).stderr).toContain('needs its reason')
  const { id } = await repo.json('oracle', 'add', 'Use parameterized queries', '--path', 'src/')
  await repo.json('oracle', 'add', '--anti-pattern', 'Retrying forever', '--reason', 'it hid an outage')
  expect((await repo.json('oracle', 'search', 'a query parameterized')).entries).toMatchObject([{ id, path: 'src' }])
  await repo.json('oracle', 'remove', id)
  expect((await repo.guardian('oracle', 'remove', id)).exitCode).toBe(2)
  repo.pass(400 * DAY)
  expect((await repo.guardian('oracle')).stdout).toMatch(
    /^ +\w{8} +anti-pattern +Retrying forever \(it hid an outage\)$/,
  )
})

test('a month of feedback moves thresholds both ways, by file type', async () => {
  const model = await modelServer(suggests())
  const repo = await watchedRepository(MANUAL, model.env)
  repo.write('src/a.ts', codeLines(3))
  for (let day = 0; day < 30; day += 4) {
    const python = suggestion(`Nit ${day}`, { file: 'src/b.py', category: `style-${day}` })
    model.reply(suggests(suggestion(`Fix ${day}`), python))
    await repo.json('review')
    await repo.json('respond', '1')
    await repo.json('respond', 'r', 'noise')
    repo.pass(3.7 * DAY)
  }
  const { configured, learned } = await repo.json('config')
  expect(configured.sensitivity.lines_threshold).toBe(50)
  expect(learned.byFileType).toEqual({ '.ts': { lines_threshold: 33 }, '.py': { lines_threshold: 73 } })
  expect((await repo.guardian('config')).stdout).toMatch(/lines_threshold +50 +\d+ \(.ts 33, .py 73\)/)
  expect((await repo.session('python').write('src/b.py', codeLines(73))).user).toBe('')
  expect((await repo.session('typescript').write('src/c.ts', codeLines(34))).user).toContain('code-volume')
  repo.pass(31 * DAY)
  expect((await repo.json('config')).learned).toEqual({ sensitivity: configured.sensitivity, byFileType: {} })
})

async function learner(trigger, learning = {}) {
  const config = defaultConfig()
  Object.assign(config.learning, learning)
  const repository = requireRepository((await scratchRepository()).work)
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const guardian = openGuardian(repository, config)
  /** Ten decisions a day, of which `acceptedAt(threshold)` are accepted. Gives the threshold at the end. */
  return (days, acceptedAt) => {
    const threshold = () => loadThresholds(guardian)(trigger)
    for (let day = 0; day < days; day++) {
      vi.advanceTimersByTime(DAY)
      const count = acceptedAt(threshold())
      recordDecisions(
        guardian,
        Array.from({ length: 10 }, (_, index) => ({ trigger, accepted: index < count })),
      )
    }
    return threshold()
  }
}

test.each([
  ['code-volume', 10, 25],
  ['code-volume', 9, 50],
  ['code-volume', 5, 50],
  ['code-volume', 0, 150],
  ['repeated-error', 10, 2],
  ['file-churn', 0, 15],
  ['context-bloat', 0, 0.95],
])('%s with %d of 10 accepted ends at %d', async (trigger, accepted, expected) => {
  expect((await learner(trigger))(15, () => accepted)).toBe(expected)
})

test('a step is adjustment_speed, and a threshold settles once its suggestions are welcome', async () => {
  const live = await learner('code-volume', { adjustment_speed: 0.2 })
  const acceptedAt = (threshold) => (threshold < 70 ? 0 : 8)
  expect(live(1, acceptedAt)).toBe(60)
  const settled = live(10, acceptedAt)
  expect(settled).toBeGreaterThanOrEqual(70)
  expect(settled).toBeLessThan(150)
  expect(live(30, acceptedAt)).toBe(settled)
})
