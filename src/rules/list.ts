import { forbiddenTarget } from './forbidden-target/rule.js'
import { forcePush } from './force-push/rule.js'
import { invalidPolicy } from './invalid-policy/rule.js'
import { massDeletion } from './mass-deletion/rule.js'
import type { Rule } from './rule.js'
import { secret } from './secret/rule.js'

/** Every rule, in the order that a refusal names them. */
export const RULES: readonly Rule[] = [forcePush, invalidPolicy, forbiddenTarget, massDeletion, secret]
