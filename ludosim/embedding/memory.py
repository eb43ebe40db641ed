"""What an embedded module has in its memory: the rules, the agents and a message to and from JavaScript."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import NETWORK
from ludosim.engine.batch import MAX_SLOTS, PIECES
from ludosim.engine.packed import POSITION, PROGRESS_MASK, PackedPositions
from ludosim.engine.rulebook import RULEBOOK, CompiledRules
from ludosim.loop.policy import POLICY, Policies
from ludosim.rules.board import CORNERS
from ludosim.rules.values import FACES, MAX_DICE

NOT_GIVEN = -1  # in place of a number that a state may leave out

# The columns of a move's row. The faces ascend, and a die that the move does not spend has 0.
SLOT, SOURCE, TARGET, SPENT = range(4)
MOVE_COLUMNS = SPENT + MAX_DICE

# JavaScript sees each field as a typed array. Lists go by seat, and are padded with zeros.
_MESSAGE_FIELDS = [
    ("pieces", np.int32, (CORNERS, PIECES)),
    *(
        (name, np.int32)
        for name in ("turn", "mover", "bonus", "again", "sixes", "last", "tries", "turns_left")
    ),
    ("dice", np.int32, MAX_DICE),
    ("unlocked", np.int32, CORNERS),
    ("misses", np.int32, CORNERS),
    ("finish_order", np.int32, CORNERS),  # 1 for the first to finish, and 0 for a seat that still plays
    ("over", np.int32),
    ("places", np.int32, CORNERS),
    ("face_weights", np.int32, len(FACES)),
    ("moves", np.int32, (MAX_SLOTS, MOVE_COLUMNS)),
    ("chances", np.float64, CORNERS),
    ("luck", np.uint32, 2),  # the stream of the agents' random choices
    ("faulty_seat", np.int32),
    ("faulty_place", np.int32),
]
MESSAGE = np.dtype((np.record, np.dtype(_MESSAGE_FIELDS, align=True)))
Message: TypeAlias = Any

_PLACE_COUNT = PROGRESS_MASK + 1
# The tables of game/layout_checks.py, by place.
PLACES = np.dtype(
    (
        np.record,
        [("shared", np.int16, (CORNERS, _PLACE_COUNT)), ("may_stack", np.uint8, _PLACE_COUNT)],
    )
)
SEARCH = np.dtype((np.record, [(name, np.int64) for name in ("network", "throws", "most", "within")]))

WIN_NETWORK = 0  # the row of the network that gives the chances


class Memory(NamedTuple):
    rulebook: CompiledRules
    places: NDArray[Any]  # one record
    openings: PackedPositions  # by the seat that begins
    policies: Policies  # by agent
    searches: NDArray[Any]  # by agent, and by the number of seats that have finished
    networks: NDArray[Any]
    position: PackedPositions  # the one that the functions work on
    message: NDArray[Any]  # one record


def memory_example() -> Memory:
    """Empty arrays, which give the compiler their types."""
    kinds = RULEBOOK, PLACES, POSITION, POLICY, SEARCH, NETWORK, POSITION, MESSAGE
    memory = Memory(*(np.empty(0, kind) for kind in kinds))
    return memory._replace(searches=np.empty((0, CORNERS), SEARCH))
