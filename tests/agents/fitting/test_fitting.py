"""`heuristic` tries its weights on first use, and fits them where they do not suit."""

import hashlib
import json
import os
import random
import sys
from pathlib import Path

import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.agents import first_use
from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS, simple_policies
from ludosim.agents.builtin.heuristic import Heuristic
from ludosim.agents.builtin.weights_files import shipped_weights_for
from ludosim.agents.first_use import as_learned
from ludosim.agents.fitting.recipe import Fitting
from ludosim.agents.fitting.table import Table, scoring, shipped_weights_suit
from ludosim.agents.loading.entries import load_entries
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import read_rules
from rule_strategies import random_rarer_rules

SPRINT = Rules(pieces_to_win=1, start_out=4, play_on=False)
FITTED_BITS = "52d4b123dfe19698"
USERS = ["heuristic", "rollout:playouts=2", "habits:player=heuristic"]

pytestmark = pytest.mark.filterwarnings("ignore:.*(were unfinished|had no winner)")


def bits_fitted(jobs):
    first_use.learn_all(Heuristic().recipes(SPRINT), jobs)
    return hashlib.sha256(repr(Heuristic().policy(SPRINT).weights_in_units()).encode()).hexdigest()[:16]


def signature(entry, rules, games=200):
    return ludosim.match([entry, "random"], rules, games, seed=1, jobs=1, max_rolls=500).stats["signature"]


def as_entry(weights):
    named = dict.fromkeys(FEATURE_NAMES, 0) | dict(weights)
    return "heuristic:" + ",".join(f"{name}={weight}" for name, weight in named.items())


def is_clearly_below_even(entry, rival, rules, games):
    """By three standard errors or more, however the unfinished games would have ended."""
    row = ludosim.match([entry, f"rival={rival}"], rules, games, seed=1, max_rolls=5000).standings.iloc[0]
    return row["win_rate_best"] < row["even_rate"] - 1.5 / games**0.5


