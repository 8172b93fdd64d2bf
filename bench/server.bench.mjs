const COMMITS = 5_000
const FILES = 1_000

export default function server(bench) {
  const history = Array.from({ length: COMMITS }, (_, n) => {
    const content = `${n}\n`.repeat(20)
    const change = `M 644 inline src/${n % 20}/${n % FILES}.txt\ndata ${content.length}\n${content}`
    return `commit refs/heads/main\ncommitter T <t@example.invalid> ${1_700_000_000 + n} +0000\ndata 0\n${change}\n`
  })
  bench.sh('git init -q work; git -C work fast-import --quiet; git -C work repack -adq', { input: history.join('') })
  bench.sh('git init -q --bare plain; git init -q --bare guarded; cd guarded; safety-hooks install')

  const push = (name) => ({
    before: () => bench.sh(`rm -rf server.git; cp -a ${name} server.git`),
    timed: () => bench.run('git', ['push', '-q', '../server.git', 'main'], { cwd: 'work' }),
  })
  const times = bench.compare({ guarded: push('guarded'), plain: push('plain') }, 11)
  bench.ratio('a first push of 5,000 commits / to a plain server', times.guarded, times.plain, 3)

  push('guarded').before()
  const peak = bench.peakMegabytes('git', ['push', '-q', '../server.git', 'main'], { cwd: 'work' })
  bench.memory('a first push of 5,000 commits: largest process', peak, 150)
  // Shows that the server which was measured is really guarded.
  bench.run('git', ['push', '-qf', '../server.git', 'main~:main'], { cwd: 'work', status: 1 })

  // The same commits, when the server has to judge every one.
  const later = (name) => ({
    ...push(name),
    before() {
      push(name).before()
      bench.sh(`git -C work push -q ../server.git main~${COMMITS - 1}:refs/heads/main`)
    },
  })
  const judged = bench.compare({ guarded: later('guarded'), plain: later('plain') }, 5)
  bench.ratio('4,999 commits onto main / to a plain server', judged.guarded, judged.plain)
}
