/**
 * Eight hex digits of FNV-1a, since node:crypto is slow to load. It tells texts apart and guards nothing.
 * Stored names depend on it, so it must never change.
 */
export function checksum(text: string | Uint8Array): string {
  const bytes = Buffer.from(text)
  let hash = 0x811c9dc5
  // A callback here would start V8's optimiser, for which a hook then waits at its exit.
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193)
  return (hash >>> 0).toString(16).padStart(8, '0')
}
