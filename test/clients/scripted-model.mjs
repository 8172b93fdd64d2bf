// A model that makes the given tool calls, one a turn, and then says "Done". It speaks four streaming APIs.

const event = (data) => `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`

const anthropic = {
  results: ({ messages = [] }) =>
    messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter(({ type }) => type === 'tool_result'),
  reply(call, id) {
    const usage = { input_tokens: 10, output_tokens: 1 }
    const block = call
      ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} }
      : { type: 'text', text: '' }
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: 'Done' }
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  },
}

const openai = {
  results: ({ input = [] }) => input.filter(({ type }) => type?.endsWith('_call_output')),
  reply(call, id) {
    const named = { call_id: `call_${id}`, name: call?.name }
    let item = { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: 'Done' }] }
    if (typeof call?.input === 'string') item = { type: 'custom_tool_call', ...named, input: call.input }
    else if (call) item = { type: 'function_call', ...named, arguments: JSON.stringify(call.input) }
    const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 }
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ]
  },
}

const google = {
  results: ({ contents = [] }) => contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  reply(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done' }
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }]
  },
}

const chatCompletions = {
  results: ({ messages = [] }) => messages.filter(({ role }) => role === 'tool'),
  reply(call, id) {
    const chunk = (delta, finish_reason) => ({
      id: `chat_${id}`,
      object: 'chat.completion.chunk',
      created: 1,
      model: 'scripted',
      choices: [{ index: 0, delta, finish_reason }],
    })
    const named = call && { name: call.name, arguments: JSON.stringify(call.input) }
    const delta = call
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: named }] }
      : { content: 'Done' }
    const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 }
    return [chunk({ role: 'assistant', ...delta }, null), { ...chunk({}, call ? 'tool_calls' : 'stop'), usage }]
  },
}

const APIS = [
  [/\/chat\/completions$/, chatCompletions],
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/responses$/, openai],
  [/:streamGenerateContent/, google],
]

/** Codex numbers a command that is still running, and `write_stdin` must name it. */
function withRunningCommand(call, results) {
  if (call?.name !== 'write_stdin') return call
  return { ...call, input: { ...call.input, session_id: Number(results.join().match(/session ID (\d+)/)?.[1]) } }
}

/** Gives a request handler, and what the model has been told: each tool's result, and its last request whole. */
export function scriptedModel(calls) {
  const heard = { results: [], request: '' }
  async function handle(request, response) {
    const text = Buffer.concat(await request.toArray()).toString()
    const api = APIS.find(([path]) => path.test(request.url))?.[1]
    if (!api) return response.writeHead(404).end('{}')
    const body = JSON.parse(text)
    const results = api.results(body)
    // A request with no tools is a side errand, such as finding a title.
    const isMain = body.tools?.length > 0
    if (isMain) Object.assign(heard, { results: results.map((result) => JSON.stringify(result)), request: text })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const call = isMain ? withRunningCommand(calls[results.length], heard.results) : undefined
    response.end(api.reply(call, results.length).map(event).join(''))
  }
  return { handle, heard }
}
