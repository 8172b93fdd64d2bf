/** The parts of valibot's schemas that describe a shape. */
interface Shape {
  type: string
  entries?: Record<string, Shape>
  item?: Shape
  wrapped?: Shape
  options?: readonly unknown[]
  pipe?: readonly { type: string; description?: string }[]
}

function structureOf({ type, entries, item, wrapped, options, pipe }: Shape): Record<string, unknown> {
  if (entries) {
    const properties = Object.fromEntries(Object.entries(entries).map(([key, entry]) => [key, jsonSchemaOf(entry)]))
    return { type: 'object', properties, required: Object.keys(entries), additionalProperties: false }
  }
  if (item) return { type: 'array', items: jsonSchemaOf(item) }
  if (wrapped) return type === 'optional' ? jsonSchemaOf(wrapped) : { anyOf: [jsonSchemaOf(wrapped), { type: 'null' }] }
  if (type === 'picklist') return { type: 'string', enum: options }
  if (type === 'number' && pipe?.some((step) => step.type === 'integer')) return { type: 'integer' }
  if (['string', 'number', 'boolean'].includes(type)) return { type }
  throw new Error(`A model's answer cannot hold a value of type "${type}".`)
}

/** The subset of JSON Schema that the API takes. It refuses bounds, so those are checked only on the answer. */
export function jsonSchemaOf(shape: Shape): Record<string, unknown> {
  const description = shape.pipe?.find((step) => step.type === 'description')?.description
  return { ...structureOf(shape), ...(description && { description }) }
}
