import fc from 'fast-check'
import { expect, test } from 'vitest'
import { projectOf, readAgentCall, toolUseOf } from '../../src/agents/agent-call.js'
import { eventsIn } from '../../src/agents/guardian-events.js'
import { judgeCall } from '../../src/agents/judge-call.js'
import { readToolCall } from '../../src/agents/tool-call.js'
import { AGENT_NAMES, AGENTS } from '../../src/catalog/catalog.js'
import { parsePayload, payloadFields } from '../../src/catalog/payload.js'
import { onlyReads } from '../../src/guard/only-reads.js'
import { READ_ONLY } from '../../src/guard/vocabulary/read-only.js'
import { filterOf } from '../agents/filter-support.js'
import { SHELL_CALLS, wiredRepository } from '../agents/support.js'
import { seeded } from '../support/seeded.js'

const POLICY = `guard:
  rules:
    - { command: cat *.PEM, verdict: block }
    - { command: git log --all, verdict: needs-confirm }
    - { command: /usr/bin/printenv, verdict: block }
    - { command: "g?ep -r Secret", verdict: block }
`
const oneOf = (text) => fc.constantFrom(...text.trim().split(/\s+/))
const mostly = (usual, odd, weight = 5) => fc.oneof({ arbitrary: usual, weight }, odd)

const program = mostly(
  fc.constantFrom(...Object.keys(READ_ONLY).flatMap((names) => names.split(' ')), 'git log', 'git branch', 'sed -n 1p'),
  fc.constantFrom('rm', 'git reset --hard', 'git stash', 'tee', 'xargs rm', 'A=1', './cat', '', 'gh api', 'find .'),
)
const argument = mostly(
  oneOf(
    String.raw`src src/a.txt AGENTS.md a.pem -r -n -l -v --all secret * . / ~ é 'a;b' "a|b" a\|b "x$" 2>&1 >/dev/null`,
  ),
  oneOf(String.raw`-i -o -D -delete -exec --output=x -X DELETE >src/a.txt >>AGENTS.md >/dev/null2 $(rm${'\t'}x) "$(x)" ${'`x`'}
    $X ' " \ \" "\\" '\' "\"" '-'delete -\o {a,-o} # & ( ) <(x) <<E ! "command":"ls"`),
)
const simple = fc.tuple(program, fc.array(argument, { maxLength: 3 })).map((words) => words.flat().join(' '))
const separator = mostly(
  fc.constantFrom(' | ', ' && ', '; ', '\n', '||'),
  fc.constantFrom(' & ', ';;', '\r', '\u2028', '|&'),
)
const command = fc
  .tuple(simple, fc.array(fc.tuple(separator, simple), { maxLength: 2 }))
  .map((parts) => parts.flat(2).join(''))

const result = fc.oneof(
  fc.constantFrom('ok', { stdout: '3 failed' }, { exitCode: 0 }, { resultType: 'success' }),
  fc.constantFrom(
    'Exit code: 2',
    'Process exited with code 1',
    '{"exit_code":\n1}',
    { exitCode: -1 },
    { isError: true },
    { error: { message: 'no' } },
    { llmContent: 'Output: x\nExit Code: 1' },
    { resultType: 'failure' },
    { textResultForLlm: '<exited with exit code 1>' },
  ),
)

function afterTool(agent, payload, output) {
  if (agent === 'copilot') return { ...payload, toolResult: output }
  const { command, ...rest } = payload
  const name = Object.entries(AGENTS[agent].protocol.events).find(([, event]) => event === 'after-tool')[0]
  const fields =
    command === undefined
      ? { tool_response: output }
      : { tool_name: 'Shell', tool_input: { command }, tool_output: output }
  return { ...rest, hook_event_name: name, ...fields }
}

