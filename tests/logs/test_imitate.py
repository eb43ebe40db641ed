"""An imitation plays as its models do, and says so from games that it never saw."""

import json

import pandas as pd
import pytest

import ludosim
from ludosim import InputError, Positions, Rules, imitate
from simulated_logs import log_of

RULES = Rules(players=2)
NOISY = "heuristic:epsilon=0.3"


def wins(agent):
    return ludosim.match([agent, "heuristic"], RULES, games=20_000, seed=9).standings["win_rate"][0]


@pytest.mark.slow
def test_an_imitation_of_a_noisy_heuristic_is_as_strong_as_its_model(tmp_path):
    result = ludosim.match({"noisy": NOISY, "other": "fast"}, RULES, games=600, seed=1)
    found = imitate(result, players="noisy", out=tmp_path / "people.toml")
    assert (found.verdict, found.epsilon) == ("as strong", pytest.approx(0.3, abs=0.04))
    assert wins(found.path) == pytest.approx(wins(NOISY), abs=0.03)
    rows = found.held_out.set_index("chooser")["agreement"]
    assert rows["it, with no random moves"] == pytest.approx(rows["heuristic"], abs=0.02)
    # The second route to the agreement is to let the file choose in new games.
    fresh = ludosim.export(
        {"noisy": NOISY, "other": "fast"}, RULES, games=200, seed=2, out=tmp_path / "a.parquet"
    )
    new = pd.read_parquet(fresh.path).query("agent == 'noisy'")
    chosen = Positions.from_observations(RULES, new["observation"]).choose(found.path, seed=3)
    assert (chosen == new["action"]).mean() == pytest.approx(found.agreement, abs=0.025)


@pytest.mark.slow
def test_it_says_so_if_weights_cannot_match_the_players(tmp_path):
    found = imitate(ludosim.match("expectimax:depth=1", RULES, games=100, seed=1), out=tmp_path / "a.toml")
    assert (found.verdict, found.epsilon) == ("weaker", 0)


@pytest.mark.slow
def test_the_command_imitates_a_small_log_with_a_warning(command, tmp_path):
    result = ludosim.match(["fast", "random"], RULES, games=3, seed=1)
    log_of(map(result.replay, range(3))).to_csv(tmp_path / "log.csv", index=False)
    arguments = "imitate", tmp_path / "log.csv", "--rules", "classic", "--out", tmp_path / "a.toml", "--json"
    found = json.loads(command(*arguments).out)
    assert (found["verdict"], found["gap_low"]) == ("unclear", None)
    assert "the imitation is rough" in found["warnings"][0]
    assert "exists" in command(*arguments).err


def test_one_game_is_too_few_and_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="too few games"):
        imitate(ludosim.match("random", RULES, games=1, seed=1), out=tmp_path / "a.toml")
    assert list(tmp_path.iterdir()) == []
