import type { AndOr, CompoundList, PipelineNode, TestExpression, Word } from 'unbash'
import { pathFrom } from './host.js'
import type { Scope } from './scope.js'
import type { Shell } from './shell.js'
import { FRESH, isKnown, UNKNOWN } from './values.js'
import { wildcardMatcher } from './wildcards.js'

/** Undefined where only running something would tell. */
export type Truth = boolean | undefined

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth)
const isPlain = (value: string): boolean => isKnown(value) && !value.includes(FRESH)

function combined(operator: string, left: Truth, right: Truth): Truth {
  const decisive = operator === '||'
  if (left === decisive || right === decisive) return decisive
  return left === undefined ? undefined : right
}

const COMPARISONS: Record<string, (difference: number) => boolean> = {
  '-eq': (difference) => difference === 0,
  '-ne': (difference) => difference !== 0,
  '-lt': (difference) => difference < 0,
  '-le': (difference) => difference <= 0,
  '-gt': (difference) => difference > 0,
  '-ge': (difference) => difference >= 0,
}

/** Works out the tests in a script, from its arguments, its variables and the disk. */
export class Tests {
  constructor(
    private readonly shell: Shell,
    private readonly scope: Scope,
  ) {}

  truthOf(node: PipelineNode | AndOr | CompoundList): Truth {
    switch (node.type) {
      case 'CompoundList': {
        const [only, ...others] = node.commands
        return only && others.length === 0 ? this.truthOf(only.command) : undefined
      }
      case 'AndOr': {
        const truths = node.commands.map((command) => this.truthOf(command))
        // A command among the tests has effects, and must be followed.
        if (!node.commands.every(isTest)) return undefined
        return truths.reduce((left, right, index) => combined(node.operators[index - 1] ?? '', left, right))
      }
      case 'Pipeline': {
        const [only, ...others] = node.commands
        const truth = only && others.length === 0 ? this.truthOf(only) : undefined
        return node.prefixes.some(({ type }) => type === 'Negation') ? not(truth) : truth
      }
      case 'TestCommand':
        return this.ofExpression(node.expression)
      case 'Command': {
        if (!node.name || !isTest(node) || node.redirects.length > 0) return undefined
        const [name, ...args] = [node.name, ...node.args].map((word) =>
          word.type === 'Word' ? this.textOf(word) : UNKNOWN,
        )
        if (name === '[' || name === 'test') return this.ofWords(name === '[' ? args.slice(0, -1) : args)
        return { true: true, ':': true, false: false }[name ?? '']
      }
      default:
        return undefined
    }
  }

  matches(value: string, pattern: Word): Truth {
    const text = this.shell.words(this.scope).pattern(pattern)
    return isPlain(value) && isPlain(text) ? wildcardMatcher(text)(value) : undefined
  }

  /** To the team's script, a variable that nothing sets is empty, so its optional parts are off. */
  textOf(word: Word): string {
    const name = word.text.match(/^"?\$\{?([A-Z]\w*)\}?"?$/)?.[1]
    if (name && !this.scope.lookUp(name) && !SET_BY_SHELL.test(name) && this.scope.script?.isTrusted()) return ''
    // `${name:-default}` gives its default for what we cannot know, which would do for a path but not here.
    const names = [...word.text.matchAll(/\$\{(\w+)/g)].map(([, variable = '']) => variable)
    if (names.some((variable) => SET_BY_SHELL.test(variable))) return UNKNOWN
    return this.shell.words(this.scope).text(word)
  }

  private ofWords(words: readonly string[]): Truth {
    const [first = '', second = '', third = ''] = words
    if (first === '!' && words.length !== 3) return not(this.ofWords(words.slice(1)))
    if (words.length === 1) return this.unary('-n', first)
    if (words.length === 2) return this.unary(first, second)
    if (words.length !== 3) return undefined
    return first === '!' ? not(this.unary(second, third)) : binary(first, second, third)
  }

  private ofExpression(expression: TestExpression): Truth {
    switch (expression.type) {
      case 'TestUnary':
        return this.unary(expression.operator, this.textOf(expression.operand))
      case 'TestBinary': {
        const { left, operator, right } = expression
        if (!/^[!=]?=$/.test(operator)) return binary(this.textOf(left), operator, this.textOf(right))
        const truth = this.matches(this.textOf(left), right)
        return operator === '!=' ? not(truth) : truth
      }
      case 'TestLogical':
        return expression.operands
          .map((operand) => this.ofExpression(operand))
          .reduce((left, right) => combined(expression.operator, left, right))
      case 'TestNot': {
        const truth = this.ofExpression(expression.operand)
        return expression.negations.length % 2 === 1 ? not(truth) : truth
      }
      default:
        return this.ofExpression(expression.expression)
    }
  }

  private unary(operator: string, operand: string): Truth {
    if (!isPlain(operand)) return undefined
    if (operator === '-z' || operator === '-n') return (operand === '') === (operator === '-z')
    if (!/^-[def]$/.test(operator) || this.scope.elsewhere) return undefined
    if (operand === '') return false
    // What is missing now may have been made by then, so only a yes is certain.
    const path = pathFrom(this.scope.cwd, operand)
    const { host } = this.shell
    if (host.isFolder(path)) return operator !== '-f'
    return host.isFile(path) ? operator !== '-d' : undefined
  }
}

const SET_BY_SHELL =
  /^(BASH\w*|ZSH\w*|OSTYPE|MACHTYPE|HOST\w*|E?UID|PPID|OPT\w+|REPLY|SECONDS|LINENO|PIPESTATUS|FUNCNAME)$/

function binary(left: string, operator: string, right: string): Truth {
  if (!isPlain(left) || !isPlain(right)) return undefined
  if (/^[!=]?=$/.test(operator)) return (left === right) === (operator !== '!=')
  return /^-?\d+ -?\d+$/.test(`${left} ${right}`) ? COMPARISONS[operator]?.(Number(left) - Number(right)) : undefined
}

function isTest(node: PipelineNode): boolean {
  if (node.type === 'Pipeline') return node.commands.every(isTest)
  if (node.type !== 'Command') return node.type === 'TestCommand'
  return /^(\[|test|true|false|:|"?\$\{?\w+\}?"?)$/.test(node.name?.text ?? '')
}
