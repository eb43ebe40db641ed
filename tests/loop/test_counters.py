"""The vector engine's counts, against plain Python on the same games replayed."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from ludosim import Move, Rules, State
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.fixture import SQUARES, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import replay
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, play_chunk
from ludosim.loop.counters import product_name
from ludosim.rules.rules import board_of
from reference import Reference
from rule_strategies import build_rarer_rules, build_rules


class LastMove:
    def choose(self, state, rng):
        return state.moves[-1]


def counted_fixture(rules, agents, max_rolls=20_000):
    return Fixture(
        rules, Lineup.of(load_entries(agents), rules), 5, max_rolls, True, further_counts=(SQUARES,)
    )


def steps_to_go(state):
    """For each side, and what they would be from the yard."""
    rules, board = state.rules, board_of(state.rules)
    needed = rules.pieces if rules.pieces_to_win == "all" else rules.pieces_to_win
    home = first_home(rules)
    by_seat = [
        sum(sorted(max(home - (board.turn_off if at > board.home else at), 0) for at in pieces)[:needed])
        for pieces in state.pieces
    ]
    if rules.teams:
        return [by_seat[0] + by_seat[2], by_seat[1] + by_seat[3]], 2 * needed * home
    return by_seat, needed * home


def first_home(rules):
    return board_of(rules).turn_off + 1 if rules.home_square == "goal" else board_of(rules).home


def is_shut_in(rules, pieces):
    return all(at == 0 or first_home(rules) <= at <= board_of(rules).home for at in pieces)


def places_if_it_ended(state):
    """By side."""
    ended = replace(
        Reference.start(state.rules), pieces=state.pieces, finished=state._layout().finished, over=True
    )
    return list(ended.places[: 2 if state.rules.teams else None])


def squares_walked(state, move):
    if move.source == 0:
        return 1
    is_seven = state.rules.six_counts_seven and 0 not in state.pieces[state.mover]
    return sum(7 if face == 6 and is_seven else face for face in move.dice) or state.bonus


def count_by_hand(record):
    rules, state = record.rules, State.start(record.rules, record.first)
    is_limited = rules.turn_limit != "off"
    counts, waits, thrower, leaders, last = Counter(games=1), Counter(), None, [], None
    for step in record.steps:
        before = state
        if isinstance(step, Move):
            state = state.play(step)
            counts.update(["moves", "choices" if len(before.moves) > 1 else "forced_moves"])
            counts["captures"] += len(step.captured)
            counts["squares"] += squares_walked(before, step)
            if not is_shut_in(rules, state.pieces[before.mover]):
                waits[before.mover] = 0
        else:
            state = state.roll(*step)
            counts.update(rolls=1, no_moves=not state.moves, turns=before.turn != thrower)
            waits[before.mover] += before.turn != thrower and is_shut_in(rules, before.pieces[before.mover])
            counts["longest_wait"] = max(counts["longest_wait"], waits[before.mover])
            thrower = before.turn
        to_go, whole_way = steps_to_go(state)
        behind = places_if_it_ended(state) if is_limited else to_go
        if behind.count(min(behind)) == 1 and leaders[-1:] != [behind.index(min(behind))]:
            leaders.append(behind.index(min(behind)))
        half_the_turns = is_limited and 2 * state.turns_left <= rules.players * rules.turn_limit
        if last is None and (2 * min(to_go) <= whole_way or half_the_turns):
            last = [side for side, each in enumerate(behind) if each == max(behind)]
    counts["lead_changes"] = len(leaders[1:])
    if last and len(last) == 1:
        counts.update(trailers=1, undecided=1 not in record.places)
        if record.places[last[0]] == 1:
            counts["comebacks"] = 12 // record.places[: len(behind)].count(1) if is_limited else 1
    return counts


def sums_by_hand(fixture, games):
    sums = Counter()
    for game in range(games):
        counts = count_by_hand(replay(fixture, game))
        sums.update(
            {product_name(one, other): counts[one] * counts[other] for one in counts for other in counts}
        )
    return +sums


@pytest.mark.slow
@pytest.mark.parametrize("build", [build_rules, build_rarer_rules])
def test_every_count_agrees_with_plain_python_over_random_rules(build):
    rng, seen = random.Random(7), Counter()
    for _ in range(40):
        agents = rng.choice([["heuristic@1"], ["random"], ["heuristic@1:epsilon=0.3", "random"]])
        fixture = counted_fixture(build(rng.choice), agents, max_rolls=300)
        sums = play_chunk(Chunk(fixture, 0, 3)).tally.counter_sums
        assert sums == sums_by_hand(fixture, 3), fixture.rules
        seen += sums
    assert all(seen[product_name(name, "games")] for name in ("comebacks", "undecided", "lead_changes"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "games"),
    [
        (Rules.preset("points", turn_limit=2), 60),
        (Rules.preset("points", turn_limit=3, teams=True), 30),
        (Rules(board="mini", pieces=1, start_out=1, turn_limit=12, ranking="score"), 20),
        (Rules.preset("german", players=2, pieces=2, must_enter=False, entry_tries=1), 12),
    ],
    ids=str,
)
def test_comebacks_and_waits_agree_with_plain_python_under_a_limit_and_in_a_goal(rules, games):
    fixture = counted_fixture(rules, ["random"])
    sums = play_chunk(Chunk(fixture, 0, games)).tally.counter_sums
    assert sums == sums_by_hand(fixture, games)
    assert sums[product_name("comebacks", "games")]


def test_a_shared_first_place_is_part_of_a_comeback():
    fixture = counted_fixture(Rules.preset("points", turn_limit=2), ["random"])
    sums = play_chunk(Chunk(fixture, 0, 2000)).tally.counter_sums
    # In twelfths of a win. Were all comebacks whole, the squares would add up to twelve times as much.
    assert 0 < sums[product_name("comebacks", "comebacks")] < 12 * sums[product_name("comebacks", "games")]


@pytest.mark.parametrize("decider", ["expectimax:depth=1", LastMove()])
def test_a_game_that_waits_for_a_decider_is_counted_once(decider):
    fixture = counted_fixture(Rules(pieces=2, players=3), [decider, "heuristic", "random"])
    assert play_chunk(Chunk(fixture, 0, 4)).tally.counter_sums == sums_by_hand(fixture, 4)


def test_counts_depend_neither_on_chunks_nor_on_pauses(monkeypatch):
    fixture = counted_fixture(Rules(pieces=2), ["heuristic"])
    whole, pieces = play_chunk(Chunk(fixture, 0, 300)).tally, Tally()
    monkeypatch.setattr("ludosim.loop.game_loop.STEPS_PER_CALL", 37)
    for start, games in ((0, 1), (1, 16), (17, 64), (81, 219)):
        pieces.add(play_chunk(Chunk(fixture, start, games)).tally)
    assert pieces == whole


def test_counting_does_not_change_the_games():
    fixture = counted_fixture(Rules(dice=2, pairs="walls"), ["heuristic", "random"])
    counted, plain = (play_chunk(Chunk(replace(fixture, counted=on), 0, 200)).tally for on in (True, False))
    assert counted.counter_sums
    assert replace(counted, counter_sums=Counter()) == plain
