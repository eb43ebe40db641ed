"""The public functions and methods that interfaces.py times, each on a small and on a large input."""

import io
import pickle
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import interface_inputs as inputs
import numpy as np
from interface_inputs import (
    FOR_TWO,
    PAIR,
    RULES,
    FirstMove,
    batch_of,
    before_throws,
    choices,
    new_path,
    records,
    states,
)

import ludosim
from ludosim import Encoding, PieceNumbers, Positions, Record, Rules, State
from ludosim.envs import LudoAECEnv, LudoEnv, LudoVectorEnv

GALLERY = Path(__file__).parents[1] / "agents"
LUDOPY_BOT = f"ludopy:file={Path(__file__).with_name('ludopy_leader.py')},call=act"
STEPS_OF_A_VECTOR = 100


class Observer(FirstMove):
    def observe(self, state, step):
        pass


class Numbering(FirstMove, PieceNumbers):
    pass


class Call(NamedTuple):
    name: str
    unit: str  # what the sizes count
    sizes: tuple[int, int]
    prepare: Callable[[int, int], Callable[[], Any]]  # from a size and a seed, the work to be timed


def on_all(name, unit, sizes, make, function):
    """One call on the whole input."""
    return Call(name, unit, sizes, lambda size, seed: partial(function, make(size, seed)))


def on_each(name, unit, sizes, make, function):
    """A call for each item of the input. The results are dropped as they come."""
    return on_all(name, unit, sizes, make, lambda items: deque(map(function, items), maxlen=0))


def sized(name, unit, sizes, function):
    """A function of the size and the seed."""
    return Call(name, unit, sizes, lambda size, seed: partial(function, size, seed))


def of_states(name, function, make=states, most=20_000):
    return on_each(name, "positions", (10, most), make, function)


def of_a_batch(name, function, make=choices, most=50_000):
    return on_all(name, "positions", (1, most), batch_of(make), function)


def of_records(name, function, make=records, most=20):
    return on_each(name, "games", (1, most), make, function)


def of_a_run(name, function):
    return on_all(name, "variants", (2, 30), inputs.finished_run, function)


def levels(count):
    return [f"expectimax:epsilon={level / count}" for level in range(count)]


def mapped(make, function):
    return lambda size, seed: list(map(function, make(size, seed)))


def match_of(name, entry, most, rules="classic", **options):
    def play(games, seed):
        return ludosim.match([entry, "random"], rules, games, seed, jobs=1, **options).standings

    return sized(f"match, {name}", "games", (2, most), play)


def study(function, sizes, *arguments, count="games", writes="", **options):
    def call(size, seed):
        out = {"out": new_path(writes)} if writes else {}
        return function(*arguments, **{count: size}, seed=seed, jobs=1, **options, **out)

    return sized(function.__name__, count.replace("_", " "), sizes, call)


def decisions_of(entry, most):
    def prepare(size, seed):
        agent, asked = ludosim.agent(entry), choices(size, seed)
        return lambda: list(map(agent.choose, asked))

    return Call(f"agent({Path(entry).name}).choose", "positions", (10, most), prepare)


def follow_pieces(record):
    numbers = PieceNumbers()
    for state, step in zip(record.states(), record.steps, strict=False):
        numbers.observe(state, step)


def saved(record):
    record.save(path := new_path("game.ludo"))
    return path


def plot(name, make):
    def draw(run):
        getattr(ludosim.plots, name)(run).savefig(io.BytesIO())

    return on_all(f"plots.{name}", "variants", (2, 8), make, draw)


def tournament_run(variants, seed):
    config = inputs.sweep(variants, seed) | {"kind": "tournament", "agents": [*PAIR, "fast"]}
    return ludosim.run(config, out=new_path(), jobs=1)


def balance_run(variants, seed):
    sweep = {"capture_bonus": list(range(1, variants + 1))}
    return ludosim.balance(sweep=sweep, agent="heuristic", games=400, seed=seed, jobs=1, out=new_path())


def design_run(variants, seed, games=400):
    options = {"vary": {"turn_limit": list(range(5, 5 + variants))}, "want": {"minutes": (1, 20)}}
    return ludosim.design("points", **options, trials=2, games=games, seed=seed, jobs=1, out=new_path())


