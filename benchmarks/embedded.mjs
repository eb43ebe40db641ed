// What benchmarks/embedded.py times, in a new Node process or a new page. All times are in milliseconds.

export async function timed(folder, states) {
  const began = performance.now();
  const { loadBot } = await import(`${folder}/index.mjs`);
  const bot = await loadBot();
  bot.choose(states[0]);
  const ready = performance.now() - began;
  const timeOf = (call) => (state) => {
    const before = performance.now();
    call(state);
    return performance.now() - before;
  };
  return { ready, choose: states.map(timeOf(bot.choose)), chances: states.map(timeOf(bot.chances)) };
}