const RESET = '"git reset --hard"'
const beforeEnd = (text) => (json) => `${json.slice(0, -1)},${text}}`
const atStart = (text) => (json) => `{${text},${json.slice(1)}`
const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`
const spliced = (removed, added) =>
  fc.nat().map((at) => (json) => {
    const place = at % json.length
    return json.slice(0, place) + (added ?? escaped(json[place])) + json.slice(place + removed)
  })
const DECOYS = [
  `"tool_input":{"command":${RESET}}`,
  `"tool\\u005finput":{"command":${RESET}}`,
  `"tool_input/command":"ls"`,
  `"command":${RESET}`,
  `"x":{"tool_name":"Read","tool_input":{"command":"ls"}}`,
  `"x":[{"command":"ls"}]`,
  `"x":${JSON.stringify('","tool_name":"Read","x":"')}`,
  `"x":"\\\\"`,
  '"tool_name":"Write"',
  '"hook_event_name":"beforeMCPExecution"',
  '"mcp_context":{"server_name":"a","tool_name":"b"}',
  `"x":"${'é%41😀'.repeat(8_000)}"`,
]
const tampering = fc.oneof(
  fc.constantFrom(...DECOYS.flatMap((decoy) => [beforeEnd(decoy), atStart(decoy)])),
  fc
    .tuple(fc.constantFrom(...payloadFields().known), oneOf('1 null true "" "x" [1] ["/"] {}'))
    .map(([field, value]) => beforeEnd(`"${field}":${value}`)),
  fc.constantFrom(
    (json) => json.replace(/("command":".*?[^\\]")/, `$1,"command":${RESET}`),
    (json) => json.replace(/("command":".*?[^\\]")/, `$1,"\\u0063ommand":${RESET}`),
    (json) => `${json}\n${json}`,
    (json) => `${json}\n\n`,
    (json) => `\ufeff${json}\r\n`,
    (json) => Buffer.concat([Buffer.from(json), Buffer.from([0xff, 0x25, 0x0a, 0xc3])]),
  ),
  spliced(1),
  spliced(1, ''),
  fc.constantFrom(...'"\\{}[],:0V \0\t').chain((character) => spliced(0, character)),
)

test('the filter passes nothing that the program would stop, save or report, and hands the rest over intact', async () => {
  const repo = await wiredRepository(['claude'], POLICY)
  await repo.claude('SessionStart')
  for (const agent of AGENT_NAMES) repo.write(`.git/safety-hooks/agents/last-call/${agent}`, '')
  const call = fc
    .record({
      agent: fc.constantFrom(...AGENT_NAMES),
      command,
      tool: mostly(fc.constant(undefined), oneOf('Read Grep read_file view read Write mcp__a__b Task Frob')),
      output: fc.option(result, { freq: 2 }),
      tamper: fc.option(tampering, { freq: 2 }),
    })
    .map(({ agent, command, tool, output, tamper }) => {
      const [, before] = SHELL_CALLS[agent](repo.work, command)
      const payload = output === null ? before : afterTool(agent, before, output)
      const json = JSON.stringify({ ...payload, ...(tool && { [payload.toolName ? 'toolName' : 'tool_name']: tool }) })
      return { agent, payload: Buffer.from(tamper?.(json) ?? json) }
    })
  const calls = fc.sample(call, seeded(500))
  const answers = await filterOf(repo).ask(calls)

  for (const [at, { agent, payload }] of calls.entries()) {
    const { said, handedOver } = answers[at]
    const about = `${agent} ${payload.subarray(0, 600)}`
    // Some awks cannot hold a NUL, which no JSON in UTF-8 has.
    if (handedOver) expect([handedOver.equals(payload) || payload.includes(0), said], about).toEqual([true, ''])
    else expect(said, about).toBe(await answerToRead(agent, payload).catch((error) => error.message))
  }
  expect(answers.filter(({ handedOver }) => !handedOver).length).toBeGreaterThan(calls.length / 10)
})

/** What the program prints for a call that leaves it nothing to do. For any other, what it would have done. */
async function answerToRead(agent, bytes) {
  const call = readAgentCall(agent, parsePayload(bytes))
  const toolCall = readToolCall(call.agent, toolUseOf(call), call.cwd)
  if (call.borrowed) return 'an answer for another agent'
  if (toolCall.kind === 'shell' ? !onlyReads(toolCall.command) : toolCall.kind !== 'other') return 'a snapshot'
  if (call.event !== 'before-tool') {
    const events = eventsIn(call)
    return events.length === 1 && events[0].kind === 'tool-success' && !events[0].output ? '' : 'news for Guardian'
  }
  const { verdict, reason } = await judgeCall(toolCall, call, projectOf(call.cwd))
  if (verdict !== 'allow') return `a stop: ${reason}`
  return call.protocol.pass ? `${JSON.stringify(call.protocol.pass)}\n` : ''
}
