import type { Language } from '../effects.js'

/**
 * What a call in a one-liner does with its first argument. `start` takes a program and its arguments or shell text,
 * `remove` is recursive where its arguments say so, and `open` writes where its mode says so. `wipe` empties a
 * database or a bucket.
 */
export type CallKind = 'start' | 'remove-tree' | 'remove' | 'write' | 'open' | 'copy' | 'move' | 'sql' | 'wipe'

/** Each pattern matches a function's name as it is written ahead of its arguments. */
export const CALLS: Record<Language, Partial<Record<CallKind, RegExp>>> = {
  python: {
    start: /^(os\.)?(system|popen)$|^subprocess\.\w+$|^(check_call|check_output|Popen|run|call)$|^\.system$/,
    'remove-tree': /(^|\.)rmtree$/,
    remove: /^os\.(remove|unlink)$|\.unlink$/,
    write: /\.write_(text|bytes)$/,
    open: /^open$|^\.open$/,
    copy: /^shutil\.copy(2|file)?$/,
    move: /^(shutil\.move|os\.(rename|replace))$/,
    sql: /\.execute(script)?$/,
    wipe: /\.(drop_all|drop_database|delete_bucket|flushall|flushdb)$/,
  },
  javascript: {
    start: /^\$$|(^|\.)(execSync|execFile(Sync)?|spawn(Sync)?|execa(Sync)?)$|^(|cp\.|child_process\.|\.)exec$/,
    'remove-tree': /(^|\.)(rimraf(Sync|\.sync)?|removeSync|emptyDirSync)$|^(Deno|fse?)\.(remove|emptyDir)$/,
    remove: /(^|\.)(rm|rmdir|unlink)(Sync)?$/,
    write: /(^|\.)(writeFile|appendFile|truncate|chmod|createWriteStream)(Sync)?$/,
    copy: /(^|\.)copyFile(Sync)?$/,
    move: /(^|\.)renameSync$|^(fs|fsp|fs\.promises)\.rename$/,
    wipe: /\.(deleteMany|dropDatabase|flush[aA]ll|flush[dD]b)$/,
    sql: /\.(query|exec|execute|run|raw|\$executeRaw(Unsafe)?)$/,
  },
  ruby: {
    start: /^(system|exec|spawn)$/,
    'remove-tree': /(^|\.)(rm_rf?|remove_dir|remove_entry|rmtree)$/,
    remove: /^File\.(delete|unlink)$|^FileUtils\.rm(_f)?$/,
    write: /^File\.write$/,
    sql: /\.execute$/,
  },
  perl: { start: /^(system|exec)$/, 'remove-tree': /^(rmtree|remove_tree)$/, remove: /^unlink$/ },
  awk: { start: /^system$/ },
  php: {
    start: /^(system|exec|shell_exec|passthru)$/,
    remove: /^unlink$/,
    write: /^file_put_contents$/,
    sql: /^query$/,
  },
}

/** Expressions that give the home folder, the current folder, or a new temporary path. */
export const HOME_EXPRESSION =
  /^(.*\.(homedir|home)\(\)|Dir\.home|process\.env\.HOME|\$ENV\{HOME\}|(os\.environ(\.get)?|(os\.)?getenv|ENV)[[(]["']HOME["'][\])])$/
export const CWD_EXPRESSION = /^(.*\.(cwd|getcwd)\(\)|Dir\.pwd)$/
export const TEMPORARY_EXPRESSION = /mk[ds]temp|Temporary(File|Directory)|mktmpdir|tempdir\b/
