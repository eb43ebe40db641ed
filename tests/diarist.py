"""A bot that notes all that it is told, for the tests of `observe` and `game_over`."""


class Plain:
    def choose(self, state, rng):
        return state.moves[rng.integers(len(state.moves))]


class Diarist(Plain):
    """`games` has a list for each game: each state with its step, and then the last state."""

    def __init__(self):
        self.games = []

    def reset(self):
        if not self.games or self.games[-1]:
            self.games.append([])
        self.position = None

    def choose(self, state, rng):
        assert self.position in (None, state), "a step is missing"
        return super().choose(state, rng)

    def observe(self, state, step):
        self.games[-1].append((state, step))
        self.position = state.roll(*step) if isinstance(step, tuple) else state.play(step)

    def game_over(self, state):
        self.games[-1].append(state)


def diary_of(record):
    *states, last = record.states()
    return [*zip(states, record.steps, strict=True), last]
