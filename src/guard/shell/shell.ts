import {
  type AndOr,
  type CompoundList,
  type Function as FunctionNode,
  type ParsedScript,
  type PipelineNode,
  parse,
  type Statement,
} from 'unbash'
import { DEPTH_LIMIT } from '../limits.js'
import { isBareSql } from '../vocabulary/databases.js'
import { invocation, redirectedCommand, simpleCommand } from './commands.js'
import { andOr, conditional, forLoop, perhaps, whileLoop } from './control-flow.js'
import { decidedNode } from './decided.js'
import type { Host, Invocation, Script } from './host.js'
import type { Scope } from './scope.js'
import { joined, type Output, silence, UNKNOWN, unknownOutput } from './values.js'
import { Words } from './words.js'

/** Past this many turns in all, a loop is followed once more, with an unknown value. */
const TURNS_LIMIT = 2_000

export class TooDeep extends Error {
  override name = 'TooDeep'
}

/** Walks shell text in the order that bash would run it, and tells its host what each command would do. */
export class Shell {
  private depth = 0
  private text = ''
  private turnsLeft = TURNS_LIMIT
  private readonly definedIn = new Map<FunctionNode, Script | undefined>()
  private readonly running: FunctionNode[] = []

  constructor(readonly host: Host) {}

  /** What was typed. SQL is also read as shell, as far as that goes, since a shell would run that part of it. */
  command(text: string, scope: Scope): Output {
    if (!isBareSql(text)) return this.process(text, scope)
    const call = invocation(text.trim().split(/\s+/, 1), scope)
    this.host.begin(call)
    this.host.apply({ kind: 'sql', text, files: [] }, call, () => undefined)
    return this.statements(parse(text).commands, scope)
  }

  /** A whole shell process, with the traps that run at its end. */
  process(text: string, scope: Scope): Output {
    return this.withTraps(scope, this.script(text, scope))
  }

  script(text: string, scope: Scope): Output {
    const outer = this.text
    this.text = text
    const output = this.parsed(parse(text), scope)
    this.text = outer
    return output
  }

  words(scope: Scope): Words {
    return new Words(scope, this.host, (script) => {
      if (!script) throw new TooDeep()
      const [only] = script.commands
      const subshell = scope.fork()
      // `$(<file)` prints a file, though it holds no command.
      const readsFile = only?.command.type === 'Command' && !only.command.name && only.command.redirects.length > 0
      const output = this.withTraps(subshell, this.parsed(script, subshell))
      return readsFile ? unknownOutput : output
    })
  }

  nested(run: () => Output): Output {
    if (this.depth >= DEPTH_LIMIT) throw new TooDeep()
    this.depth++
    try {
      return run()
    } finally {
      this.depth--
    }
  }

  turns(values: readonly string[]): string[] {
    const followed = values.slice(0, this.turnsLeft)
    this.turnsLeft -= followed.length
    return followed.length < values.length ? [...followed, UNKNOWN] : followed
  }

  withInput(scope: Scope, stdin: Output, run: () => Output): Output {
    const outer = scope.stdin
    scope.stdin = stdin
    const output = run()
    scope.stdin = outer
    return output
  }

  callFunction(definition: FunctionNode, call: Invocation, scope: Scope): Output {
    const script = this.definedIn.get(definition)
    // Scripts recurse on conditions that we cannot work out, and a third turn shows nothing new.
    if (script && this.running.filter((running) => running === definition).length > 1) return unknownOutput
    const positional = [scope.positional[0] ?? 'bash', ...call.args]
    this.running.push(definition)
    try {
      return this.returning(scope, { positional, script, hidden: new Map() }, () => {
        const output = this.withInput(scope, call.stdin, () => this.node(definition.body, scope))
        for (const [name, values] of scope.hidden) scope.set(name, values ?? [UNKNOWN])
        return output
      })
    } finally {
      this.running.pop()
    }
  }

