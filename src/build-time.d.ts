// Supplied by scripts/build.mjs.
declare const PROGRAM_VERSION: string
declare const PACK_NAME: string
/** The part that an entry point starts. */
declare const FIRST_PART: string

interface ImportMeta {
  glob<Export>(pattern: string, options: { eager: true; import: string }): Record<string, Export>
}

declare module '*.sh' {
  const text: string
  export default text
}

declare module '*.awk' {
  const text: string
  export default text
}

declare module '*.yml' {
  const text: string
  export default text
}