def step_single(steps, seed, opponents="random", also=lambda env: None):
    env = LudoEnv(opponents, RULES)
    _, info = env.reset(seed=seed)
    for _ in range(steps):
        also(env)
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax())
        if terminated or truncated:
            _, info = env.reset()


def step_vector(steps, seed, opponents="random", also=lambda env: None):
    env = LudoVectorEnv(steps // STEPS_OF_A_VECTOR, opponents, RULES)
    _, info = env.reset(seed=seed)
    for _ in range(STEPS_OF_A_VECTOR):
        also(env)
        *_, info = env.step(info["action_mask"].argmax(axis=1))


def step_in_turns(steps, seed):
    env = LudoAECEnv(RULES)
    env.reset(seed=seed)
    for _ in range(steps):
        if not env.agents:
            env.reset()
        observation, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else observation["action_mask"].argmax())


def reset_single(resets, seed):
    env = LudoEnv("random", RULES)
    for number in range(resets):
        env.reset(seed=seed * resets + number)


def render(frames, seed, mode):
    env = LudoEnv("random", RULES, render_mode=mode)
    env.reset(seed=seed)
    for _ in range(frames):
        env.render()


def single(name, most=5000, **options):
    return sized(f"LudoEnv.{name}", "steps", (10, most), partial(step_single, **options))


def vector(name, most=400_000, **options):
    return sized(f"LudoVectorEnv.{name}", "steps", (STEPS_OF_A_VECTOR, most), partial(step_vector, **options))


def played(games, seed, **options):
    return ludosim.match(PAIR, RULES, games, seed, jobs=1, **options)


def replays(games, seed):
    return partial(list, map(played(games, seed).replay, range(games)))


def endgames(size, seed):
    last_choices = (
        [state for state in each.states() if state.moves] for each in records(size, seed, FOR_TWO)
    )
    return [of_a_game[-6] for of_a_game in last_choices]


_ENCODING = Encoding(RULES)
_RULE_SETS = mapped(inputs.changes, lambda changes: Rules(**changes))

