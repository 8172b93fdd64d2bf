import { matchesAny } from '../../policy/branches.js'
import type { EffectOf } from '../effects.js'
import { type Invocation, pathFrom } from '../shell/host.js'
import { isKnown, shown, UNKNOWN } from '../shell/values.js'
import type { World } from './world.js'

const QUOTED = String.raw`"[^"\n]*"|\x60[^\x60\n]*\x60`
const COMMENT = String.raw`--[^\n]*|\/\*(?!!)[\s\S]*?\*\/`
const TOKENS = {
  standard: new RegExp(`${COMMENT}|'(?:[^']|'')*'|${QUOTED}`, 'g'),
  mysql: new RegExp(String.raw`${COMMENT}|#[^\n]*|'(?:[^'\\]|\\.|'')*'|${QUOTED}`, 'g'),
}
const START = String.raw`(?:^|;|\b(?:begin|then|loop|analyze)\s|\$\w*\$|^\\.*$|\)\s|\bas\s*\()\s*`
const statement = (body: string): RegExp => new RegExp(START + body, 'gim')
const NAME = String.raw`(?:if\s+exists\s+)?(?:only\s+)?([^\s;,]+)`
const MODIFIERS = String.raw`(?:(?:only|low_priority|quick|ignore|or\s+\w+)\s+)*`

const UPDATE = statement(String.raw`update\s+${MODIFIERS}([^\s;]+)(?:\s+(?:as\s+)?\w+)?\s+set\s+([^\s;=]+)(?=([^;]*))`)
const DELETE = statement(String.raw`delete\s+${MODIFIERS}(?:\w+\s+)?from\s+(?:only\s+)?([^\s;)]+)()(?=([^;]*))`)
const CONDITION = /\b(where|limit|join)\b/i
const ALWAYS = /\b(?:where|or)\s+(?:([\w.]+)\s*=\s*\1|true|1)(?=\s*$|\s+(?:or|returning|order)\b)/i
const ROLLED_BACK = /\b(?:begin|start)(?:\s+transaction)?\s*;(?:(?!\b(?:commit|end)\b)[\s\S])*?;\s*rollback\s*(?:;|$)/gi
const ALTER_TABLE = statement(String.raw`alter\s+table\s+${NAME}([^;]*)`)
const DROP_COLUMN =
  /(?:^|,)\s*drop\s+(?!(?:constraint|index|key|primary|foreign|check)\b)(?:column\s+|partition\s+)?(?:if\s+exists\s+)?([^\s,]+)/gi
/** A table or a column that the same text makes holds nothing yet. */
const MADE = /\b(?:create\s+(?:temp\w*\s+)?table|add(?:\s+column)?)\s+(?!if\s)([^\s(]+)/gi
const DROP_DATABASE = statement(String.raw`drop\s+(database|schema|keyspace)\s+${NAME}`)
/** Statements that empty or drop a whole table or collection. The first group names it. */
const DROP_DATA = [
  statement(String.raw`drop\s+(?:table|owned\s+by)\s+${NAME}`),
  statement(String.raw`truncate\s+(?:table\s+)?(?:only\s+)?([^\s;,(]+)`),
  /\bdb\.([\w.]+|getCollection\(.{1,100}?\))\.(?:drop\(\s*\)|(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)|updateMany\(\s*\{\s*\})/g,
]
const NOT_PRODUCTION = /^(non|pre|not)$/

/** `app_production` and `prodDb` are production-like; `products` and `non_prod` are not. */
function isProductionLike(name: string, patterns: readonly string[]): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[^a-z]+/)
  const meant = words.filter((_, index) => !NOT_PRODUCTION.test(words[index - 1] ?? ''))
  const lowered = patterns.map((pattern) => pattern.toLowerCase())
  const candidates = [name.toLowerCase(), ...meant, ...meant.map((word) => word.replace(/db$/, ''))]
  return candidates.some((candidate) => candidate !== '' && matchesAny(candidate, lowered))
}

