export interface Options {
  has(...names: string[]): boolean
  /** The last value given. */
  value(name: string): string | undefined
  values(name: string): string[]
  operands: string[]
  /** How many operands came before `--`, where there is one. */
  dashesAt: number | undefined
  /** The options that the spec lacks, where it matters whether they take a value. */
  doubtful: string[]
}

interface Known {
  name: string
  takesValue: boolean
  mayHaveValue: boolean
  spellings: string[]
}

/**
 * Reads arguments as getopt and git do: `-abc`, `--name=value`, `--no-name`, and any prefix of a long option.
 * `spec` lists options as `f|force m|message=`: each is known by its last spelling, and `=` marks one with a value.
 * `?` marks one whose value can only be attached. An option that is not listed is taken to have no value.
 */
export function readOptions(args: readonly string[], spec: string, stopsAtOperand = false): Options {
  const known = spec.split(/\s+/).filter(Boolean).map(readEntry)
  const found = new Map<string, string[]>()
  const add = (name: string, value = ''): unknown => found.get(name)?.push(value) ?? found.set(name, [value])
  const doubtful: string[] = []
  let operands: string[] = []
  let dashesAt: number | undefined
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? ''
    const isOption = arg.startsWith('-') && arg !== '-'
    if (arg === '--' || (stopsAtOperand && !isOption)) {
      if (arg === '--') dashesAt = operands.length
      operands = operands.concat(args.slice(arg === '--' ? index + 1 : index))
      break
    }
    // Where options may stand anywhere, only one after an operand can change which operand is the last.
    const mayTakeNext = !(args[index + 1] || '-').startsWith('-') && (stopsAtOperand || operands.length > 0)
    const [, long, attached] = (arg.startsWith('--') && arg.match(/^--([^=]+)(?:=(.*))?$/s)) || []
    if (long) {
      const option = findLong(known, long)
      if (option) add(option.name, attached ?? (option.takesValue ? args[++index] : ''))
      else if (long.startsWith('no-')) found.delete(findLong(known, long.slice(3))?.name ?? '')
      else if (attached === undefined && mayTakeNext) doubtful.push(long)
    } else if (isOption) {
      for (let at = 1; at < arg.length; at++) {
        const option = known.find(({ spellings }) => spellings.includes(arg.charAt(at)))
        if (option) add(option.name, option.takesValue ? arg.slice(at + 1) || args[++index] : '')
        else if (at + 1 < arg.length ? stopsAtOperand : mayTakeNext) doubtful.push(arg.charAt(at))
        if (option?.takesValue || option?.mayHaveValue) break
      }
    } else operands.push(arg)
  }
  return {
    has: (...names) => names.some((name) => found.has(name)),
    value: (name) => found.get(name)?.at(-1),
    values: (name) => found.get(name) ?? [],
    operands,
    dashesAt,
    doubtful: doubtful.filter((name) => /^[\w.-]+$/.test(name)),
  }
}

const READINGS_LIMIT = 200

/** Judges each way to read the arguments, since an option that `spec` lacks may or may not take a value. */
export function inEveryReading<Result>(
  args: readonly string[],
  spec: string,
  stopsAtOperand: boolean,
  read: (options: Options) => Result[],
): Result[] {
  const listed = spec.split(/\s+/).filter(Boolean).map(readEntry)
  const readings = new Map<string, Options>()
  const specs = [spec]
  for (const assumed of specs) {
    const options = readOptions(args, assumed, stopsAtOperand)
    const key = JSON.stringify([options.operands, listed.map(({ name }) => options.values(name))])
    if (!readings.has(key)) readings.set(key, options)
    const names = specs.length < READINGS_LIMIT ? [...new Set(options.doubtful)] : []
    // Each in turn is the first to take a value.
    specs.push(...names.map((name, index) => [assumed, ...names.slice(0, index), `${name}=`].join(' ')))
  }
  return [...readings.values()].flatMap(read)
}

function readEntry(entry: string): Known {
  const [takesValue, mayHaveValue] = [entry.endsWith('='), entry.endsWith('?')]
  const spellings = (takesValue || mayHaveValue ? entry.slice(0, -1) : entry).split('|')
  return { name: spellings.at(-1) ?? '', takesValue, mayHaveValue, spellings }
}

function findLong(known: readonly Known[], typed: string): Known | undefined {
  const exact = known.find(({ spellings }) => spellings.includes(typed))
  return exact ?? known.find(({ spellings }) => spellings.some((spelling) => spelling.startsWith(typed)))
}
