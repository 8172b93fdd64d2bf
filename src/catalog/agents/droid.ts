import { type Agent, grouped } from '../agent.js'
import { fieldsOf } from '../fields.js'
import { COMMON_EVENTS, type Protocol } from '../protocol.js'
import { notesAnswer, permissionAnswer } from './claude.js'

const protocol: Protocol = {
  // No event follows a tool that failed.
  events: COMMON_EVENTS,
  toolUse: ({ tool_name: name, tool_input: input }) =>
    name?.includes('___') ? { name: `mcp__${name.replace('___', '__')}`, input } : undefined,
  // Its payload does not tell when every prompt is skipped.
  canAsk: () => false,
  stop: permissionAnswer,
  deliversAt: ['after-tool', 'prompt', 'session-start', 'turn-end'],
  tell: notesAnswer,
}

const FILE = '.factory/hooks.json'
const SETTINGS = ['.factory/settings.local.json', '.factory/settings.json']
const USER_SETTINGS = '~/.factory/settings.json'

export const droid: Agent = {
  title: 'Factory Droid',
  protocol,
  tools: {
    shell: ['Execute'],
    edit: ['Create', 'Edit'],
    patch: ['ApplyPatch'],
    dispatch: ['Task'],
    reads: ['Read', 'LS', 'Grep', 'Glob', 'FetchUrl', 'AskUser', 'ConnectorSearch', 'ExitSpecMode'],
  },
  wiring: {
    kind: 'settings',
    file: FILE,
    eventsAtTop: true,
    accepts: ['has comments'],
    matchers: {},
    projectFolder: '${FACTORY_PROJECT_DIR:-.}',
    entry: (command, timeout) => grouped({ command, timeout }),
    warning: (systemMessage) => ({ systemMessage }),
    conflict(read) {
      const holder = SETTINGS.find((file) => Object.keys(fieldsOf(read.json(file).hooks)).length > 0)
      return holder && !read.text(FILE)
        ? `a new ${FILE} would hide the hooks in ${holder}; move them into it first`
        : undefined
    },
    earlier: [],
  },
  trust: 'trust the folder',
  switchFiles: SETTINGS,
  switchedOff(read) {
    const file = [FILE, `~/${FILE}`].find((one) => read.json(one).hooksDisabled === true)
    if (file) return `hooksDisabled in ${file}`
    // The user's settings hold their hooks only while they have no file for them.
    const isOff = !read.text(`~/${FILE}`) && fieldsOf(read.json(USER_SETTINGS).hooks).hooksDisabled === true
    return isOff ? `hooks.hooksDisabled in ${USER_SETTINGS}` : undefined
  },
  variables: { session: undefined, markers: [], prefixes: ['FACTORY_', 'DROID_'] },
  files: {
    instructions: ['.factory/commands/', '.factory/droids/', '.factory/skills/'],
    configuration: [FILE, '.factory/settings.json', '.factory/hooks/', '.factory/mcp.json'],
  },
  noteFolders: ['.factory/specs'],
}
