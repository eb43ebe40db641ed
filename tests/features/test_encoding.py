"""The arrays of the encoding, against what `State` says and docs/tasks/use-an-environment.md promises."""

import random

import numpy as np
import pytest

from ludosim import Feature, InputError, Rules, State
from ludosim.envs import Encoding, LudoAECEnv
from rule_strategies import random_rules

ALL_RULES = [
    *map(Rules.preset, ["classic", "parchis"]),
    Rules(teams=True, pieces=2, dice=2),
    *(random_rules(random.Random(seed)) for seed in range(12)),
]


def corner(rules, seat):
    return rules.square(seat, 1) // (13 if rules.board == "ludo" else 17)


def expected(state, viewer):
    """An observation by column name, from a state's public face and its notation."""
    rules, home = state.rules, 57 if state.rules.board == "ludo" else 72
    details = dict(word.split("=") for word in str(state).split(":")[1].split() if "=" in word)
    finishers = [int(seat) for seat in details.get("finished", "").split(",") if seat]
    colours = [(corner(rules, seat) - corner(rules, viewer)) % 4 for seat in range(rules.players)]
    row = {name: home if "piece" in name else 0 for name in Encoding.columns}
    for seat, colour in enumerate(colours):
        pieces = sorted([*state.pieces[seat], *[home] * (4 - rules.pieces)])
        row |= {f"colour_{colour}_piece_{piece}": progress for piece, progress in enumerate(pieces)}
        row[f"seated_{colour}"], row[f"unlocked_{colour}"] = 1, state.unlocked[seat]
        row[f"finished_{colour}"] = finishers.index(seat) + 1 if seat in finishers else 0
    row |= {f"die_{die}": face for die, face in enumerate(reversed(state.dice))}
    row |= {"bonus": state.bonus, "sixes": state.sixes, "last_moved": int(details.get("last", 0))}
    row |= {"mover": colours[state.mover], "turn": colours[state.turn], "over": state.over}
    row["throw_owed"] = "again" in details or not (state.dice or state.bonus or state.over)
    return list(row.values())


def decisions(rules):
    env, rng = LudoAECEnv(rules, max_rolls=600), random.Random(1)
    env.reset(seed=1)
    while env.position().moves:
        yield env, env.position()
        env.step(rng.choice(list(env.encoding.moves(env.position()))))


@pytest.mark.slow
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_arrays_agree_with_the_state(rules):
    for env, state in decisions(rules):
        observation, mask = env.encoding.encode(state)
        moves, after, features = env.encoding.moves(state), env.after(), env.features()
        assert observation.tolist() == expected(state, state.mover)
        assert np.array_equal(env.observe(f"player_{state.turn}")["observation"], observation)
        assert np.flatnonzero(mask).tolist() == list(moves)
        assert set(moves.values()) == set(state.moves)
        assert not after[~mask].any()
        assert not features[~mask].any()
        assert (after <= env.encoding.high).all()
        for action, move in moves.items():
            spent = [observation[16 + die] for die in (2, 1, 0) if (action // 4 + 1) >> die & 1]
            assert (move.source, list(move.dice)) == (observation[action % 4], [] if state.bonus else spent)
            assert after[action].tolist() == expected(state.play(move), state.mover)
            assert features[action, Feature.CAPTURE] == bool(move.captured)
        other = (state.turn + 1) % rules.players
        assert env.observe(f"player_{other}")["observation"].tolist() == expected(state, other)
        assert not env.observe(f"player_{other}")["action_mask"].any()


def test_version_2_stays_as_released():
    state = State.parse(
        "classic teams=true dice=2: 57,57,57,57/0,0,3,9/0,4,4,20/0,0,0,0 turn=0 dice=2,6 sixes=1"
    )
    observation, mask = Encoding(state.rules).encode(state)
    pieces = [0, 4, 4, 20, 0, 0, 0, 0, 57, 57, 57, 57, 0, 0, 3, 9]
    turn, colours = [6, 2, 0, 0, 0, 1, 0, 0, 2, 0], [1, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1, 1]
    assert observation.tolist() == [*pieces, *turn, *colours, 0, 0, 0, 0, 0, 0]
    assert np.flatnonzero(mask).tolist() == [0, 1, 3, 5, 7, 9, 11]
    assert (Encoding.version, observation.dtype, len(mask)) == (2, np.float32, 12)


def test_a_state_with_other_rules_is_refused():
    with pytest.raises(InputError, match="has the rules 'classic', not 'parchis'"):
        Encoding("parchis").encode(State.start(Rules()))
