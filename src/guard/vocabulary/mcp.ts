import type { Effect } from '../effects.js'

// MCP tools share no schema, so what one does is told from the words of its name and of its fields.

/** `mcp__db__runQuery` becomes `mcp__db__run_query`. */
export const inSnakeCase = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[-.:]/g, '_').toLowerCase()

const anyWord = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})(?:_|$)`)

const SQL_FIELD = /(^|_)(sql|ddl|statements?)(_text|_query)?$/
/** These hold SQL for a database, and anything at all for other tools. */
const QUERY_FIELD = /(^|_)(query|queries|q|command|script)$/
const DATABASE_TOOL = anyWord(
  String.raw`\w*sql\w*|\w*db|databases?|postgres|pg|supabase|neon|d1|snowflake|bigquery|clickhouse|query|migration`,
)
/** Prose starts with one capital at most, and ends in no semicolon. */
const WRITTEN_AS_SQL = /^\s*[A-Z]{4,}\s|;\s*$/
/** Tools whose query is a question about SQL, and is never run. */
const ASKS_ONLY = anyWord('search|docs|documentation|explain|lookup|lint|format|validate|translate|ask')
const DELETES_RESOURCE =
  /_(?:delete|drop|destroy|purge|truncate)_(?:\w+_)?(repo|repository|release|bucket|backup|secret|registry|queue|database|table|collection|volume|cluster)$|_(repo|bucket|database)_delete$/

/** What an MCP tool would do to a database or a service. */
export function effectsOfMcp(tool: string, input: unknown): Effect[] {
  const name = inSnakeCase(tool)
  if (ASKS_ONLY.test(name.split('__').at(-1) ?? '')) return []
  const textsIn = (value: unknown, field: string): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, field))
    if (typeof value !== 'string')
      return Object.entries(value ?? {}).flatMap(([key, inner]) => textsIn(inner, inSnakeCase(key)))
    const isQuery = QUERY_FIELD.test(field) && (DATABASE_TOOL.test(name) || WRITTEN_AS_SQL.test(value))
    return isQuery || SQL_FIELD.test(field) ? [value] : []
  }
  const dialect = /mysql|maria/.test(name) ? 'mysql' : undefined
  const statements = textsIn(input, '').map((text): Effect => ({ kind: 'sql', text, files: [], dialect }))
  const [, resource, other] = name.match(DELETES_RESOURCE) ?? []
  const deleted = resource ?? other
  // In a document, a table is only text.
  const isStored = deleted !== undefined && (!/table|collection/.test(deleted) || DATABASE_TOOL.test(name))
  return isStored ? [...statements, { kind: 'wipe', loss: `a ${deleted}, which only that service holds` }] : statements
}
