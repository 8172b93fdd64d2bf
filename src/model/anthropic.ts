import Anthropic from '@anthropic-ai/sdk'
import * as v from 'valibot'
import { type BackendReply, type BackendRequest, failureOfStop, malformed } from './backend.js'
import { sdkOptions } from './sdk-options.js'

// The API, unlike the CLI, has no short names.
const MODEL_IDS = new Map([
  ['haiku', 'claude-haiku-5-5'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['opus', 'claude-opus-5-6'],
])
// Thinking counts toward this too.
const MAX_TOKENS = 16_000

const messageSchema = v.object({
  stop_reason: v.nullish(v.string()),
  content: v.array(v.object({ type: v.string(), text: v.optional(v.string(), '') })),
})

/** The SDK retries 429 and 5xx twice. The signal bounds every attempt and every wait together. */
export async function askAnthropic({
  model,
  system,
  prompt,
  jsonSchema,
  signal,
}: BackendRequest): Promise<BackendReply> {
  const apiKey = process.env.ANTHROPIC_API_KEY || null
  const client = new Anthropic({
    // Given outright, so that the SDK searches no configuration file for a login.
    apiKey,
    authToken: apiKey ? null : process.env.ANTHROPIC_AUTH_TOKEN,
    ...sdkOptions(),
  })
  const reply = await client.messages.create(
    {
      model: MODEL_IDS.get(model.toLowerCase()) ?? model,
      max_tokens: MAX_TOKENS,
      system,
      messages: [{ role: 'user', content: prompt }],
      output_config: { format: { type: 'json_schema', schema: jsonSchema } },
    },
    { signal },
  )
  const parsed = v.safeParse(messageSchema, reply)
  if (!parsed.success) return malformed('it is not a message')
  const { stop_reason, content } = parsed.output
  if (stop_reason !== 'end_turn') return failureOfStop(stop_reason) ?? malformed(`it stopped with ${stop_reason}`)
  return { text: content.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('') }
}
