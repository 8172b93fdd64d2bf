import type { Effect } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { UNKNOWN } from '../shell/values.js'
import { inEveryReading, readOptions } from './options.js'
import { type Reader, type Readers, readersOf, type Table } from './table.js'

/** A client that takes statements. In `options`, `statement`, `file` and `database` name the ones that give those. */
interface Client {
  options: string
  /** Operands after the first are statements. */
  statementsFollow?: boolean
  dialect?: 'mysql'
}

const CONNECTION = 'h|host= p|port= U|username='
const MYSQL = 'h|host= P|port= u|user= S|socket='

const CLIENTS: Table<Client> = {
  'psql pgcli usql': { options: `c|command|statement= f|file= d|dbname|database= v|set= o|output= ${CONNECTION}` },
  'mysql mariadb mycli': { options: `e|execute|statement= D|database= ${MYSQL}`, dialect: 'mysql' },
  'sqlite3 sqlite duckdb litecli': { options: 'cmd|c|statement= init|file= separator=', statementsFollow: true },
  sqlcmd: { options: 'Q|q|statement= i|file= d|database= S= U= P=' },
  'clickhouse-client clickhouse snowsql snow': { options: 'q|query|statement= d|database=' },
  'cqlsh cockroach trino presto spark-sql hive beeline sqlplus': {
    options: 'e|execute|statement= f|file= k|d|database=',
  },
  'mongosh mongo': { options: 'eval|statement= f|file= host= port= u|username= p|password=' },
}

function statements(client: Client, { args, stdin }: Invocation): Effect[] {
  const spelled = args
    // Attached to mysql's -p is a password, and sqlite's long options have one dash.
    .filter((arg) => !(client.dialect && arg.startsWith('-p')))
    .map((arg) => (client.statementsFollow ? arg.replace(/^-(?=\w\w)/, '--') : arg))
  const { value, values, operands } = readOptions(spelled, client.options)
  const database = value('database') ?? operands[0]
  if (database === ':memory:') return []
  const given = [...values('statement'), ...(client.statementsFollow ? operands.slice(1) : [])]
  const files = values('file').filter((file) => !/^(-|\/dev\/.*)$/.test(file))
  const text = given.length + files.length > 0 ? given.join(';\n') : stdin()
  return [{ kind: 'sql', text, files, database, dialect: client.dialect }]
}

/** Platform tools whose arguments hold SQL after a word such as `query`. */
const embeddedSql: Reader = ({ args, stdin }) => {
  if (
    !args.some((arg) =>
      /^(execute(-sql|-statement)?|query|start-query-execution|sql|shell|dbshell|connect|pg:psql)$/.test(arg),
    )
  )
    return []
  const texts = args.map((arg) => arg.replace(/^--[\w-]+=/, '')).filter((arg) => /\s/.test(arg))
  return [{ kind: 'sql', text: texts.join(';\n') || stdin(), files: [] }]
}

const CACHE_FLUSH: Effect = { kind: 'wipe', loss: 'the keys in the cache' }

export const DATABASE_READERS: Readers = readersOf(CLIENTS, statements, {
  'prisma wrangler turso bq supabase heroku manage.py aws gcloud fly flyctl pscale railway': embeddedSql,
  dropdb: ({ args }) => {
    const { has, operands } = readOptions(args, `${CONNECTION} maintenance-db= help|version|inert`)
    return has('inert') ? [] : [{ kind: 'drop-database', name: operands[0] ?? UNKNOWN }]
  },
  'mysqladmin mariadb-admin': ({ args }) =>
    args.includes('drop') ? [{ kind: 'drop-database', name: args[args.indexOf('drop') + 1] ?? UNKNOWN }] : [],
  'redis-cli valkey-cli keydb-cli': ({ args, stdin }) =>
    inEveryReading(args, 'h= p= a= n= u= s= user= pass= c raw tls', true, ({ operands }) => {
      const [command = stdin(), ...keys] = operands
      const deletesUnknown = /^(del|unlink)$/i.test(command) && keys.includes(UNKNOWN)
      return /^\s*flush(all|db)\b/im.test(command) || deletesUnknown ? [CACHE_FLUSH] : []
    }),
  'nc ncat netcat telnet': ({ stdin }) => (/^flush_?all\b/im.test(stdin()) ? [CACHE_FLUSH] : []),
})

const BARE_SQL =
  /^(\s|--.*\n|\/\*[\s\S]*?\*\/|set\s+[\w@.]+\s*(=|to)[^;\n]*;)*((drop|create|alter)\s+(or\s+replace\s+)?(table|database|schema|keyspace|index|view|owned)\s|truncate\s+(table\s|[^-\s][^-]*$)|delete\s+from\s|update\s+(\S+\s+){1,3}set\s|insert\s+into\s|select\s[^;]*(\sfrom\s|;)|with\s+\w+\s+as\s|(begin|start transaction|use \w+)\s*;|db\.[\w.]+\()/i

/** Spares most commands the compiling of that pattern. */
const STARTS_LIKE_SQL =
  /^\s*(--|\/\*|set|drop|create|alter|trunc|delete|update|insert|select|with|begin|start|use|db\.)/i

/** Whether text that was given as a command is SQL. */
export const isBareSql = (text: string): boolean => STARTS_LIKE_SQL.test(text) && BARE_SQL.test(text.slice(0, 2_000))
