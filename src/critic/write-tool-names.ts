import type { Policy } from '../policy/schema.js'

export function writeToolsUnderReview(policy: Policy): readonly string[] {
  const required = policy.mcp_server.critic_review_required ?? policy.critic_review_required
  return required === 'none' ? [] : policy.mcp_server.write_tools
}

/** Agents join a server to its tool with `.`, `__`, `_`, `-`, `/` or `:`, and some put `mcp` first. */
function wordsOf(name: string): string {
  return `_${name.toLowerCase().replace(/[^a-z\d]+/g, '_')}`.replace(/^_+(?:mcp_)?/, '_')
}

/**
 * The policy's entry for a tool, however an agent spells it. A longer name matches, since a plugin puts its own name
 * first; so does the bare tool, which is all that the server itself and some agents see.
 */
export function listedWriteTool(policy: Policy, toolName: string): string | undefined {
  const listed = policy.mcp_server.write_tools
  const called = wordsOf(toolName)
  const isMcp = /^mcp[^a-z\d]|[./:-]|__/i.test(toolName)
  const bare = (entry: string): string => wordsOf(entry.split(/[./:]|__/).at(-1) ?? entry)
  // A capital marks an agent's own tool, such as Write, which `files.write` must not catch.
  const mayBeBare = /^(?:MCP:|[^A-Z])/.test(toolName)
  return (
    listed.find((entry) => called === wordsOf(entry)) ??
    listed.find((entry) => (isMcp && called.endsWith(wordsOf(entry))) || (mayBeBare && called === bare(entry)))
  )
}
