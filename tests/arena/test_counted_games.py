"""The games that a match counts, replayed through the reference."""

import random

import pytest

import ludosim
from ludosim import AgentError, InputError, Move, Rules
from reference import Move as ReferenceMove
from reference import Piece, Reference
from rule_strategies import build_rarer_rules, build_rules

pytestmark = pytest.mark.filterwarnings("ignore:.* (were unfinished|had no winner)")


def assert_replays_as_counted(result, number, max_rolls=20_000):
    record, row = result.replay(number), result.games.iloc[number]
    game, rolls, captures = Reference.start(result.rules, record.first), 0, 0
    for step in record.steps:
        if isinstance(step, Move):
            captured = tuple(Piece(*piece) for piece in step.captured)
            game = game.play(ReferenceMove(step.source, step.target, step.dice, captured, step.end))
            captures += len(step.captured)
        else:
            game = game.roll(*step)
            rolls += 1
    assert game.over or (rolls == max_rolls and not game.moves)
    assert (number, record.first, rolls, captures) == tuple(row[["game", "first", "rolls", "captures"]])
    assert game.earned_places == record.places == tuple(row.filter(like="place_"))
    assert record.agents == tuple(row.filter(like="agent_"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(50))
def test_a_counted_game_is_a_legal_game_with_those_figures(seed):
    rng = random.Random(seed)
    build = build_rarer_rules if seed % 2 else build_rules
    rules, max_rolls = build(rng.choice), rng.choice([40, 500, 500])
    agents = rng.choice([["random"], ["heuristic@1", "random"], ["mixed:epsilon=0.3", "defensive"]])
    result = ludosim.match(agents, rules, 150, seed, jobs=1, keep_games=True, max_rolls=max_rolls)
    # The shortest game is the likeliest to have ended, and the last was played in a refilled lane.
    for number in (result.games["rolls"].idxmin(), 149):
        assert_replays_as_counted(result, number, max_rolls)


@pytest.mark.parametrize("earned", [0, 1, 2, 4])
def test_places_earned_in_an_unfinished_game_stand(earned):
    result = ludosim.match(["random"], Rules(pieces=1), 200, seed=1, keep_games=True, max_rolls=90)
    matching = result.games[(result.games.filter(like="place_") > 0).sum(axis=1) == earned]
    assert_replays_as_counted(result, matching.index[0], max_rolls=90)


def test_a_game_that_ends_on_its_last_allowed_throw_is_finished():
    rolls = ludosim.match(["random"], games=1, seed=1).stats["mean_rolls"]
    assert ludosim.match(["random"], games=1, seed=1, max_rolls=rolls).stats["unfinished"] == 0
    assert ludosim.match(["random"], games=1, seed=1, max_rolls=rolls - 1).stats["unfinished"] == 1


def test_a_record_gives_the_state_after_each_step():
    record = ludosim.match(["random"], Rules(players=2, pieces=2), games=3, seed=1).replay(2)
    states = list(record.states())
    assert len(states) == len(record.steps) + 1
    assert (states[0].turn, states[-1].places) == (record.first, record.places)


class Fickle:
    reverse = False

    def choose(self, state, rng):
        moves = state.moves[::-1] if self.reverse else state.moves
        return moves[rng.integers(len(moves))]


@pytest.mark.slow
@pytest.mark.parametrize("blocks", [5, 2, 1])
def test_the_game_of_a_plug_in_replays_until_the_plug_in_changes(monkeypatch, blocks):
    monkeypatch.setattr("ludosim.arena.replay._MAX_BLOCKS", blocks)
    bot = Fickle()
    result = ludosim.match([bot, "random"], Rules(players=2), games=5, seed=1, jobs=1, keep_games=True)
    assert_replays_as_counted(result, 3)
    bot.reverse = True
    with pytest.raises(AgentError, match="plays otherwise"):
        result.replay(3)


@pytest.mark.parametrize("number", [-1, 5, 1.5, "last"])
def test_only_a_counted_game_can_be_replayed(number):
    with pytest.raises(InputError, match="from 0 to 4"):
        ludosim.match(["random"], games=5, seed=1).replay(number)
