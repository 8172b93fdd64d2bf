import { attempt } from '../errors.js'

// Reading JSON whose shape an agent chose.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export const parseJsonText = (source: string): unknown => attempt(() => JSON.parse(source))

/** Some agents send an object as JSON text. Any other value comes back as it is. */
export function unwrapped(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJsonText(value) : undefined
  return isRecord(parsed) ? parsed : value
}

/** The fields of an object, or of one sent as JSON text. Anything else has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  const fields = unwrapped(value)
  return isRecord(fields) ? fields : {}
}

/** The first of these fields that holds text. */
export function textIn(fields: Record<string, unknown>, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === 'string')
}
