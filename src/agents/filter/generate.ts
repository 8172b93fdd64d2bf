import call from '../../../templates/agent-filter/call.awk'
import command from '../../../templates/agent-filter/command.awk'
import filter from '../../../templates/agent-filter/filter.sh'
import json from '../../../templates/agent-filter/json.awk'
import statusAhead from '../../../templates/agent-filter/status-ahead.sh'
import policy from '../../../templates/hooks/parts/policy.sh'
import { AGENT_NAMES, AGENTS } from '../../catalog/catalog.js'
import { MAY_SHOW_FAILURE } from '../../catalog/failed-output.js'
import { payloadFields } from '../../catalog/payload.js'
import { PLAIN_GIT } from '../../git/run.js'
import { LONGEST_PLAIN_COMMAND, PLAIN_SHELL } from '../../guard/only-reads.js'
import { READ_ONLY } from '../../guard/vocabulary/read-only.js'
import { byName } from '../../guard/vocabulary/table.js'
import { placeOf, statusArguments } from '../../snapshots/git.js'
import { STEP_TIME_MS } from '../../snapshots/store.js'
import { FORMAT_VERSION } from '../../state/store.js'
import { shellQuote } from '../../text/shell-quote.js'
import { COMMON_FIELDS, filterForms } from './forms.js'

// Guardian looks at the context window after at most this many calls, or this much of their payloads.
const MOST_MARKS = 16
const BYTES_A_MARK = 2_000
/** The most that the filter reads. Three times as much, which it is when encoded, fits in a variable. */
const CHUNK = MOST_MARKS * BYTES_A_MARK

/** The agent hook's sh filter, by the names of its files in the runtime folder. */
export function agentFilterFiles(): Record<string, string> {
  return {
    'agent-filter.awk': `BEGIN {\n${awkTables().join('\n')}\n}\n\n${[json, command, call].join('\n')}`,
    'status-ahead.sh': statusAhead.replace('# @git-status', statusCommand),
    'agent-filter.sh': filter
      .replace('# @catalog', () => shellTables().join('\n'))
      .replace(/^ *\. \.\.\/hooks\/parts\/policy\.sh\n/m, () => policy)
      .replace(/^ *# shellcheck .*\n/gm, ''),
  }
}

function statusCommand(): string {
  const variables = Object.entries({ ...PLAIN_GIT, ...placeOf('/').env })
    .filter(([name]) => name !== 'GIT_CEILING_DIRECTORIES')
    .map(([name, value]) => (value === undefined ? `unset ${name}` : `export ${name}=${shellQuote(value)}`))
  return [...variables, `timeout ${STEP_TIME_MS / 1_000} git ${statusArguments(false).map(shellQuote).join(' ')}`].join(
    '\n  ',
  )
}

function shellTables(): string[] {
  const passes = AGENT_NAMES.flatMap((agent) => {
    const { pass } = AGENTS[agent].protocol
    return pass ? [`[ "$_agent" != ${agent} ] || _pass=${shellQuote(JSON.stringify(pass))}`] : []
  })
  return [`_FORMAT=${FORMAT_VERSION} _MOST_MARKS=${MOST_MARKS} _CHUNK=${CHUNK}`, ...passes]
}

function awkTables(): string[] {
  const programs = byName(READ_ONLY)
  const { known, text } = payloadFields()
  return [
    ...assignments('', {
      LONGEST_COMMAND: LONGEST_PLAIN_COMMAND,
      BYTES_A_MARK,
      CHUNK,
      READING_PROGRAMS: [...programs.keys()],
      KNOWN_FIELDS: known,
      TEXT_FIELDS: text,
      COMMON_FIELDS,
      FAILS_AFTER_TOOL: AGENT_NAMES.filter((agent) => AGENTS[agent].protocol.failureIn),
      MAY_SHOW_FAILURE,
    }),
    ...Object.entries(PLAIN_SHELL).flatMap(([TOKEN_KIND, TOKEN], at) =>
      assignments(`[${at + 1}]`, { TOKEN_KIND, TOKEN }),
    ),
    ...[...programs].flatMap(([name, { only, unless }]) => assignments(`["${name}"]`, { ONLY: only, UNLESS: unless })),
    ...filterForms().flatMap((form, at) =>
      assignments(`[${at + 1}]`, {
        AGENT: form.agent,
        EVENT: form.event,
        EVENT_NAME: form.name ?? '',
        TOOL_AT: form.tool ?? '',
        COMMAND_AT: form.command.join('/'),
        FIELDS: [form.tool ?? [], form.command[0], form.more].flat(),
        READING_TOOLS: form.readingTools,
        SHELL_TOOLS: form.shellTools,
      }),
    ),
  ]
}

/** awk reads a string as JSON writes it. A list becomes words. */
function assignments(index: string, values: Record<string, string | number | string[] | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined
      ? []
      : [`  ${name}${index} = ${JSON.stringify(Array.isArray(value) ? value.join(' ') : value)}`],
  )
}
