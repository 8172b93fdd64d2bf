import * as v from 'valibot'
import { UserError } from '../errors.js'
import { decodeText } from '../text/decode.js'
import { isRecord, parseJsonText } from './fields.js'

export const PAYLOAD_MEGABYTES = 32

const text = v.nullish(v.string())
const anything = v.optional(v.unknown())
// A detail that only Guardian reads is never a reason to deny a call.
const detail = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined)

/** Every field that we read, of any agent. */
const payloadSchema = v.object({
  hook_event_name: text,
  cwd: text,
  session_id: text,
  permission_mode: text,
  tool_name: text,
  tool_input: anything,
  tool_use_id: detail(v.string()),
  tool_response: anything,
  error: anything,
  is_interrupt: detail(v.boolean()),
  prompt: detail(v.string()),
  submitted_prompt: detail(v.string()),
  source: detail(v.string()),
  timestamp: anything,
  transcript_path: detail(v.string()),
  model: detail(v.string()),
  context_window: detail(v.object({ context_window_size: v.number() })),
  // Gemini
  mcp_context: detail(v.object({ server_name: v.string(), tool_name: v.string() })),
  // Cursor
  cursor_version: anything,
  conversation_id: text,
  workspace_roots: v.nullish(v.array(v.string())),
  command: anything,
  mcp_server_name: text,
  file_path: anything,
  edits: anything,
  tool_output: anything,
  error_message: detail(v.string()),
  failure_type: detail(v.string()),
  // Copilot
  hookEventName: text,
  sessionId: text,
  toolName: text,
  toolArgs: anything,
  toolResult: anything,
  transcriptPath: detail(v.string()),
  stopReason: anything,
  trigger: anything,
  reason: anything,
})

export type Payload = v.InferOutput<typeof payloadSchema>

/** The names of the fields that we read, and of those that must be text. */
export function payloadFields(): { known: string[]; text: string[] } {
  const fields = Object.entries(payloadSchema.entries)
  return {
    known: fields.map(([name]) => name),
    text: fields.flatMap(([name, schema]) => (schema === text ? name : [])),
  }
}

export function malformed(cause: string): UserError {
  return new UserError(`the hook payload is malformed: ${cause}`)
}

export function parsePayload(bytes: Buffer): Payload {
  const source = decodeText(bytes)
  if (source.trim() === '') throw malformed('stdin is empty, and should hold a JSON object')
  const data = parseJsonText(source)
  if (data === undefined) throw malformed('it is not valid JSON')
  if (!isRecord(data)) throw malformed('it is JSON, but not an object')
  const result = v.safeParse(payloadSchema, data, { abortEarly: true })
  if (result.success) return result.output
  const [issue] = result.issues
  throw malformed(`${v.getDotPath(issue)} should be ${issue.expected}, and is ${issue.received}`)
}
