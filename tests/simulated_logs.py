"""Logs such as an app would keep, made with the public batches or from records."""

import numpy as np
import pandas as pd

from ludosim import Feature, Move, Positions, State


def rows_of(record, game, names=None):
    """A record's rows, by a plain loop over its states."""
    rows, names, has_just_thrown = [], names or record.agents, False
    for state, step in zip(record.states(), record.steps, strict=False):
        if not (isinstance(step, Move) and has_just_thrown):
            rows.append(
                {"game": game, "player": names[state.turn], "dice": None, "source": None, "target": None}
            )
        if isinstance(step, Move):
            rows[-1] |= {"source": step.source, "target": step.target}
        else:
            rows[-1]["dice"] = " ".join(map(str, step))
        has_just_thrown = not isinstance(step, Move)
    return rows


def log_of(records):
    return pd.DataFrame(
        [row for game, record in enumerate(records) for row in rows_of(record, game)], dtype=object
    )


def allows_a_capture(batch):
    """By position and face. Every position must await a throw."""
    thrown = (batch.roll(np.full(len(batch), face)) for face in range(1, 7))
    return np.column_stack([each.features[:, :, Feature.CAPTURE].any(axis=1) for each in thrown])


def simulated_log(rules, seated, seed, agent="heuristic", weights_of=None):
    """Play a game with one die for each row of `seated`, which has the players' numbers by seat.

    `agent` may be a list, by player. `weights_of(batch, players)` loads the die, by position and face.
    """
    rng, parts, games = np.random.default_rng(seed), [], np.arange(len(seated))
    batch = Positions.of(State.start(rules))[np.zeros(len(seated), int)]
    while len(batch):
        players, throws = seated[games, batch.turn], ~batch.mask.any(axis=1)
        weights = weights_of(batch[throws], players[throws]) if weights_of else batch.face_chances[throws]
        faces, edges = np.zeros(len(batch), np.int8), weights.cumsum(axis=1)
        faces[throws] = 1 + (edges < rng.random((len(edges), 1)) * edges[:, -1:]).sum(axis=1)
        batch = batch.roll(faces)
        entries, actions = np.broadcast_to(agent, seated.max() + 1)[players], np.full(len(batch), -1)
        for entry in np.unique(entries):
            actions[entries == entry] = batch[entries == entry].choose(str(entry), rng)
        sources = batch.observations[np.arange(len(batch)), actions % 4].astype(np.int8)
        cells = {
            "game": games.astype(np.int32),
            "player": players.astype(np.int32),
            "dice": pd.arrays.IntegerArray(faces, ~throws),
            "source": pd.arrays.IntegerArray(sources, actions < 0),
        }
        parts.append(pd.DataFrame(cells))
        batch = batch.play(actions)
        batch, games = batch[~batch.over], games[~batch.over]
    return pd.concat(parts, ignore_index=True)


def random_pairs(players, games, seed):
    """Seat two different players in each game."""
    rng = np.random.default_rng(seed)
    first = rng.integers(players, size=games)
    return np.column_stack([first, (first + rng.integers(1, players, size=games)) % players])
