// `node ask.mjs FOLDER` makes the calls on its standard input, and prints each one's value or error.

import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { loadBot } = await import(pathToFileURL(`${process.argv[2]}/index.mjs`));
const bot = await loadBot();

// Play one game of a match from its throws alone, and return its moves and its places.
function playGame({ seed, game, first, throws, seats }) {
  const luck = bot.matchLuck(BigInt(seed), game);
  const moves = [];
  let state = bot.start(first);
  for (const faces of throws) {
    state = bot.roll(state, faces);
    while (bot.moves(state).length) {
      moves.push(bot.choose(state, { agent: seats[state.turn], luck }));
      state = bot.play(state, moves.at(-1));
    }
  }
  return { moves, places: state.places };
}

const answers = (await json(process.stdin)).map(([name, ...given]) => {
  try {
    return name === "playGame" ? playGame(...given) : bot[name](...given);
  } catch (error) {
    return { error: error.message };
  }
});
console.log(JSON.stringify(answers));
