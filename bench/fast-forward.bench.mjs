import { NO_HOOKS } from '../test/support/environment.mjs'

const MERGES = 1_000

const commit = (mark, parents, file) =>
  `commit refs/bench/tip\nmark :${mark}\ncommitter T <t@example.invalid> ${1e9 + mark} +0000\ndata 0\n${parents}\n` +
  `M 644 inline ${file}\ndata <<E\n${file}\nE\n\n`

/** Each merge brings one commit that adds one file. No remote has them, so nothing is trusted. */
export default function fastForward(bench) {
  const input = Array.from({ length: MERGES }, (_, n) => {
    const main = `from ${n === 0 ? 'refs/heads/main^0' : `:${2 * n}`}`
    const file = `d${n % 20}/f${n}.txt`
    return commit(2 * n + 1, main, file) + commit(2 * n + 2, `${main}\nmerge :${2 * n + 1}`, file)
  }).join('')
  const contender = (cwd, setUp) => {
    bench.sh(`git init -q ${cwd}; cd ${cwd}; ${setUp}; git add -A; git commit -qm first; git tag start`)
    bench.run('git', ['fast-import', '--quiet'], { cwd, input })
    return {
      // A tip that the reflog remembers is trusted, and would not be judged again.
      before: () => bench.sh(`git ${NO_HOOKS} reset -q --hard start; git reflog expire --expire=all --all`, { cwd }),
      timed: () => bench.run('git', ['merge', '-q', '--ff-only', 'refs/bench/tip'], { cwd }),
    }
  }
  const times = bench.compare(
    {
      none: contender('none', 'touch first'),
      ours: contender('ours', 'safety-hooks install'),
      // With no compiled policy the filter hands over.
      rules: withoutFilter(contender('rules', 'safety-hooks install')),
    },
    7,
  )
  bench.ratio('a fast-forward over 1,000 small merges / no hooks', times.ours, times.none, 15)
  bench.ratio('the same, judged in Node / no hooks', times.rules, times.none)

  function withoutFilter({ before, timed }) {
    return {
      before() {
        before()
        bench.sh('rm rules/.git/safety-hooks/filter.sh')
      },
      timed,
    }
  }
}
