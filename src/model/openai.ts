import { setTimeout as delay } from 'node:timers/promises'
import OpenAI, { APIConnectionError, APIError } from 'openai'
import * as v from 'valibot'
import { type BackendReply, type BackendRequest, failureOfStop, malformed } from './backend.js'
import { sdkOptions } from './sdk-options.js'

const RETRIES = 2
const FIRST_WAIT_MS = 500
const LONGEST_WAIT_MS = 600_000

const choiceSchema = v.object({
  finish_reason: v.nullish(v.string()),
  message: v.object({ content: v.nullish(v.string(), ''), refusal: v.nullish(v.string()) }),
})
const completionSchema = v.object({ choices: v.tuple([choiceSchema]) })

/** Asks any server that speaks OpenAI's chat completions. The signal bounds every attempt and every wait together. */
export async function askOpenAi({ model, system, prompt, jsonSchema, signal }: BackendRequest): Promise<BackendReply> {
  const client = new OpenAI({
    // A local server needs no key, but the SDK insists on one.
    apiKey: process.env.OPENAI_API_KEY || 'none',
    // The SDK's wait between attempts ignores the signal, and would hold a hook past its deadline.
    maxRetries: 0,
    ...sdkOptions(),
  })
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: system },
    { role: 'user', content: prompt },
  ]
  const complete = (format?: OpenAI.ResponseFormatJSONSchema): Promise<unknown> =>
    retrying(() => client.chat.completions.create({ model, messages, response_format: format }, { signal }), signal)
  const reply = await complete({
    type: 'json_schema',
    json_schema: { name: 'answer', strict: true, schema: jsonSchema },
  }).catch((error: unknown) => {
    // Not every server takes a schema, and the prompt asks for the same JSON.
    if (error instanceof APIError && (error.status === 400 || error.status === 422)) return complete()
    if (error instanceof APIError && error.status === 404) {
      throw new Error(`check OPENAI_BASE_URL, and that model.name (${model}) is a model there. ${error.message}`)
    }
    throw error
  })
  const parsed = v.safeParse(completionSchema, reply)
  if (!parsed.success) return malformed('it is not a chat completion')
  const [{ finish_reason, message }] = parsed.output.choices
  return failureOfStop(message.refusal ? 'refusal' : finish_reason) ?? { text: message.content }
}

async function retrying(attempt: () => Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt()
    } catch (error) {
      if (retries === RETRIES || !(error instanceof APIError) || !isTransient(error)) throw error
      const askedMs = Number(error.headers?.get('retry-after-ms')) || Number(error.headers?.get('retry-after')) * 1000
      await delay(askedMs > 0 ? Math.min(askedMs, LONGEST_WAIT_MS) : FIRST_WAIT_MS * 2 ** retries, null, { signal })
    }
  }
}

function isTransient(error: APIError): boolean {
  return error instanceof APIConnectionError || error.status === 429 || (error.status ?? 0) >= 500
}
