/*! Made by ludosim. Copyright (c) 2026 The ludosim maintainers. MIT licence: see LICENSE. */
// A Ludo player. The rules and the agents are in bot.wasm, and index.d.mts says what each call does.

import { loadEngine } from "./engine.mjs";
import { faces, giveState, shown, takeMoves, takeState, wholeNumber } from "./states.mjs";

const CHOOSE_OPTIONS = ["agent", "seed", "luck"];

export async function loadBot(source = new URL("./bot.wasm", import.meta.url)) {
  const engine = await loadEngine(source);
  const { agents, rules, codes } = engine.settings;

  function moves(state) {
    giveState(engine, state);
    // Without this, an app that misspells the field would pass every turn.
    if (state.dice == null && !state.bonus && !takeState(engine).places) {
      throw new TypeError(
        "the state lacks the field dice, which has the faces to play, or [] before a throw",
      );
    }
    return takeMoves(engine).map(({ move }) => move);
  }

  function choose(state, options = {}) {
    const { agent, seed, luck } = checkedOptions(options, agents);
    giveState(engine, state);
    const legal = movesThatAreDue(state);
    if (luck) engine.message.luck.set(luck);
    else engine.call("luck_of_position", seed);
    const chosen = engine.call("choose", agent);
    luck?.set(engine.message.luck);
    return legal.find(({ slot }) => slot === chosen).move;
  }

  function chances(state) {
    giveWholeState(state);
    engine.call("judge");
    return Array.from(engine.message.chances.slice(0, rules.players));
  }

  function start(first = 0) {
    engine.call("start", wholeNumber("first", first, 0, rules.players - 1));
    return takeState(engine);
  }

  function faceChances(state) {
    giveState(engine, state);
    engine.call("write");
    const weights = Array.from(engine.message.face_weights);
    const total = weights.reduce((sum, weight) => sum + weight);
    return total ? weights.map((weight) => weight / total) : null;
  }

  function roll(state, dice) {
    const thrown = faces("the throw", dice, rules.dice, rules.dice);
    const { places } = giveWholeState(state);
    const weights = engine.message.face_weights;
    if (!weights.some(Boolean)) throw new Error(places ? "the game is over" : "a move is due, not a throw");
    if (!weights[thrown[0] - 1])
      throw new RangeError(`the rules' dice cannot show a ${thrown[0]} here; see faceChances`);
    engine.call("step", codes.noSlot, thrown[0], thrown[1] ?? 0, thrown[2] ?? 0);
    return takeState(engine);
  }

  function play(state, move) {
    giveWholeState(state);
    engine.call("step", slotOf(move, movesThatAreDue(state)), 0, 0, 0);
    return takeState(engine);
  }

  function matchLuck(seed, game) {
    engine.call("luck_of_game", checkedSeed(seed), wholeNumber("game", game, 0, Number.MAX_SAFE_INTEGER));
    return engine.message.luck.slice();
  }

  // The engine must have been given the state.
  function movesThatAreDue(state) {
    const legal = takeMoves(engine);
    if (legal.length) return legal;
    if (takeState(engine).places) throw new Error("the game is over");
    const isThrown = state.dice?.length || state.bonus;
    throw new Error(
      isThrown
        ? "no move is legal here; ask moves(state) first"
        : "a throw is due, not a move; give the state its dice",
    );
  }

  // The order of finishing changes no move, but says who has won.
  function giveWholeState(state) {
    giveState(engine, state);
    const whole = takeState(engine);
    if (state.finished == null && whole.finished.length > 1 && !rules.teams) {
      throw new TypeError(
        `the state lacks the field finished, which lists seats ${whole.finished.join(" and ")} in their order of finishing`,
      );
    }
    return whole;
  }

  return Object.freeze({
    agents: [...agents],
    rules: structuredClone(rules),
    moves,
    choose,
    chances,
    start,
    faceChances,
    roll,
    play,
    matchLuck,
  });
}

function checkedOptions(options, agents) {
  const isObject = typeof options === "object" && options !== null;
  if (!isObject || Object.keys(options).some((name) => !CHOOSE_OPTIONS.includes(name))) {
    throw new TypeError(
      `the options of choose are ${CHOOSE_OPTIONS.join(", ")}, as in { agent: ${shown(agents[0])} }, not ${shown(options)}`,
    );
  }
  const { seed, luck } = options;
  const agent = options.agent == null && agents.length === 1 ? 0 : agents.indexOf(options.agent);
  if (agent < 0)
    throw new RangeError(
      `agent: must be one of ${agents.map(shown).join(", ")}, not ${shown(options.agent)}`,
    );
  if (luck != null && (seed != null || !(luck instanceof Uint32Array) || luck.length !== 2)) {
    throw new TypeError("luck: must be what matchLuck returned, and takes the place of seed");
  }
  return { agent, luck, seed: checkedSeed(seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER)) };
}

function checkedSeed(seed) {
  const isLarge = typeof seed === "bigint" && BigInt.asUintN(63, seed) === seed;
  return isLarge ? seed : wholeNumber("seed", seed, 0, Number.MAX_SAFE_INTEGER);
}

// A move needs its dice only where they tell two moves apart.
function slotOf(given, legal) {
  const dice = given?.dice == null ? null : `${faces("the move's dice", given.dice, 0, 3).sort()}`;
  const fitting = legal.filter(
    ({ move }) =>
      move.source === given?.source &&
      move.target === given?.target &&
      (dice ?? `${move.dice}`) === `${move.dice}`,
  );
  if (fitting.length === 1) return fitting[0].slot;
  if (fitting.length)
    throw new RangeError(`several moves go from ${given.source} to ${given.target}; give the move its dice`);
  throw new RangeError(
    `${shown(given)} is not among the legal moves: ${legal.map(({ move }) => JSON.stringify(move)).join(", ")}`,
  );
}