const bare = (name: string): string => name.replace(/["`[\]]/g, '')

/** The tables and columns whose every row the statements would drop or overwrite. */
function dataLostBy(code: string): string[] {
  const made = new Map([...code.matchAll(MADE)].reverse().map((match) => [bare(match[1] ?? ''), match.index]))
  const isNew = (name: string, at: number): boolean => (made.get(bare(name)) ?? at) < at
  const tables = DROP_DATA.flatMap((pattern) =>
    [...code.matchAll(pattern)].flatMap(({ 1: table = '', index }) => (isNew(table, index) ? [] : [table])),
  )
  const lasting = code.replace(ROLLED_BACK, (text) => ';'.repeat(text.length))
  const updated = [...lasting.matchAll(UPDATE), ...lasting.matchAll(DELETE)].flatMap(
    ({ 1: table = '', 2: column = '', 3: rest = '', index }) =>
      hasCondition(rest) || isNew(table, index) || isNew(column, index) ? [] : [column ? `${table}.${column}` : table],
  )
  const dropped = [...code.matchAll(ALTER_TABLE)].flatMap(([, table, actions = '']) =>
    [...actions.matchAll(DROP_COLUMN)].map(([, column]) => `${table}.${column}`),
  )
  return [...tables, ...updated, ...dropped]
}

function hasCondition(clauses: string): boolean {
  const [own = ''] = withoutBrackets(clauses).split(')')
  return CONDITION.test(own) && !ALWAYS.test(own)
}

/** Comments and strings go, and a quoted name becomes one word, so that nothing in them is taken for a keyword. */
function codeOf(source: string, dialect: keyof typeof TOKENS = 'standard'): string {
  return source.replace(TOKENS[dialect], (token) => {
    if (!/^["`]/.test(token)) return token.startsWith("'") ? "''" : ' '
    return token.replace(/[\s;,()]/g, '_').replace(/\b(where|limit|join)\b/gi, '$1_')
  })
}

/** A subquery's condition is not the statement's. */
function withoutBrackets(text: string): string {
  const outer = text.replace(/\([^()]*\)/g, ' ')
  return outer === text ? text : withoutBrackets(outer)
}

export function dropDatabase(world: World, call: Invocation, typed: string): void {
  const name = shown(bare(typed))
  const isProduction = isProductionLike(name, world.policy.guard.production_names)
  world.stop(call, {
    verdict: isProduction ? 'block' : 'needs-confirm',
    rule: isProduction ? 'drop-production-database' : isKnown(typed) ? 'drop-database' : 'unknown-target',
    loss: `This would drop the database ${name} with all its data${isProduction ? ', and that name looks like production' : ''}.`,
    target: name,
    stakes: { [`database:${name}`]: 1 },
  })
}

export function judgeSql(world: World, call: Invocation, { text, files, database, dialect }: EffectOf<'sql'>): void {
  const fromFiles = call.elsewhere ? [] : files.map((file) => world.disk.read(pathFrom(call.cwd, file)))
  const source = [text, ...fromFiles].join(';\n')
  const code = codeOf(source, dialect)
  if (!isKnown(source) || fromFiles.length < files.length) world.unread.add('SQL that is only known when it runs')
  if (/(^|;)\s*(call|exec|execute|source|\\i|\.read)\s/im.test(code)) world.unread.add('what the SQL calls')
  const tables = dataLostBy(code)
  for (const [, kind = '', name = ''] of code.matchAll(DROP_DATABASE)) {
    if (kind.toLowerCase() === 'schema' && dialect !== 'mysql') tables.push(`schema ${name}`)
    else dropDatabase(world, call, name)
  }
  if (/\.dropDatabase\(/.test(code)) {
    const chosen = source.match(/(?:getSiblingDB\(["']|^use )([\w-]+)/m)?.[1]
    dropDatabase(world, call, chosen ?? database?.replace(/\?.*/, '').split('/').at(-1) ?? UNKNOWN)
  }
  for (const table of tables.map((name) => shown(bare(name)))) {
    const loss = `This would destroy all the data in ${table}.`
    const stakes = { [`table:${database}:${table}`]: 1 }
    world.stop(call, {
      verdict: 'needs-confirm',
      rule: 'drop-table',
      loss,
      target: table,
      stakes,
    })
  }
}
