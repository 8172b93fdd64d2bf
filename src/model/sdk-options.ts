import { readFileSync } from 'node:fs'
import { request } from 'node:https'
import { buffer } from 'node:stream/consumers'
import { rootCertificates } from 'node:tls'
import { attempt } from '../errors.js'
import { setAsideCertificates } from './backend.js'

/** A fetch that also trusts the certificates in a file. Node's own takes extra ones only when the process starts. */
function trustingFetch(certificateFile: string): typeof fetch {
  return async (url, init) => {
    if (!String(url).startsWith('https:')) return fetch(url, init)
    const options = {
      method: init?.method,
      headers: Object.fromEntries(new Headers(init?.headers)),
      signal: init?.signal ?? undefined,
      // Node, too, carries on without a file that it cannot read.
      ca: rootCertificates.concat(attempt(() => readFileSync(certificateFile, 'utf8')) ?? []),
    }
    return new Promise((resolve, reject) => {
      const outgoing = request(String(url), options, (incoming) => {
        const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)])
        buffer(incoming)
          .then((body) => new Response(body.toString() || null, { status: incoming.statusCode, headers }))
          .then(resolve, reject)
      })
      outgoing.on('error', reject).end(init?.body)
    })
  }
}

/** What both SDKs are given. Their log goes to stdout, which belongs to a hook's answer. */
export function sdkOptions(): { logLevel: 'off'; fetch?: typeof fetch } {
  const certificates = setAsideCertificates()
  return { logLevel: 'off', ...(certificates && { fetch: trustingFetch(certificates) }) }
}
