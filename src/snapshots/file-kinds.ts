// What the name of a file or folder says about how much it would be missed. Snapshots and the guard both go by it.

/** Folders and files that a tool makes again by itself, ignored or not. */
export const CACHE_NAME =
  /^(node_modules|bower_components|__pycache__|\.(pytest|mypy|ruff)_cache|\.cache|Caches|DerivedData|\.npm|_npx|\.pnpm-store|\.turbo|\.next|\.nuxt|\.svelte-kit|\.(parcel-|sass-|eslint)cache|\.nyc_output|\.dart_tool|\.stack-work|\.gradle|\.[tn]ox|\.?venv|\.DS_Store|Thumbs\.db|.*\.(py[co]|egg-info|tsbuildinfo))$/

/** By-products that are not work. */
export const BY_PRODUCT_NAME = /\.(log|tmp|orig|rej|sw[op]|pid)$|^nohup\.out$|~$/

/** Credentials and databases, which no build makes again. */
export const PRECIOUS_NAME =
  /^\.env(\.(?!example|sample|template).+)?$|^\.(envrc|dev\.vars|npmrc|pypirc|netrc|pgpass)$|^id_(rsa|dsa|ecdsa|ed25519)$|^(credentials|secrets?|service[-_]?account.*|client_secret.*)(\.(json|ya?ml|toml))?$|.\.(env|pem|key|p8|p12|pfx|jks|keystore|kdbx|tfstate(\.backup)?|tfvars|db|sqlite3?|duckdb|rdb|aof|mdb|mdf)$/

/** People keep notes and databases here too, so it may hold work even when ignored. */
export const SCRATCH_FOLDER = /(^|\/)te?mp\/$/
/** Files by which a folder of any name shows that Python, Go, Composer, Bundler or a build tool filled it. */
export const TOOL_MARKS = ['pyvenv.cfg', 'modules.txt', 'autoload.php', 'bundle/ruby', 'CMakeCache.txt', 'CACHEDIR.TAG']

/** The first bytes of ELF, Mach-O and Windows programs, in hex. */
export const COMPILED_PROGRAM = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a9000)/

const BUILD_FOLDER = /^(tmp|temp|cache|dist|_?build|\.build|out|obj|target|coverage|htmlcov|cmake-build-.+)$/
/** Only where git ignores it does such a folder hold what a tool installs or generates. */
const IGNORED_OUTPUT_FOLDER =
  /^(Pods|\.terraform|\.(output|docusaurus|astro|expo|angular)|_site|storybook-static|playwright-report|test-results|(__)?generated(__)?)$/
const COMPILED_FILE = /\.(o|a|so|dylib|dll|class|beam|rlib)$|^\.coverage$/

/** Whether any part of the path is named like a cache. */
export function isCache(path: string): boolean {
  return path.split('/').some((name) => CACHE_NAME.test(name))
}

/** Whether any part of the path is named like build output or a cache. */
export function isRebuiltByName(path: string): boolean {
  return path.split('/').some((name) => BUILD_FOLDER.test(name) || CACHE_NAME.test(name))
}

/**
 * Whether a path that git lists as ignored, from the work tree's root, is a cache or build output.
 * Its parent counts for a rule such as `dist/*`. Folders further up do not: `tools/build/conf/` is source.
 */
export function isIgnoredOutput(path: string): boolean {
  const [name = '', parent = ''] = path.split('/').filter(Boolean).reverse()
  if (isCache(path)) return true
  return (
    !PRECIOUS_NAME.test(name) &&
    ([name, parent].some((folder) => BUILD_FOLDER.test(folder) || IGNORED_OUTPUT_FOLDER.test(folder)) ||
      COMPILED_FILE.test(name))
  )
}
