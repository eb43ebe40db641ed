"""A data set holds the decisions of the very games that the match plays."""

import json
import random

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import ludosim
from ludosim import AgentError, Encoding, InputError, Move, Positions, Rules
from rule_strategies import random_rarer_rules

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Whimsical:
    def choose(self, state, rng):
        return state.moves[rng.integers(len(state.moves))]


class Watcher(Whimsical):
    def observe(self, state, step):
        pass


def decisions_of(result):
    """The game, its record, and the state and move of each decision, by replaying."""
    for game in range(result.stats["games"]):
        record = result.replay(game)
        for state, step in zip(record.states(), record.steps, strict=False):
            if isinstance(step, Move) and len(state.moves) > 1:
                yield game, record, state, step


@pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")
@pytest.mark.parametrize(
    ("agents", "rules"),
    [
        (["heuristic:epsilon=0.2", "random:draw=piece"], Rules()),
        (["expectimax:depth=1", "aggressive"], Rules(players=2)),
        ([Whimsical(), "defensive"], Rules(teams=True)),
        ([Watcher(), "random"], Rules.preset("parchis", players=2)),
        *(
            (["heuristic=heuristic@1", "random"], random_rarer_rules(random.Random(seed)))
            for seed in range(4)
        ),
    ],
)
def test_the_rows_are_the_decisions_of_the_match(agents, rules, monkeypatch):
    monkeypatch.setattr("ludosim.learn.export._GAMES_IN_A_CHUNK", 2)
    monkeypatch.setattr("ludosim.learn.export._VALUES_IN_A_GROUP", 400)
    options = {"games": 5, "seed": 3, "max_rolls": 500}
    made = ludosim.export(agents, rules, features=True, **options)
    match = ludosim.match(agents, rules, keep_games=True, **options)
    assert made.match.stats["signature"] == match.stats["signature"]
    rows, expected, encoding = pd.read_parquet(made.path), list(decisions_of(match)), Encoding(rules)
    assert made.rows == len(rows) == len(expected)
    for row, (game, record, state, move) in zip(rows.itertuples(), expected, strict=True):
        assert (row.game, row.seat, row.agent) == (game, state.turn, record.agents[state.turn])
        assert encoding.moves(state)[row.action] == move
        assert row.place == match.games[f"place_{state.turn}"][game]
    if expected:
        batch = Positions.of([state for *_, state, _ in expected])
        assert np.array_equal(np.stack(rows["observation"]), batch.observations)
        assert np.array_equal(np.stack(rows["mask"]), batch.mask)
        assert np.array_equal(np.stack(list(map(np.stack, rows["features"]))), batch.features)


def test_the_chances_are_the_strong_players_and_the_file_describes_itself():
    made = ludosim.export(["fast", "mixed"], "classic players=3", games=3, seed=1, chances=True)
    batch = Positions.of([state for *_, state, _ in decisions_of(made.match)])
    assert np.stack(pd.read_parquet(made.path)["chances"]) == pytest.approx(batch.chances(), abs=1e-6)
    about = json.loads(pq.read_schema(made.path).metadata[b"ludosim"])
    assert (about["format"], about["encoding"], about["seed"], about["rules"]["players"]) == (1, 2, 1, 3)
    assert about["observation_columns"] == list(Encoding.columns)


def test_the_file_is_the_same_for_any_jobs():
    agents = ["expectimax:depth=1", "random"]
    one, two = (
        ludosim.export(agents, "classic players=2", games=600, seed=1, jobs=jobs, out=f"{jobs}.parquet").path
        for jobs in (1, 2)
    )
    assert one.read_bytes() == two.read_bytes()


def test_games_without_a_decision_give_an_empty_file_with_its_columns():
    made = ludosim.export("random", Rules(pieces=1), games=3)
    assert made.rows == 0
    assert pd.read_parquet(made.path).shape == (0, 7)


def test_a_file_that_exists_is_lost_neither_by_mistake_nor_by_a_fault(tmp_path):
    class Broken:
        def choose(self, state, rng):
            raise KeyError

    (file := tmp_path / "games.parquet").write_text("mine")
    with pytest.raises(InputError, match="set `force`"):
        ludosim.export("random", games=2)
    with pytest.raises(AgentError):
        ludosim.export(Broken(), games=2, force=True)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("mine", [file])
    with pytest.raises(InputError, match=r"the file is Parquet, not \.csv"):
        ludosim.export("random", out="games.csv")


def test_the_command_takes_a_count_with_an_exponent(command):
    done = command("export", "heuristic", "random", "--games", "1e1", "--out", "new/a.parquet", "--json")
    printed = json.loads(done.out)
    assert (printed["stats"]["games"], printed["rows"]) == (10, len(pd.read_parquet("new/a.parquet")))