CALLS = {
    "Rules and single positions": [
        on_each("Rules", "calls", (1, 300), inputs.changes, lambda changes: Rules(**changes)),
        on_each(
            "Rules.preset", "calls", (1, 300), inputs.changes, lambda each: Rules.preset("points", **each)
        ),
        on_each("Rules.replace", "calls", (1, 300), inputs.changes, lambda each: RULES.replace(**each)),
        on_each("str(Rules)", "calls", (1, 300), _RULE_SETS, str),
        on_each("State.start, under changing rules", "calls", (1, 300), _RULE_SETS, State.start),
        of_states("Rules.square", lambda state: RULES.square(state.turn, 17)),
        of_states("State.start", lambda state: State.start(RULES, state.turn)),
        of_states("State.of", partial(State.of, RULES), mapped(states, lambda state: state.pieces)),
        of_states("State.parse", State.parse, inputs.notations),
        of_states("str(State)", str),
        of_states("State, pickled and back", lambda state: pickle.loads(pickle.dumps(state))),
        of_states("State.roll and moves", lambda state: state.roll(3).moves, before_throws),
        of_states("State.play", lambda state: state.play(state.moves[-1]), choices),
        of_states("State.pieces, turn and dice", lambda state: (state.pieces, state.turn, state.dice)),
        of_states("State.picture", State.picture, most=300),
        of_states("State.svg", State.svg, most=300),
        of_states("Encoding.encode", _ENCODING.encode, choices),
        of_states("Encoding.moves", _ENCODING.moves, choices),
        decisions_of("random", 2000),
        decisions_of("heuristic", 2000),
        decisions_of("expectimax", 1000),
        decisions_of(str(GALLERY / "hunter.py"), 1000),
        of_states("analyse", ludosim.analyse, choices, 200),
        on_each(
            "analyse, near the end of two players' game", "positions", (1, 10), endgames, ludosim.analyse
        ),
        sized(
            "analyse with rollouts",
            "rollouts",
            (10, 1000),
            lambda rollouts, seed: ludosim.analyse(
                "parchis: 0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 dice=3", rollouts=rollouts, seed=seed
            ),
        ),
    ],
    "Batches of positions": [
        on_all("Positions.of states", "positions", (1, 50_000), states, Positions.of),
        on_all("Positions.of notations", "positions", (1, 20_000), inputs.notations, Positions.of),
        of_a_batch("list(Positions)", list),
        of_a_batch("Positions[i]", lambda batch: [batch[row] for row in range(len(batch))]),
        of_a_batch("Positions[mask]", lambda batch: batch[batch.turn == 0]),
        of_a_batch("Positions.observations", lambda batch: batch.observations),
        of_a_batch("Positions.mask", lambda batch: batch.mask),
        of_a_batch("Positions.features", lambda batch: batch.features),
        of_a_batch("Positions.places", lambda batch: batch.places),
        of_a_batch("Positions.roll", lambda batch: batch.roll(np.full(len(batch), 3)), before_throws),
        of_a_batch("Positions.play", lambda batch: batch.play(batch.mask.argmax(axis=1))),
        of_a_batch("Positions.choose, heuristic", lambda batch: batch.choose("heuristic", seed=1)),
        of_a_batch(
            "Positions.from_observations",
            lambda batch: Positions.from_observations(batch.rules, batch.observations),
        ),
        of_a_batch("Positions.successors", Positions.successors),
        of_a_batch("Positions.chances", Positions.chances),
        of_a_batch("Positions.playouts of 100 games", lambda batch: batch.playouts(seed=1), most=1000),
    ],
    "Records": [
        Call("MatchResult.replay", "games", (1, 20), replays),
        of_records("Record.states", lambda record: list(record.states())),
        of_records("Record.to_text", Record.to_text),
        of_records("Record.from_text", Record.from_text, mapped(records, Record.to_text)),
        of_records("Record.from_text, typed", Record.from_text, mapped(records, inputs.typed_game), 5),
        of_records("Record.save", saved),
        of_records("Record.load", Record.load, mapped(records, saved)),
        of_records("Record.verify", Record.verify, inputs.fair_records),
        of_records("PieceNumbers.observe", follow_pieces),
        of_records("review, four players", ludosim.review, most=10),
        of_records("review, two players", ludosim.review, partial(records, rules=FOR_TWO), 10),
        on_all("audit_dice", "throws", (100, 100_000), inputs.throws, ludosim.audit_dice),
        on_all("read_games", "games", (2, 2000), inputs.log_file, ludosim.read_games),
        on_all("review_games", "games", (2, 2000), inputs.games, partial(ludosim.review_games, jobs=1)),
        on_all(
            "imitate",
            "games",
            (5, 2000),
            inputs.games,
            lambda games: ludosim.imitate(games, out=new_path("a.toml")),
        ),
        on_all("audit_dice, with positions", "games", (2, 2000), inputs.games, ludosim.audit_dice),
    ],
    "Matches against `random`": [
        match_of("heuristic", "heuristic", 50_000),
        match_of("heuristic, keep_games", "heuristic", 50_000, keep_games=True),
        match_of("heuristic, luck_adjusted", "heuristic", 200, luck_adjusted=True),
        match_of("expectimax", "expectimax", 500),
        match_of("a file of weights", GALLERY / "cautious.toml", 50_000),
        match_of("a scorer", GALLERY / "scorer.py", 20_000),
        match_of("a batch policy", GALLERY / "batch_bot.py", 5000),
        match_of("a Python bot", FirstMove(), 500),
        match_of("a Python bot with observe", Observer(), 200),
        match_of("a Python bot with PieceNumbers", Numbering(), 50),
        match_of("a Python bot with turn_seconds", FirstMove(), 50, Rules(turn_seconds=5)),
        match_of("a ludopy bot", LUDOPY_BOT, 20, "ludopy"),
        match_of("a program", GALLERY / "program.py", 100),
        on_all(
            "MatchResult, shown", "games", (2, 50_000), played, lambda each: (repr(each), each._repr_html_())
        ),
        on_all(
            "MatchResult.games",
            "games",
            (2, 50_000),
            partial(played, keep_games=True),
            lambda each: each.games,
        ),
        on_all("table", "games", (2, 50_000), played, ludosim.table),
    ],
    "Studies and learning": [
        study(
            ludosim.compare,
            (1000, 50_000),
            "heuristic",
            "heuristic:epsilon=0.001",
            count="max_games",
            margin=0.001,
        ),
        study(ludosim.compare, (100, 50_000), "heuristic", "fast", against=["mixed", "random"])._replace(
            name="compare, fixed length"
        ),
        study(ludosim.tournament, (100, 20_000), [*PAIR, "fast"]),
        study(ludosim.handicap, (100, 5000), "heuristic", "fast", rules=FOR_TWO),
        study(ludosim.skill, (100, 1000)),
        study(ludosim.balance, (100, 2000), writes="run", set={"players": 2}),
        study(ludosim.guide, (100, 1000), FOR_TWO, writes="run"),
        sized("design", "variants", (2, 4), design_run),
        study(ludosim.export, (10, 5000), PAIR, writes="games.parquet"),
        study(ludosim.tune, (100, 2000), writes="tuned.toml", generations=3, final_games=1000),
        study(ludosim.ladder, (1000, 20_000), writes="ladder", against="random", targets=[0.5]),
        sized(
            "embed",
            "agents",
            (1, 20),
            lambda agents, seed: ludosim.embed(levels(agents), out="bot", force=True, jobs=1),
        ),
        study(ludosim.train, (100, 5000), writes="trained"),
        study(ludosim.train, (100, 5000), writes="trained", rules=FOR_TWO, against="mixed")._replace(
            name="train, a response"
        ),
        sized(
            "solve, one piece each",
            "agents",
            (1, 3),
            lambda agents, seed: ludosim.solve(
                ["heuristic", "fast", "expectimax"][:agents], rules=FOR_TWO.replace(pieces=1), jobs=1
            ),
        ),
    ],
    "Runs of 1,000 games a variant": [
        sized("run", "variants", (2, 30), inputs.finished_run),
        on_all("run, dry", "variants", (2, 30), inputs.sweep, partial(ludosim.run, dry_run=True, jobs=1)),
        of_a_run("load", lambda run: ludosim.load(run.folder)),
        of_a_run("reproduce", lambda run: ludosim.reproduce(run.folder, jobs=1)),
        of_a_run("Run.warnings", lambda run: ludosim.load(run.folder).warnings),
        of_a_run("Run, shown", lambda run: run._repr_html_()),
        on_all(
            "Run.games",
            "games",
            (100, 50_000),
            lambda games, seed: ludosim.run(
                inputs.sweep(1, seed, games), out=new_path(), keep_games=True, jobs=1
            ),
            lambda run: run.games,
        ),
        *(plot(name, inputs.finished_run) for name in ("win_rates", "curve", "game_length", "wins_by_order")),
        *(plot(name, tournament_run) for name in ("ratings", "win_matrix")),
        *(plot(name, balance_run) for name in ("rate_changes", "amount_changes")),
        plot("trade_off", design_run),
    ],
    "Environments": [
        sized("LudoEnv.reset with a seed", "resets", (1, 300), reset_single),
        single("step"),
        single("step against expectimax", 1000, opponents="expectimax"),
        single("step against a Python bot", 2000, opponents=FirstMove()),
        single("step against a bot with observe", 2000, opponents=Observer()),
        single("step, after and features", also=lambda env: (env.after(), env.features())),
        single("step and position", also=LudoEnv.position),
        sized("LudoEnv.render as text", "frames", (1, 100), partial(render, mode="ansi")),
        sized("LudoEnv.render as pixels", "frames", (1, 20), partial(render, mode="rgb_array")),
        sized("LudoAECEnv.last and step", "steps", (10, 5000), step_in_turns),
        vector("step"),
        vector("step against expectimax", 10_000, opponents="expectimax"),
        vector("step against a Python bot", 10_000, opponents=FirstMove()),
        vector("step against a bot with observe", 10_000, opponents=Observer()),
        vector("step, after and features", 100_000, also=lambda env: (env.after(), env.features())),
    ],
}
