"""A field that has no bearing changes no game, whichever built-in agent plays."""

import random

import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.loading.entries import load_entries
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import read_rules
from rule_strategies import idle_changes, random_rarer_rules, random_rules

pytestmark = pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")

# Those that learn are played without learning, and what they would learn is compared apart.
LINEUPS = [
    ["heuristic@1", "random"],
    ["mixed", "aggressive"],
    ["thumb", "defensive"],
    ["habits:follow=stay_ahead+take_safe_square", "fast"],
    ["expectimax:depth=1,learning=0", "fast"],
]
LEARNERS = ["heuristic", "expectimax", "habits:player=expectimax"]


def games(agents, rules):
    """The ranking may change the lower places, so those are left out."""
    result = ludosim.match(agents, rules, games=24, seed=1, max_rolls=400, jobs=1)
    return repr([result.standings.wins.tolist(), result.stats["mean_rolls"], result.stats["mean_captures"]])


CASES = [
    *map(Rules.preset, PRESETS),
    Rules(safe_starts=False, safe_stars=False, play_on=False),
    Rules(pieces=1, dice=2),
    Rules(pieces_to_win=1),
    Rules.preset("points", repel=True),
    *((random_rarer_rules if seed % 2 else random_rules)(random.Random(seed)) for seed in range(20)),
]


@pytest.mark.slow
@pytest.mark.parametrize("rules", CASES, ids=str)
def test_an_idle_field_changes_no_game(rules):
    for agents in LINEUPS:
        usual = games(agents, rules)
        for change in idle_changes(rules):
            assert games(agents, rules.replace(**change)) == usual, (agents, change)


@pytest.mark.parametrize("rules", CASES, ids=str)
def test_an_idle_field_changes_nothing_that_is_learned(rules):
    for _, agent in load_entries(LEARNERS):
        for change in idle_changes(rules):
            changed = rules.replace(**change)
            assert agent.recipes(changed) == agent.recipes(rules), change
            assert agent.identity(changed) == agent.identity(rules), change


@pytest.mark.parametrize(
    ("rules", "change"),
    [
        ("german", {"captures_per_landing": "one"}),
        ("playgridia players=2", {"captures_per_landing": "all"}),
        ("classic players=2 entry=any", {"entry_tries": 3}),
        (
            "classic players=2 six_rolls_again=false capture_rolls_again=false home_rolls_again=false",
            {"three_sixes": "send_back"},
        ),
        ("classic players=2 captor_goes_home=true pieces_to_win=1", {"capture_bonus": 20}),
    ],
)
def test_fields_that_cancel_out_leave_the_strong_player_the_same_network(rules, change):
    rules = read_rules(rules)
    assert games(["random"], rules.replace(**change)) == games(["random"], rules)
    assert Expectimax().recipes(rules.replace(**change)) == Expectimax().recipes(rules)
    assert Expectimax().warnings(rules.replace(**change)) == ()


@pytest.mark.parametrize(
    "rules", ["points home_points=50", "classic three_sixes=off", "classic captures_per_landing=one"]
)
def test_a_field_that_seldom_matters_is_still_learned(rules):
    assert Expectimax().recipes(read_rules(rules))[0].throws


def test_an_unsafe_start_is_feared_under_all_rules():
    """A piece on the start of a rival who has one in the yard can be captured by a 6."""
    state = ludosim.State.parse("classic players=2 safe_starts=false: 0,0,5,24/0,0,0,0 turn=0 dice=3")
    batch = ludosim.Positions.of([state])
    (action,) = (
        slot for slot, move in ludosim.Encoding(state.rules).moves(state).items() if move.target == 27
    )
    assert batch.features[0, action, ludosim.Feature.RISK_AFTER] == 27
