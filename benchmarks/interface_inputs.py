"""The inputs that interfaces.py times calls on. Each function takes a size and a seed.

Files are made in the working folder.
"""

import hashlib
import json
import random
import runpy
import tempfile
from itertools import count, islice
from pathlib import Path

import numpy as np

import ludosim
from ludosim import Positions, Record, Rules, State
from ludosim.game.fair_dice import FairDice

RULES, FOR_TWO = Rules.preset("parchis"), Rules(players=2)
PAIR = ["heuristic", "random"]


class FirstMove:
    def choose(self, state, rng):
        return state.moves[0]


def new_path(name=""):
    return Path(tempfile.mkdtemp(dir="."), name or "out").absolute()


def file_of(text, name):
    (path := new_path(name)).write_text(text)
    return path


def records(size, seed, rules=RULES):
    result = ludosim.match(PAIR, rules, size, seed, jobs=1)
    return [result.replay(game) for game in range(size)]


def log_file(size, seed):
    simulated = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "simulated_logs.py"))
    log = simulated["simulated_log"](FOR_TWO, simulated["random_pairs"](size // 20 + 2, size, seed), seed)
    return file_of(log.to_csv(index=False), "log.csv")


def games(size, seed):
    return ludosim.read_games(log_file(size, seed))


def fair_record(seed, rules=RULES):
    """A game as the browser records it, with dice that can be verified."""
    dice, rng = FairDice(hashlib.sha256(str(seed).encode()).hexdigest()), random.Random(seed)
    first, opening = dice.opening_draw(rules)
    state, steps, throws = State.start(rules, first), [], count(1)
    while not state.over:
        steps.append(rng.choice(state.moves) if state.moves else dice.throw(state, next(throws)))
        state = state.play(steps[-1]) if state.moves else state.roll(*steps[-1])
    agents = ("you", *["bot"] * (rules.players - 1))
    return Record(rules, first, tuple(steps), state.places, agents, dice.commitment, dice.secret, opening)


def fair_records(size, seed):
    return [fair_record(seed * size + number) for number in range(size)]


def typed_game(record):
    """As one would note it at a table."""
    lines = [f"rules: {record.rules}"]
    for state, step in zip(record.states(), record.steps, strict=False):
        what = f"{step.source}->{step.target}" if state.moves else f"rolls {step[0]}"
        lines.append(f"seat {state.turn} {what}")
    return "\n".join(lines)


def _random_play(seed, rules):
    rng = random.Random(seed)
    while True:
        state = State.start(rules)
        while not state.over:
            yield state
            state = state.play(rng.choice(state.moves)) if state.moves else state.roll(rng.randint(1, 6))


def _sample(size, seed, rules, wanted):
    """From whole games, so that a small sample is not all openings."""
    pool = list(islice(filter(wanted, _random_play(seed, rules)), max(size, 1000)))
    return random.Random(seed).sample(pool, size)


def states(size, seed, rules=RULES):
    return _sample(size, seed, rules, lambda state: True)


def choices(size, seed, rules=RULES):
    return _sample(size, seed, rules, lambda state: len(state.moves) > 1)


def before_throws(size, seed, rules=RULES):
    return _sample(size, seed, rules, lambda state: not state.moves)


def notations(size, seed):
    return list(map(str, states(size, seed)))


def batch_of(sample):
    return lambda size, seed: Positions.of(sample(size, seed))


def throws(size, seed):
    return np.random.default_rng(seed).integers(1, 7, size).tolist()


def changes(size, seed):
    rng = random.Random(seed)
    return [{"players": rng.randint(2, 4), "capture_bonus": rng.randint(0, 30)} for _ in range(size)]


def sweep(variants, seed, games=1000):
    """The config of a run."""
    return {"agents": PAIR, "sweep": {"capture_bonus": list(range(variants))}, "games": games, "seed": seed}


def finished_run(variants, seed):
    return ludosim.run(sweep(variants, seed), out=new_path(), jobs=1)


def protocol_messages(size, seed):
    """What a program is sent to make so many decisions."""
    messages = [{"type": "hello", "protocol": 1, "rules": dict(FOR_TWO)}, {"type": "new_game"}]
    for number, state in enumerate(choices(size, seed, FOR_TWO), 1):
        fields = {name: getattr(state, name) for name in ("pieces", "turn", "dice", "sixes")}
        moves = [{"source": move.source, "target": move.target} for move in state.moves]
        messages.append({"type": "decide", "id": number, "seed": number, "state": fields, "moves": moves})
    return "".join(f"{json.dumps(message)}\n" for message in [*messages, {"type": "end"}])
