import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash'
import { attempt } from '../../errors.js'
import type { Scope } from './scope.js'
import { isKnown, UNKNOWN } from './values.js'
import { wildcardMatcher, wildcardSource } from './wildcards.js'

const LONGEST_TRIMMED = 4_096

/** Expands an operand to text, or to a pattern in which quoted characters are escaped. */
export interface Operands {
  text(word: Word): string
  pattern(word: Word): string
}

/** The values of `${name…}`: several for `${list[@]}`. */
export function expandParameter(part: ParameterExpansionPart, scope: Scope, operands: Operands): string[] {
  const { parameter, prefix, operation } = part
  const stored = scope.lookUp(parameter)
  const index = part.index ? operands.text(part.index) : /^[@*]$/.test(parameter) ? '@' : '0'
  const values = stored && select(stored, index)
  if (operation?.type === 'Default') {
    const operand = operands.text(operation.operand)
    const isSet = values !== undefined && values.length > 0 && !(operation.operator.startsWith(':') && !values.join(''))
    if (operation.operator.endsWith('?')) return isSet ? values : [UNKNOWN]
    if (operation.operator.endsWith('+')) return isSet ? [operand] : []
    if (!isSet && operation.operator.endsWith('=')) scope.set(parameter, [operand])
    return isSet ? values : [operand]
  }
  if (prefix === '#' && index === '@' && values?.every(isKnown)) return [`${values.length}`]
  const transform = transformOf(operation, operands)
  if (!values || prefix) return [UNKNOWN]
  return operation ? values.map((value) => (isKnown(value) ? transform(value) : value)) : values
}

function select(values: string[], index: string): string[] {
  if (index === '@' || index === '*') return values
  if (!/^-?\d+$/.test(index)) return [UNKNOWN]
  return values.slice(Number(index)).slice(0, 1)
}

function transformOf(operation: ParameterOperation | undefined, operands: Operands): (value: string) => string {
  if (operation?.type === 'Remove') {
    const pattern = operands.pattern(operation.operand)
    if (isKnown(pattern)) return (value) => trimmed(value, operation.operator, pattern)
  } else if (operation?.type === 'Replace') {
    const [pattern, replacement] = [operands.pattern(operation.pattern), operands.text(operation.replacement)]
    if (isKnown(pattern)) return (value) => replaced(value, operation.operator, pattern, replacement)
  } else if (operation?.type === 'Slice') {
    // Substitutions in these still run.
    for (const word of [operation.offset, operation.length]) if (word) operands.text(word)
  } else if (operation?.type === 'CaseModification' && !operation.operand) {
    if (operation.operator === ',,') return (value) => value.toLowerCase()
    if (operation.operator === '^^') return (value) => value.toUpperCase()
  }
  return () => UNKNOWN
}

function trimmed(value: string, operator: string, pattern: string): string {
  if (value.length > LONGEST_TRIMMED) return UNKNOWN
  const matches = wildcardMatcher(pattern)
  const cuts = Array.from({ length: value.length + 1 }, (_, cut) => cut)
  if (operator === '##' || operator === '%') cuts.reverse()
  if (operator.startsWith('#')) return value.slice(cuts.find((cut) => matches(value.slice(0, cut))))
  return value.slice(0, cuts.find((cut) => matches(value.slice(cut))) ?? value.length)
}

function replaced(value: string, operator: string, pattern: string, replacement: string): string {
  const source = `${operator === '/#' ? '^' : ''}${wildcardSource(pattern)}${operator === '/%' ? '$' : ''}`
  return attempt(() => value.replace(new RegExp(source, operator === '//' ? 'gs' : 's'), () => replacement)) ?? UNKNOWN
}
