const KEYWORDS = /^\s*(?:(?:if|then|elif|else|fi|while|until|do|done|for|case|esac|in|function|!)(?:\s+|$))+/

/**
 * Text that cannot be parsed, as plain commands: quotes are dropped and every bracket starts a new line. Whatever a
 * shell might still make of the text is then among them.
 */
export function withoutQuoting(text: string): string {
  return text
    .replace(/\\\n|['"\\]/g, '')
    .replace(/\$\{(\w+)\}/g, '$$$1')
    .replace(/\|\s*select\b/g, '')
    .split(/&&|\|\||(?<![<>])&(?!>)|[;\n`(){}]|<<+-?|#/)
    .map((line) => line.replace(KEYWORDS, '').replace(/^[\s|]+|[\s|<>&$]+$/g, ''))
    .join('\n')
}
