import { load } from './load.js'

Object.assign(module.exports, load(FIRST_PART))
