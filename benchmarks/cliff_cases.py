"""The calls that interfaces.py times in a release too. As a program, it answers like speed_cases.py."""

from functools import cache, partial
from pathlib import Path

import interface_inputs as inputs
from speed_cases import CLASSIC, FirstMove, answer_names, match

import ludosim
from ludosim import PieceNumbers, Positions, Rules, State

RELEASE = "54bad01"
SEED = 2718

# Each version has its own adapter, in the gallery beside its package.
_ADAPTER = Path(ludosim.__file__).parents[1] / "agents" / "ludopy_bot.py"
LUDOPY_BOT = f"{_ADAPTER}:file={Path(__file__).absolute().with_name('ludopy_leader.py')},call=act"


class Observer(FirstMove):
    def observe(self, state, step):
        pass


class Numbering(FirstMove, PieceNumbers):
    pass


# The first round of a case makes its input, and is not timed.
_records = cache(partial(inputs.records, 5, SEED, inputs.FOR_TWO))
_notations = cache(lambda: list(map(str, inputs.states(4000, SEED, CLASSIC))))


def review():
    return len(_records()), [
        repr((each.chances, each.players, each.throws)) for each in map(ludosim.review, _records())
    ]


def parse():
    states = list(map(State.parse, _notations()))
    return len(states), [state.pieces for state in states[::100]]


def batch():
    positions = Positions.of(_notations())
    return len(positions), [state.pieces for state in positions[::100]]


CASES = {
    "review of a two-player game (games)": review,
    "a bot with an empty observe (games)": partial(match, [Observer(), "random"], CLASSIC, 128),
    "the same bot without observe (games)": partial(match, [FirstMove(), "random"], CLASSIC, 512),
    "a ludopy bot (games)": partial(match, [LUDOPY_BOT, "random"], Rules.preset("ludopy"), 32),
    "State.parse (positions)": parse,
    "Positions.of on notations (positions)": batch,
}

if __name__ == "__main__":
    answer_names(CASES)
