import type { Setting } from './engine.js'
import { FirstLook } from './first-look.js'
import { Scope } from './shell/scope.js'
import { Shell } from './shell/shell.js'

const KEYWORDS = /^\s*(?:(?:if|then|elif|else|fi|while|until|do|done|for|case|esac|in|function|!)(?:\s+|$))+/

/** Whether text that cannot be parsed has nothing destructive in it. The shell will refuse it, and the agent try again. */
export function isHarmlessSlip(text: string, { policy, project, cwd }: Omit<Setting, 'deadline'>): boolean {
  try {
    new Shell(new FirstLook(policy, project)).process(withoutQuoting(text), new Scope(cwd))
    return true
  } catch {
    return false
  }
}

/**
 * Text that cannot be parsed, as plain commands: quotes are dropped and every bracket starts a new line. Whatever a
 * shell might still make of the text is then among them.
 */
function withoutQuoting(text: string): string {
  return text
    .replace(/\\\n|['"\\]/g, '')
    .replace(/\$\{(\w+)\}/g, '$$$1')
    .split(/&&|\|\||(?<![<>])&(?!>)|[;\n`(){}]|<<+-?|#/)
    .map((line) => line.replace(KEYWORDS, '').replace(/^[\s|]+|[\s|<>&$]+$/g, ''))
    .join('\n')
}
