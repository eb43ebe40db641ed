"""What a guide says of danger, captures, safe squares and advice must hold for the rules in hand."""

import random
from functools import cache
from itertools import product

import numpy as np
import pytest

import ludosim
from ludosim import Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.habit_files import habits_in
from ludosim.agents.builtin.rules_of_thumb import merits_of
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.merits import first_choices
from ludosim.features.move_arrays import (
    Moves,
    decisions_and_slots,
    ends_in_danger,
    longest_throw,
    starts_in_danger,
)
from ludosim.rules.geometry import Geometry
from ludosim.rules.sides import Sides
from ludosim.studies.guide.advice.plan import claims_that_can_apply
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import SelfPlay
from ludosim.studies.guide.text import places_safe_until_full
from ludosim.studies.guide.worth import WhatIf, add_captures, after_sparing
from rule_strategies import random_rarer_rules

PLAYER = Expectimax(depth=1, learning=0)
PARCHIS = Rules.preset("parchis")
RANDOM_RULES = [random_rarer_rules(random.Random(seed)) for seed in range(16)]
PRESETS = [Rules.preset(name) for name in ("parchis", "points", "german", "danish")]
any_rules = pytest.mark.parametrize("rules", [*PRESETS, *RANDOM_RULES], ids=range(20))


@cache
def played(rules, games=40):
    return SelfPlay(rules, -(-games // rules.dice**3), np.random.default_rng(1), PLAYER)


def moves_in(play):
    return Moves.of(play.rules, play.before_moves().positions)


def furthest_end(state):
    return max((furthest_end(state.play(move)) for move in state.moves), default=state.pieces[0][0])


@pytest.mark.parametrize(
    "changes", [{}, {"six_counts_seven": True}, {"dice": 2, "combine_dice": False}, {"dice": 3}]
)
def test_the_longest_throw_is_the_engines(changes):
    rules = Rules(players=2, pieces=1, **changes)
    throws = product(range(1, 7), repeat=rules.dice)
    assert (
        longest_throw(rules)
        == max(furthest_end(State.of(rules, [[1], [0]]).roll(*each)) for each in throws) - 1
    )


@pytest.mark.parametrize(("behind", "reach", "source"), [(7, 6, 60), (7, 7, 44), (8, 7, 60)])
def test_a_piece_seven_ahead_is_in_danger_where_a_six_moves_seven(behind, reach, source):
    state = State.of(PARCHIS.replace(players=2), [[44, 60, 72, 72], [10 - behind, 72, 72, 72]]).roll(4)
    assert ludosim.agent(f"thumb:order=escape,reach={reach}").choose(state, None).source == source


@pytest.mark.slow
@any_rules
def test_the_rules_of_thumb_see_every_rival_within_a_throw(rules):
    play = played(rules)
    positions, moves, reach = play.before_moves().positions, moves_in(play), longest_throw(rules)
    decisions, slots = decisions_and_slots(moves)

    def is_chosen(name):
        return (
            first_choices(compiled_rules(play.rules), merits_of([name], reach), positions)[decisions] == slots
        )

    is_clear = ~ends_in_danger(moves)
    for name, follows in {"avoid": is_clear, "escape": starts_in_danger(moves) & is_clear}.items():
        assert (follows == moves.any(follows))[is_chosen(name)].all()


@pytest.mark.parametrize(("ahead", "reach", "source"), [(7, 6, 60), (7, 7, 36), (8, 7, 60)])
def test_a_rival_seven_ahead_can_be_chased_where_a_six_moves_seven(ahead, reach, source):
    state = State.of(PARCHIS.replace(players=2), [[36, 60, 72, 72], [3 + ahead, 72, 72, 72]]).roll(1)
    assert ludosim.agent(f"thumb:order=chase,reach={reach}").choose(state, None).source == source


@pytest.mark.slow
def test_under_parchis_seven_ahead_is_worse_than_eight():
    means = GameMeans()
    WhatIf(played(PARCHIS, 1500)).add_distances(means)
    tables = means.tables()
    by_distance = tables["by_distance"].set_index("ahead")
    assert by_distance.loc[7, "gain_high"] < by_distance.loc[8, "gain_low"]
    assert set(tables["by_zone"]["zone"]) == {
        "1 to 7 ahead",
        "1 to 7 behind",
        "8 to 13 ahead",
        "8 to 13 behind",
    }


@pytest.mark.slow
@any_rules
def test_a_spared_victim_stays_and_earns_nothing(rules):
    play = played(rules)
    moves, sides = moves_in(play), Sides.of(rules)
    decisions, slots = (each[moves.capture] for each in decisions_and_slots(moves))
    before = play.before_moves().positions.take(decisions)
    is_legal, spared = after_sparing(play.rules, before, slots)
    assert is_legal.sum() >= 0.9 * len(before)
    for position, slot, after in zip(before[is_legal], slots[is_legal], spared, strict=True):
        state, then = (State._at(play.rules, np.array([each])) for each in (position, after))
        move = next(move for move, its in state._slots_by_move().items() if its == slot)
        others = [
            seat for seat in range(rules.players) if seat not in (state.mover, sides.partner(state.mover))
        ]
        assert [then.pieces[seat] for seat in others] == [state.pieces[seat] for seat in others]
        assert then.unlocked == state.unlocked
        if not rules.jumps:
            assert move.target in then.pieces[state.mover]
            assert not then.bonus


@pytest.mark.slow
def test_a_capture_is_worth_its_victim_and_its_bonus(monkeypatch):
    """The planted evaluator gives 1 for a step of a rival's that is lost, and 100 for a bonus in hand."""
    play, means = played(PARCHIS), GameMeans()

    def planted(positions, corners):
        states = [State._at(PARCHIS, np.array([each])) for each in positions]
        lost = [
            sum(state.pieces[own]) - sum(map(sum, state.pieces))
            for state, own in zip(states, corners, strict=True)
        ]
        return np.array(lost) + 100 * np.array([state.bonus == 20 for state in states])

    monkeypatch.setattr(play, "chances", planted)
    monkeypatch.setattr(play, "after_a_round", lambda positions, _: positions)
    add_captures(means, play)
    gain = means.tables()["worth"].set_index("stretch").loc["anywhere", "gain"]
    states = (State._at(PARCHIS, np.array([each])) for each in play.before_moves().positions)
    expected = [
        move.captured[0][1] + 100 * (state.play(move).bonus == 20)
        for state in states
        for move in state.moves
        if move.captured
    ]
    assert gain == pytest.approx(np.mean(expected), abs=0.5)
    assert gain > 90


@pytest.mark.slow
@any_rules
def test_pieces_are_lost_only_on_those_safe_squares_that_the_guide_explains(rules):
    lost_on = np.unique(played(rules).trails.captures()[1])
    safe = set(lost_on[Geometry.of(rules).is_safe[lost_on]])
    assert safe <= set(places_safe_until_full(rules))
    assert rules != PARCHIS or safe == {18, 35, 52}


@pytest.mark.slow
@any_rules
def test_advice_that_is_left_out_never_applies(rules):
    moves, twins = (
        moves_in(played(rules)),
        {"stay_ahead", "sit_behind", "stay_out_of_reach", "sit_within_reach"},
    )
    claims = claims_that_can_apply(rules)
    assert ("stay_ahead" in claims) == ("sit_behind" in claims) == (longest_throw(rules) == 6)
    for name in habits_in(None).keys() - claims - twins:
        follows = habits_in(None)[name].follows(moves)
        assert not (moves.any(follows) & moves.any(~follows)).any(), name


@pytest.mark.parametrize(
    ("preset", "left_out"),
    [
        ("classic", {"hold_wall"}),
        ("points", {"always_enter", "hold_wall"}),
        ("german", {"always_enter", "keep_paired", "take_safe_square", "hold_wall"}),
        ("parchis", {"always_enter", "stay_ahead", "sit_behind"}),
    ],
)
def test_the_advice_that_a_preset_leaves_out(preset, left_out):
    every_claim = claims_that_can_apply(Rules(pairs="walls"))
    assert len(every_claim) == 14
    assert set(every_claim) - set(claims_that_can_apply(Rules.preset(preset))) == left_out
