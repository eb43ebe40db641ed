// The types of index.mjs. README.md explains the fields of a state and the progress numbers.

export type Agent = {{ labels | map("tojson") | join(" | ") }};

/** A position. A field that is null counts as left out, and fields that are not listed here are ignored. */
export interface State {
  /** By seat: the progress of each piece, in any order. */
  pieces: readonly (readonly number[])[];
  /** The seat that throws or moves. */
  turn: number;
  /** The faces that are not yet spent. */
  dice?: readonly number[] | null;
  /** The steps of a bonus move that is due. */
  bonus?: number | null;
  /** Whether another throw follows the dice and the bonus. */
  again?: boolean | null;
  /** The run of sixes in this turn, with the present throw. */
  sixes?: number | null;
  /** The progress of the piece that a third six would send back. */
  last?: number | null;
  /** The failed tries to enter in this turn. */
  tries?: number | null;
  /** The turns that all seats together have left, this one included. */
  turns_left{{ "?: null" if rules.turn_limit == "off" else ": number" }};
  /** By seat: whether it has captured, and so may enter its lane. */
  unlocked{{ ": readonly boolean[]" if rules.capture_to_unlock else "?: readonly boolean[] | null" }};
  /** By seat: its throws since its last 6. */
  misses{{ "?: readonly number[] | null" if rules.sure_six_after == "off" else ": readonly number[]" }};
  /** The seats that have finished, in their order. */
  finished?: readonly number[] | null;
}

/** A state that the module made, which has every field. */
export interface FullState extends State {
  pieces: number[][];
  /** The seat whose pieces move. It differs from `turn` only while a seat moves for its partner. */
  mover: number;
  dice: number[];
  bonus: number;
  again: boolean;
  sixes: number;
  last: number;
  tries: number;
  unlocked: boolean[];
  misses: number[];
  finished: number[];
  /** By seat: its place, from 1, once the game is over. */
  places: number[] | null;
}

export interface Move {
  source: number;
  /** The place that the dice reach, before any jump. */
  target: number;
  /** The faces that it spends, ascending. A bonus move has none. */
  dice: number[];
}

export interface ChooseOptions {
  agent{{ "?" if labels | length == 1 }}: Agent;
  /** The same seed and state give the same move. One seed can serve a whole game. */
  seed?: number | bigint;
  /** From `matchLuck`, in place of `seed`. Each choice moves it on. */
  luck?: Uint32Array;
}

/** Every field of ludosim's rules. */
export interface Rules {
{% for name, value in rules %}
  {{ name }}: {{ "boolean" if value is boolean else "number" if value is number else "string" if value is string else "number[]" }};
{% endfor %}
}

/** Each call throws an error that names the cause if the state cannot be, or lacks a field that it needs. */
export interface Bot {
  readonly agents: readonly Agent[];
  readonly rules: Readonly<Rules>;
  /** The legal moves, by source, target and dice. There are none if the throw allows none, or `dice` is []. */
  moves(state: State): Move[];
  /** The agent's move. It throws if there is no legal move. */
  choose(state: State, options{{ "?" if labels | length == 1 }}: ChooseOptions): Move;
  /** By seat: the estimated chance of winning, after the best move if one is due. Partners share theirs. */
  chances(state: State): number[];
  /** The position before seat `first`, by default 0, makes the first throw. */
  start(first?: number): FullState;
  /** The chances of the faces 1 to 6 for one die, or null if no throw is due. */
  faceChances(state: State): number[] | null;
  /** The position after a throw. If it allows no move, the turn has already gone on. */
  roll(state: State, dice: readonly number[]): FullState;
  /** The position after a legal move. The move needs its `dice` only where two moves have the same ends. */
  play(state: State, move: { source: number; target: number; dice?: readonly number[] | null }): FullState;
  /** The luck of that game of a ludosim match. Pass it to every choice, to get even the random moves again. */
  matchLuck(seed: number | bigint, game: number): Uint32Array;
}

/** `source` is the address or the bytes of bot.wasm, if it does not lie beside index.mjs. */
export function loadBot(source?: string | URL | ArrayBuffer | Uint8Array): Promise<Bot>;
