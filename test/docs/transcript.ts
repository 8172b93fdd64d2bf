// Reads a page of the manual as a session at a terminal.
//   ```console   `$ COMMAND` (with `> ` before each further line), then what it prints. `...` stands for any text.
//   <!-- run: COMMAND -->   what happens off the page, such as a teammate's or an agent's work.
const PARTS = /^```console\n(.*?)^```$|^<!-- run: (.*?) -->$/gms

export function stepsOf(page: string) {
  return [...page.matchAll(PARTS)].flatMap(([, block, hidden]) => {
    if (hidden) return [{ command: hidden, shown: undefined }]
    return [...block.matchAll(/^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({
      command: command.replace(/\n> ?/g, '\n').trimEnd(),
      shown,
    }))
  })
}

const TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?|\b\d\d:\d\d(?::\d\d)?\b/g
// In a page an id has a digit and a letter, which tells it from a word and from a number.
const ID = /\b(?=[\da-f]*\d)(?=[\da-f]*[a-f])[\da-f]{6,}\b/g

const tidy = (text) =>
  text
    .replace(TIME, '<time>')
    .replace(/[ \t]+$/gm, '')
    .trim()

/** If the output is what the page shows, gives the real id for each of the page's ids. */
export function matchOutput(shown: string, output: string) {
  const ids = []
  const pattern = tidy(shown)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/(^|\n) *\\\.\\\.\\\.(?=\n|$)/g, '(?:$1[^]*?)?')
    .replaceAll('\\.\\.\\.', '.*?')
    .replace(ID, (id) => `([\\da-f]{${ids.push(id) && id.length}})`)
  const match = tidy(output).match(new RegExp(`^${pattern}$`))
  return match && ids.map((id, index) => [id, match[index + 1]])
}

export const withRealIds = (command: string, realIds) => command.replace(ID, (id) => realIds.get(id) ?? id)