  /** `args` has the file's path first. */
  source(text: string, [path = UNKNOWN, ...args]: readonly string[], { script }: Invocation, scope: Scope): Output {
    const outer = scope.lookUp('BASH_SOURCE')
    // An agent's own shell has no arguments to pass on.
    const positional = (args.length > 0 || !(scope.script ?? scope.caller)) && {
      positional: [scope.positional[0] ?? 'bash', ...args],
    }
    scope.set('BASH_SOURCE', [path])
    const output = this.returning(scope, { script, ...positional }, () => this.script(text, scope))
    scope.set('BASH_SOURCE', outer ?? [])
    return output
  }

  /** Follows what `return` ends, with part of the shell's state changed meanwhile. */
  private returning(scope: Scope, changes: Partial<Scope>, run: () => Output): Output {
    const before = Object.fromEntries(Object.keys(changes).map((key) => [key, Reflect.get(scope, key)]))
    Object.assign(scope, changes)
    try {
      return run()
    } finally {
      Object.assign(scope, before)
      // What was typed is judged whole, whatever a script that it calls may do.
      if (scope.leftBy === 'return' || !scope.script) scope.leftBy = undefined
    }
  }

  node(node: PipelineNode | AndOr | CompoundList, scope: Scope): Output {
    if (scope.leftBy) return silence
    const decided = scope.script && decidedNode(this, node, scope)
    if (decided) return decided
    switch (node.type) {
      case 'Command':
        return simpleCommand(this, node, scope)
      case 'Redirected':
        return redirectedCommand(this, node, scope)
      case 'CompoundList':
        return this.statements(node.commands, scope)
      case 'AndOr':
        return andOr(this, node, scope)
      case 'Pipeline':
        if (node.commands.length === 1) return joined(node.commands.map((command) => this.node(command, scope)))
        return node.commands.reduce((stdin, command) => this.node(command, scope.fork({ stdin })), scope.stdin)
      case 'BraceGroup':
        return this.node(node.body, scope)
      case 'Subshell':
      case 'Coproc': {
        const subshell = scope.fork()
        return this.withTraps(subshell, this.node(node.body, subshell))
      }
      case 'If':
        return conditional(this, node, scope)
      case 'For':
      case 'Select':
        return forLoop(this, node, scope)
      case 'While':
        return whileLoop(this, node, scope)
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) this.words(scope).visit(word)
        return joined(node.items.map((item) => perhaps(scope, (branch) => this.node(item.body, branch))))
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update]) if (part) this.words(scope).visit(part)
        return perhaps(scope, (branch) => this.node(node.body, Object.assign(branch, { standsForManyTurns: true })))
      case 'Function':
        scope.functions.set(node.name.value, node)
        this.definedIn.set(node, scope.script)
        return silence
      default:
        this.words(scope).visit(node)
        return silence
    }
  }

  private parsed(script: ParsedScript, scope: Scope): Output {
    const [error] = script.errors ?? []
    if (error && /nesting/i.test(error.message)) throw new TooDeep()
    if (error && !scope.script?.isTrusted())
      this.host.unreadable(`The shell text cannot be parsed: ${error.message}.`, this.text)
    return this.statements(script.commands, scope)
  }

  private statements(statements: readonly Statement[], scope: Scope): Output {
    return this.nested(() => joined(statements.map((statement) => this.statement(statement, scope))))
  }

  private statement({ command, background }: Statement, scope: Scope): Output {
    if (background) return perhaps(scope, (branch) => this.node(command, branch), false, false)
    const pending = scope.foldersOnFailure
    scope.foldersOnFailure = []
    const output = this.node(command, scope)
    scope.mayAlsoBeIn(scope.foldersOnFailure)
    scope.foldersOnFailure = pending
    return output
  }

  private withTraps(scope: Scope, output: Output): Output {
    scope.leftBy = undefined
    for (const trap of scope.traps.splice(0)) this.nested(() => this.process(trap, scope))
    return output
  }
}