@pytest.fixture
def forgetful(monkeypatch, tmp_path):
    """Nothing has been fitted, though the kernels stay compiled."""
    monkeypatch.setattr(first_use, "_in_memory", {})
    monkeypatch.setattr(first_use, "cache_root", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        SPRINT,
        Rules.preset("points", captured_to="yard"),
        Rules.preset("german", entry="any", must_enter=False),
        Rules.preset("danish", players=2, pieces_to_win=1),
    ],
    ids=str,
)
def test_it_beats_the_simple_players_where_the_shipped_weights_lose(rules):
    assert any(is_clearly_below_even("heuristic@1", each, rules, 8000) for each in SIMPLE_PLAYERS.values())
    for each in SIMPLE_PLAYERS.values():
        row = ludosim.match(["heuristic", each], rules, 20_000, seed=1).standings.iloc[0]
        assert row["win_rate_low"] > row["even_rate"], each


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_it_loses_to_no_simple_player_under_random_rules(seed):
    rules = random_rarer_rules(random.Random(seed)).replace(play_on=False)
    for each in SIMPLE_PLAYERS.values():
        assert not is_clearly_below_even("heuristic", each, rules, 6000 // rules.dice**2), (each, rules)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_needs_no_trial_and_would_pass_one(preset):
    """So a field that happens to change no game cannot change the weights either."""
    assert not Heuristic().recipes(Rules.preset(preset))
    assert shipped_weights_suit(as_learned(Rules.preset(preset)))


@pytest.mark.parametrize(
    "changes", [{"players": 2}, {"pairs": "walls"}, {"dice": 2}, {"teams": True}], ids=str
)
def test_under_a_mild_change_it_keeps_the_shipped_weights(changes):
    assert Heuristic().policy(Rules(**changes)).weights == shipped_weights_for(Rules(**changes))


@pytest.mark.slow
def test_options_change_the_fitted_weights_and_learning_0_plays_the_shipped_ones():
    fitted = Heuristic().policy(SPRINT).weights
    assert signature("heuristic:capture=0", SPRINT) == signature(as_entry({**fitted, "capture": 0}), SPRINT)
    assert signature("heuristic:learning=0", SPRINT) == signature("heuristic@1", SPRINT)
    assert signature("heuristic:learning=0", SPRINT) != signature("heuristic", SPRINT)
    with pytest.raises(InputError, match="learning"):
        ludosim.match(["heuristic@1:learning=1"])


@pytest.mark.slow
def test_rollout_and_habits_play_by_the_fitted_weights(tmp_path):
    lines = (f"{name} = {weight}\n" for name, weight in Heuristic().policy(SPRINT).weights.items())
    (file := tmp_path / "fitted.toml").write_text("".join(lines))
    by_name, by_file, first = (
        signature(entry, SPRINT, games=6)
        for entry in (
            "rollout:playouts=2",
            f"rollout:playouts=2,playout_policy={file}",
            "rollout@1:playouts=2",
        )
    )
    assert by_name == by_file != first
    wins = [
        ludosim.match([entry, "fast"], SPRINT, 500, seed=1).standings["wins"][0]
        for entry in ("habits:player=heuristic", "heuristic", "habits@2:player=heuristic", "heuristic@1")
    ]
    assert wins[0] == wins[1] > wins[2] == wins[3]


def test_only_those_who_play_by_the_weights_have_them_fitted():
    own_weights = as_entry({"capture": 1})
    for _, agent in load_entries([own_weights, "habits", "rollout:playout_policy=fast", "heuristic@1"]):
        assert not agent.recipes(SPRINT)
    for _, agent in load_entries(USERS):
        assert agent.recipes(SPRINT) == [Fitting(SPRINT, 1)]
        assert not agent.unlearned().recipes(SPRINT)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_fitting_gives_the_released_bits_with_any_number_of_cores(forgetful, jobs):
    assert bits_fitted(jobs) == FITTED_BITS


@pytest.mark.slow
def test_fitting_gives_the_same_bits_with_narrow_vectors(new_python):
    code = "from test_fitting import *; print(Fitting(SPRINT, 1).learn(lambda _: None, None).decode())"
    fitted = new_python(code, Path(__file__).parent, LUDOSIM_LANES=16, PYTHONPATH=os.pathsep.join(sys.path))
    assert json.loads(fitted) == Heuristic().policy(SPRINT).weights


@pytest.mark.slow
def test_it_catches_up_with_a_simple_player_that_is_nearly_the_best():
    """Here `mixed` is a point or two ahead of all that a search from the shipped weights finds."""
    changes = "entry=any clear_start=true pairs=walls jumps=off captor_goes_home=true capture_to_unlock=true"
    rules = read_rules(f"danish pieces=2 {changes}")
    assert Heuristic().policy(rules).weights["chasers_left"] < 0
    assert not is_clearly_below_even("heuristic", "mixed", rules, 100_000)


@pytest.mark.slow
def test_a_dry_run_counts_the_fitting_and_does_none(forgetful, tmp_path):
    def seconds(**rules):
        config = {"agents": ["heuristic", "fast"], "rules": rules, "games": 10}
        return ludosim.run(config, dry_run=True, out=tmp_path / "out").learning_seconds

    assert seconds(first_player="host") == 0
    assert seconds(pairs="walls") > 0
    assert seconds(pieces_to_win=1) > 0
    assert not forgetful.exists()


def test_an_identity_needs_no_fitting(forgetful):
    identities = [agent.identity(SPRINT) for _, agent in load_entries(USERS)]
    assert identities[0] == "heuristic@2 (weights for playgridia-quick, fitted to these rules if need be)"
    assert not forgetful.exists()


@pytest.mark.parametrize("seed", range(8))
def test_the_simple_players_of_the_trial_are_the_named_ones(seed):
    rules = random_rarer_rules(random.Random(seed))
    for entry, policy in zip(SIMPLE_PLAYERS.values(), simple_policies(), strict=True):
        if policy.random_ties:
            assert policy == load_entries([entry])[0].agent.policy(rules)
        else:
            named, weighed = (
                ludosim.match([each, "fast@1"], rules, 60, seed=1, max_rolls=500).stats
                for each in (entry, as_entry(policy.weights))
            )
            assert all(named[figure] == weighed[figure] for figure in ("mean_rolls", "mean_captures"))


@pytest.mark.parametrize(
    "rules", [Rules(teams=True), Rules(players=3), Rules.preset("points", turn_limit=3)], ids=str
)
def test_the_lead_in_a_trial_is_that_of_a_match(rules):
    table, player = Table(rules), scoring(shipped_weights_for(rules))
    row = ludosim.match(["heuristic@1", "fast"], rules, 12_000, seed=1).standings.iloc[0]
    lead = table.lead(player, simple_policies()[0], 1, 12_000 // table.games_in(1))
    assert float(lead) == pytest.approx(row["win_rate"] - row["even_rate"], abs=0.02)
    assert table.lead(player, player, 1, 50) == 0
