import { HOOK_SCRIPTS, NO_HOOKS } from '../test/support/environment.mjs'

const SIZES = [10_000, 100_000]

/** Both hooks of one commit, run as git runs them, so that git's own share of the time is left out. */
export default function largeCommit(bench) {
  const cases = {}
  for (const size of SIZES) {
    const cwd = `files-${size}`
    const files = Array.from({ length: size }, (_, n) => `M 644 inline d${n % 500}/f${n}.txt\ndata <<E\nfile ${n}\nE\n`)
    const commit = (ref, from, body) =>
      `commit refs/${ref}\ncommitter T <t@example.invalid> 0 +0000\ndata 0\nfrom ${from}\n${body}\n`
    bench.sh(`git init -q ${cwd}; cd ${cwd}; safety-hooks install; git add -A; git commit -qm policy`)
    const folders = Array.from({ length: 500 }, (_, n) => `D d${n}\n`)
    const input =
      commit('bench/added', 'refs/heads/main^0', files.join('')) +
      commit('bench/target', 'refs/heads/main^0', `${files.join('')}M 644 inline AGENTS.md\ndata 0\n`) +
      commit('bench/deleted', 'refs/bench/added', folders.join(''))
    bench.run('git', ['fast-import', '--quiet'], { cwd, input })

    for (const [kind, ref, status] of [
      ['adding', 'added', 0],
      ['adding, with a target', 'target', 1],
      ['deleting', 'deleted', 1],
    ]) {
      const prepare = `git ${NO_HOOKS} update-ref refs/heads/main refs/bench/${ref}^; git read-tree refs/bench/${ref}`
      const script = `${HOOK_SCRIPTS}/pre-commit; [ $? = ${status} ] || exit 9
        echo $(git rev-parse main refs/bench/${ref}) refs/heads/main | ${HOOK_SCRIPTS}/reference-transaction prepared`
      cases[kind] ??= {}
      cases[kind][size] = {
        before: () => bench.sh(prepare, { cwd }),
        timed: () => bench.run('sh', ['-c', script], { cwd, status }),
        peak: () => bench.peakMegabytes('sh', ['-c', script], { cwd, status }),
      }
    }
  }
  for (const [kind, bySize] of Object.entries(cases)) {
    const times = bench.compare(bySize, 3)
    bench.ratio(`${kind}: hook time for 100,000 files / 10,000`, times[100_000], times[10_000], 12)
    bench.memory(`${kind}: largest process for 100,000 files`, bySize[100_000].peak(), 150)
  }
}
