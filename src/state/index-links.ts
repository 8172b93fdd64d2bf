import { statSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { attempt } from '../errors.js'
import { type Links, linksIn } from '../git/links.js'
import type { Repository } from '../git/repository.js'
import { hasRuntime } from './installation.js'
import { openStore, readDocument, writeDocument } from './store.js'

const FILE = 'index-links.json'
const cacheSchema = v.object({ stamp: v.string(), links: v.array(v.tuple([v.string(), v.string()])) })

let latest: v.InferOutput<typeof cacheSchema> | undefined

/** The symbolic links in the index. Every edit by an agent asks, so git lists the index only after it has changed. */
export function indexLinks(repository: Repository): Links {
  const index = statSync(join(repository.gitDir, 'index'), { throwIfNoEntry: false })
  if (!index) return new Map()
  const stamp = [index.dev, index.ino, index.size, index.ctimeMs].join()
  const store = hasRuntime(repository) ? openStore(repository) : undefined
  if (latest?.stamp !== stamp) latest = store && readDocument(store, FILE, cacheSchema)
  if (latest?.stamp !== stamp) {
    const fresh = { stamp, links: [...linksIn(repository)] }
    latest = fresh
    // A read-only or full disk changes no decision.
    if (store) attempt(() => writeDocument(store, FILE, fresh))
  }
  return new Map(latest.links)
}
