"""`train` with `against`."""

import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.response import Response, views_by_colour
from ludosim.learn.training.gains import player_of

pytestmark = pytest.mark.slow

TWO = Rules(players=2)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Pacifist:
    """It never captures if it can help it, which a response can count on."""

    def __init__(self, direction=-1):
        self.direction = direction

    def choose(self, state, rng):
        return min(state.moves, key=lambda move: (len(move.captured), self.direction * move.source))


@pytest.mark.parametrize("rules", [TWO, Rules(), Rules(teams=True), Rules(players=3)])
def test_before_it_learns_it_plays_as_expectimax(rules):
    views = (Expectimax().evaluator_for(rules),) * (views_by_colour(rules).max() + 1)
    rules = rules.replace(play_on=False)
    own, plain = (
        ludosim.match([agent, "mixed"], rules, 20, seed=1).stats["signature"]
        for agent in (player_of(Response(views, rules, "mixed"), 2), "expectimax")
    )
    assert own == plain


def test_it_beats_a_bot_with_a_flaw_more_often_than_expectimax_does():
    rules, flawed = TWO.replace(pieces=2), "heuristic@1:capture=-100"
    trained = ludosim.train(rules=rules, against=flawed, games=25_000, seed=1)
    first = trained.gains.iloc[0]
    assert first.gain_low > 0
    for agent, rate in (
        (f"{trained.path}:depth=1", first.win_rate),
        ("expectimax:depth=1", first.expectimax_win_rate),
    ):
        assert ludosim.match([agent, flawed], rules, int(first.games), seed=1).standings.win_rate[0] == rate
    with pytest.raises(InputError, match="it is a response to one bot"):
        ludosim.analyse("classic players=2 pieces=2: 3,9/0,0 dice=2", evaluator=trained.path)
    with pytest.raises(InputError, match="cannot be embedded"):
        ludosim.embed(trained.path, rules)


def test_the_jobs_change_nothing_and_a_checkpoint_knows_its_bot():
    one, two = (
        ludosim.train(rules=TWO, against="random", games=100, seed=1, jobs=jobs, out=str(jobs))
        for jobs in (1, 2)
    )
    assert one.path.read_bytes() == two.path.read_bytes()
    assert "No clear gain" in str(one)
    with pytest.raises(InputError, match="another training"):
        ludosim.train(rules=TWO, against="mixed", games=100, seed=1, out="1")


def test_a_python_bot_can_be_the_rival():
    trained = ludosim.train(rules=TWO.replace(pieces=2), against=Pacifist(), games=20, seed=1)
    assert list(trained.gains.depth) == [1, 2]
    assert "Against Pacifist" in str(trained)
    with pytest.raises(InputError, match="another training, which differs in against"):
        ludosim.train(rules=TWO.replace(pieces=2), against=Pacifist(direction=1), games=20, seed=1)
