def choose(state, rng):
    return state.moves[rng.integers(len(state.moves))]
