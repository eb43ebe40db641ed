"""A Python bot with an option: ludosim match agents/hunter.py:whim=0.2 random"""


class Hunter:
    """Captures if it can, else enters, else moves its leading piece."""

    def __init__(self, whim: float = 0):
        self.whim = whim  # the chance of a random move

    def choose(self, state, rng):
        if rng.random() < self.whim:
            return state.moves[rng.integers(len(state.moves))]
        return max(state.moves, key=lambda move: (len(move.captured), move.source == 0, move.target))
