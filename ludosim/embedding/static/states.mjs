// Copying states to and from the engine's message. Only types and ranges are checked here, by the limits in
// bot.wasm. Whether the numbers make a position is for the engine to say.

export function shown(value) {
  let text;
  try {
    text = typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    text = "an object"; // which refers to itself, as an app's pieces may
  }
  return text.length > 100 ? `${text.slice(0, 100)}...` : text;
}

export function wholeNumber(name, value, low, high) {
  if (Number.isInteger(value) && low <= value && value <= high) return value;
  if (high === 0)
    throw new RangeError(`${name}: these rules have none, so leave it out; it is ${shown(value)}`);
  throw new RangeError(`${name}: must be a whole number from ${low} to ${high}, not ${shown(value)}`);
}

function list(name, value, fewest, most, items) {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  if (isList && fewest <= value.length && value.length <= most) return Array.from(value);
  throw new TypeError(
    `${name}: must be a list of ${fewest === most ? "" : "up to "}${most} ${items}, not ${shown(value)}`,
  );
}

export function faces(name, value, fewest, most) {
  return list(name, value, fewest, most, most === 1 ? "face" : "faces").map((face) =>
    wholeNumber(name, face, 1, 6),
  );
}

function truth(name, value) {
  if (typeof value === "boolean" || value === 0 || value === 1) return Number(value);
  throw new TypeError(`${name}: must be true or false, not ${shown(value)}`);
}

function needed(state, name, why) {
  if (state[name] == null) throw new TypeError(`the state lacks the field ${name}, ${why}`);
  return state[name];
}

function place(seat, value, places) {
  if (places.includes(value)) return value;
  const firsts = places.filter((each) => !places.includes(each - 1));
  const lasts = places.filter((each) => !places.includes(each + 1));
  const spans = firsts.map((first, span) => (first === lasts[span] ? first : `${first} to ${lasts[span]}`));
  throw new RangeError(
    `pieces: seat ${seat} has a piece on ${shown(value)}, but the places are ${spans.join(" and ")}`,
  );
}

// Make the state the engine's position, or throw.
export function giveState(engine, state) {
  if (typeof state !== "object" || state === null || Array.isArray(state)) {
    throw new TypeError(`a state must be an object with pieces and turn, not ${shown(state)}`);
  }
  const { message, settings } = engine;
  givePieces(message, state, settings);
  giveTurn(message, state, settings);
  giveCountsBySeat(message, state, settings);
  giveFinishers(message, state, settings);
  const fault = settings.faults[engine.call("read")];
  if (fault) {
    const [seat, place] = [message.faulty_seat[0], message.faulty_place[0]];
    throw new RangeError(fault.replace("{seat}", seat).replace("{place}", place));
  }
}

function bySeat(state, name, { players }, items, why) {
  return list(name, needed(state, name, why), players, players, `${items}, one for each seat`);
}

function givePieces(message, state, { rules, limits }) {
  const items = "progress numbers, with 0 for the yard";
  bySeat(state, "pieces", rules, "lists", "which has each seat's progress numbers").forEach((given, seat) => {
    const own = list(`pieces of seat ${seat}`, given, rules.pieces, rules.pieces, items);
    message.pieces[seat].set(own.map((each) => place(seat, each, limits.places)));
  });
}

function giveTurn(message, state, { rules, limits, codes }) {
  needed(state, "turn", "which is the seat that throws or moves");
  if (limits.turns_left) {
    needed(state, "turns_left", "which a turn_limit needs: the turns that all seats together have left");
  }
  for (const name of ["turn", "bonus", "sixes", "last", "tries", "turns_left"]) {
    message[name][0] = wholeNumber(name, state[name] ?? 0, 0, limits[name]);
  }
  if (!limits.bonuses.includes(message.bonus[0])) {
    throw new RangeError(`bonus: must be ${limits.bonuses.join(" or ")}, not ${state.bonus}`);
  }
  message.dice.fill(0).set(faces("dice", state.dice ?? [], 0, rules.dice));
  message.again[0] = state.again == null ? codes.notGiven : truth("again", state.again);
}

function giveCountsBySeat(message, state, { rules, limits }) {
  message.unlocked.fill(0);
  if (rules.capture_to_unlock) {
    const why = "which capture_to_unlock needs: whether each seat has captured";
    const unlocked = bySeat(state, "unlocked", rules, "booleans", why);
    message.unlocked.set(unlocked.map((each) => truth("unlocked", each)));
  }
  if (limits.misses) {
    const why = "which sure_six_after needs: each seat's throws since its last 6";
    const misses = bySeat(state, "misses", rules, "numbers", why);
    message.misses.set(misses.map((each) => wholeNumber("misses", each, 0, limits.misses)));
  }
}

function giveFinishers(message, { finished }, { rules, codes }) {
  const order = message.finish_order.fill(finished == null ? codes.notGiven : 0);
  list("finished", finished ?? [], 0, rules.players, "seats").forEach((seat, before) => {
    wholeNumber("finished", seat, 0, rules.players - 1);
    if (order[seat]) throw new RangeError(`finished: seat ${seat} is listed twice`);
    order[seat] = before + 1;
  });
}

// Return the engine's position as a state.
export function takeState(engine) {
  engine.call("write");
  const { message } = engine;
  const { rules, limits } = engine.settings;
  const ofSeats = (items) => Array.from(items.slice(0, rules.players));
  const order = ofSeats(message.finish_order);
  return {
    pieces: ofSeats(message.pieces).map((own) => Array.from(own.slice(0, rules.pieces))),
    turn: message.turn[0],
    mover: message.mover[0],
    dice: Array.from(message.dice).filter(Boolean),
    bonus: message.bonus[0],
    again: Boolean(message.again[0]),
    sixes: message.sixes[0],
    last: message.last[0],
    tries: message.tries[0],
    turns_left: limits.turns_left ? message.turns_left[0] : null,
    unlocked: ofSeats(message.unlocked).map(Boolean),
    misses: ofSeats(message.misses),
    finished: [...order.keys()].filter((seat) => order[seat]).sort((one, other) => order[one] - order[other]),
    places: message.over[0] ? ofSeats(message.places) : null,
  };
}

// Return the legal moves in the engine's position, in order, each with the slot by which the engine knows it.
export function takeMoves(engine) {
  const count = engine.call("write");
  const moves = engine.message.moves.slice(0, count).map(([slot, source, target, ...spent]) => {
    return { slot, move: { source, target, dice: spent.filter(Boolean) } };
  });
  const byDice = (one, other) => (`${one.dice}` < `${other.dice}` ? -1 : 1);
  return moves.sort(
    ({ move: one }, { move: other }) =>
      one.source - other.source || one.target - other.target || byDice(one, other),
  );
}
