import type { Invocation } from '../shell/host.js'
import { rowOf, type Table } from './table.js'

/** A client whose commands are nouns and then a verb, as in `gcloud sql instances delete`. One row covers them all. */
interface Service {
  /** Matches the words up to the verb where only something local, small or easily made again goes. */
  except?: RegExp
  /** The verb is among this many first words, and the rest are names. */
  depth?: number
  /** The first word names a product, even where it reads like a verb: `az search`. */
  productFirst?: boolean
}

const DELETES =
  /(^|:)(batch-)?(delete|destroy|purge|terminate|rm|rmr|del)(-|$)|^(schedule-key-deletion|close-account|deregister-image)$|(^|:)remove$/
const FLAG = /^(--(no-[\w-]+|yes|quiet|force|debug|verbose|json)|-[yq])$/
/** After one of these, the remaining words are names. */
const OTHER_VERB =
  /(^|:)(list|ls|get|submit|invoke|describe|show|view|read|search|create|add|set|put|update|edit|comment|cp|tail|exec|execute|ssh|deploy|pub|publish|api|checkout|clone)(-(?!keys?$)|$)/
const LOCAL =
  /(^| )(config|configurations?|context|alias|extensions?|components|plugins?|completion|auth|cache|tags?|labels?)[ :]/

const SERVICES: Table<Service> = {
  'aws awslocal': {
    except: /^s3 |delete-(messages?|message-batch|tags|object|item|change-set|[\w-]*tagging)$/,
    depth: 2,
  },
  gcloud: { except: /^storage rm$/, productFirst: true },
  'gh glab tea': { except: /^(run|ci|codespace|variable|project item-|workflow |(pr|mr) (?!delete$))/, depth: 3 },
  'az oci ibmcloud aliyun openstack doctl hcloud linode-cli scw vultr-cli civo exo': {
    except: /member remove$/,
    productFirst: true,
  },
  'heroku fly flyctl vercel netlify railway render wrangler firebase supabase': { except: /kv[ :]key delete$/ },
  'turso pscale neonctl neon atlas influx upstash': {},
  'modal databricks hf huggingface-cli nomad': {},
  'doppler infisical op bw pass gopass velero argocd': {},
  'crane skopeo oras regctl': {},
  'nats rpk pulsar-admin confluent': { except: /^(consumer|kv) (rm|del)$/ },
}

const HTTP_CLIENTS = ['curl', 'http', 'https', 'xh', 'wget']
const HOSTED_API =
  /^(https:\/\/)?(api\.(github|cloudflare|digitalocean|vercel|netlify|heroku|supabase|linode)\.com|api\.hetzner\.cloud|api\.bitbucket\.org|[\w.-]+\.googleapis\.com|management\.azure\.com|hub\.docker\.com|[\w.:-]+\/v2(?=\/.*\/manifests\/)|[\w.-]+\/api\/v4\/projects)\//
const SEARCH_INDEX = /\/_all\/?$|:9200\/[^/_][^/]*\/?$/
const SMALL_RESOURCE =
  /\/(comments|notes|labels|reactions|assignees|requested_reviewers|reviews|subscription|starred|lock|caches?|runs|artifacts)(\/|\?|$)/
const DELETING_MUTATION =
  /\bmutation\b[^{]*\{\s*(delete(Ref|Repository|Project\w*|Package\w*)|(volume|project|service|environment)Delete)\b/

export const isService = (program: string): boolean =>
  rowOf(SERVICES, program) !== undefined || HTTP_CLIENTS.includes(program)

/** What a command would delete on a service, in words. */
export function deletedFromService({ program, args }: Invocation): string | undefined {
  const service = rowOf(SERVICES, program)
  if (!service) return HTTP_CLIENTS.includes(program) ? deletedByRequest(args, false) : undefined
  if (args[0] === 'api' || args[0] === 'rest') return deletedByRequest(args.slice(1), true)
  const command = wordsUpToVerb(args, service).join(' ')
  const deletes =
    DELETES.test(command.split(' ').at(-1) ?? '') && !LOCAL.test(command) && !service.except?.test(command)
  return deletes ? `what "${program} ${command}" names, which only that service holds` : undefined
}

/** A word after an option may be its value: it counts only as a deleting verb, with no verb after it. */
function wordsUpToVerb(args: readonly string[], { depth, productFirst }: Service): string[] {
  const mayBeValue = (index: number): boolean =>
    /^-[^=]*$/.test(args[index - 1] ?? '') && !FLAG.test(args[index - 1] ?? '')
  const words = args.filter((arg, index) => !arg.startsWith('-') && !mayBeValue(index)).slice(0, depth)
  const verb = words.findIndex(
    (word, at) => DELETES.test(word) || (OTHER_VERB.test(word) && !(productFirst && at === 0)),
  )
  if (verb !== -1) return words.slice(0, verb + 1)
  const first = args.find((arg) => !arg.startsWith('-')) ?? ''
  return DELETES.test(first) ? [first] : []
}

function deletedByRequest(args: readonly string[], isHosted: boolean): string | undefined {
  const mutation = args.map((arg) => arg.match(DELETING_MUTATION)?.[1]).find(Boolean)
  if (mutation) return `what the mutation ${mutation} names, which only that service holds`
  if (isHosted && args.includes('force=true') && args.some((arg) => arg.includes('/git/refs/')))
    return 'commits on a hosted branch'
  if (!args.some((arg) => /^(-[a-z]*X|--(method|request)=)?DELETE$/i.test(arg))) return undefined
  if (args.some((arg) => SEARCH_INDEX.test(arg))) return 'a search index'
  const address = args.find((arg) => (isHosted ? /^[^-\s][^\s=]*\//.test(arg) : HOSTED_API.test(arg)))
  return address && !SMALL_RESOURCE.test(address)
    ? `${address.replace(/\?.*/, '')}, which only that service holds`
    : undefined
}
