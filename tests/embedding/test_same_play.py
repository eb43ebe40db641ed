"""In Node, a module makes a match's moves and gives ludosim's chances."""

import random
from collections import Counter

import numpy as np
import pytest
from modules import NEEDS_NODE, ask, full_state, plain_move

import ludosim
from ludosim import Move, Positions, Rules, State
from ludosim.agents.plugins.protocol import state_fields
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.rules.presets import PRESETS
from rule_strategies import random_rarer_rules

pytestmark = [*NEEDS_NODE, pytest.mark.filterwarnings("ignore:.*(may play badly|may misjudge)")]

SEED = 2**62 + 5
LEVELS = {
    "hard": "expectimax:learning=0",
    "easy": "heuristic:learning=0,epsilon=0.4",
    "sloppy": "expectimax:learning=0,depth=1,epsilon=0.2",
    "by piece": "random:draw=piece",
}


def assert_same_games(folder, agents, rules, games, max_rolls=20_000):
    """Return the records of the match whose games the module has played again."""
    played = ludosim.match(agents, rules, games=games, seed=SEED, jobs=1, max_rolls=max_rolls)
    records, calls, expected = list(map(played.replay, range(games))), [], []
    for game, record in enumerate(records):
        states = list(record.states())
        throws = [step for step in record.steps if not isinstance(step, Move)]
        seats = list(record.agents)
        calls.append(
            [
                "playGame",
                {"seed": str(SEED), "game": game, "first": states[0].turn, "throws": throws, "seats": seats},
            ]
        )
        moves = [plain_move(step) for step in record.steps if isinstance(step, Move)]
        expected.append({"moves": moves, "places": full_state(states[-1])["places"]})
    assert ask(folder, calls) == expected
    return records


def assert_same_states(folder, record, most_judged):
    """Each step gives the same state, and each state the same moves, dice and chances."""
    states = list(record.states())
    steps = [
        ["play", full_state(state), plain_move(step)] if state.moves else ["roll", full_state(state), step]
        for state, step in zip(states, record.steps, strict=False)
    ]
    judged = states[:: len(states) // most_judged + 1] + states[-12:]
    answers = iter(
        ask(
            folder,
            steps
            + [["moves", state_fields(state)] for state in states]
            + [["faceChances", state_fields(state)] for state in states]
            + [["chances", full_state(state)] for state in judged],
        )
    )
    for state in states[1:]:
        assert next(answers) == full_state(state)
    for state in states:
        assert next(answers) == list(map(plain_move, state.moves))
    for state in states:
        assert next(answers) == (state.face_chances and list(state.face_chances))
    assert np.array(list(answers)) == pytest.approx(Positions.of(judged).chances(), abs=1e-9)


def levels_for(rules):
    return dict(list(LEVELS.items())[: rules.players])


@pytest.mark.usefixtures("no_learning")
@pytest.mark.parametrize("preset", PRESETS)
def test_whole_games_agree_with_a_match_under_each_preset(tmp_path, preset):
    rules = Rules.preset(preset)
    folder = ludosim.embed(LEVELS, rules, out=tmp_path).path
    records = assert_same_games(folder, levels_for(rules), rules, games=3)
    assert_same_states(folder, records[0], most_judged=100)


@pytest.mark.usefixtures("no_learning")
@pytest.mark.parametrize("seed", range(16))
def test_whole_games_agree_with_a_match_under_random_rules(tmp_path, seed):
    rules = random_rarer_rules(random.Random(seed))
    folder = ludosim.embed(LEVELS, rules, out=tmp_path).path
    records = assert_same_games(folder, levels_for(rules), rules, games=2, max_rolls=1000)
    assert_same_states(folder, records[0], most_judged=40)


def test_files_and_a_deep_search_play_as_in_a_match(tmp_path):
    rules = Rules(players=2)
    (tmp_path / "weights.toml").write_text("epsilon = 0.1\n[weights]\ncapture = 100\nprogress = -0.5\n")
    (tmp_path / "level.toml").write_text('format = 2\nagent = "expectimax@2"\ndepth = 2\nepsilon = 0.3\n')
    agents = {name: tmp_path / f"{name}.toml" for name in ("weights", "level")}
    agents |= {"trained": shipped_folder(3) / "playgridia-2.npz", "deep": "expectimax:depth=5"}
    agents |= {"random": "random", "mixed": "mixed"}
    folder = ludosim.embed(agents, rules, out=tmp_path / "bot").path
    for pair in ("weights", "level"), ("trained", "deep"), ("random", "mixed"):
        assert_same_games(folder, {label: agents[label] for label in pair}, rules, games=1)


@pytest.mark.usefixtures("no_learning")
def test_the_protocols_fields_are_enough_for_a_matchs_moves(tmp_path):
    """They say neither which piece a third six would send back, nor in which order seats have finished."""
    rules, agent = Rules.preset("parchis").replace(play_on=True), LEVELS["hard"]
    record = ludosim.match([agent], rules, games=1, seed=1).replay(0)
    decisions = [
        (state, step) for state, step in zip(record.states(), record.steps, strict=False) if state.moves
    ]
    assert any(state._layout().last for state, _ in decisions)
    assert len(decisions[-1][0]._layout().finished) == 2
    folder = ludosim.embed(agent, rules, out=tmp_path).path
    chosen = ask(folder, (["choose", state_fields(state)] for state, _ in decisions))
    assert chosen == [plain_move(move) for _, move in decisions]


def test_the_last_turns_are_played_out_as_they_are_in_python(tmp_path):
    """The network alone gives seat 2 only 5%."""
    state = State.parse("points: 9,20,29,29/15,22,26,57/1,1,41,57/1,2,2,19 turn=3 turns_left=4")
    (chances,) = ask(ludosim.embed("fast", "points", out=tmp_path).path, [["chances", state_fields(state)]])
    assert chances == pytest.approx(Positions.of(state).chances()[0], abs=1e-9)
    assert chances == pytest.approx([0, 0.81, 0.19, 0], abs=0.025)


def test_a_level_keeps_its_share_of_random_moves_with_one_seed_or_many_or_none(two_levels):
    played = ludosim.match(["heuristic"], "classic players=2", games=40, seed=1)
    states = {state for game in range(40) for state in played.replay(game).states() if len(state.moves) == 2}
    best = ludosim.agent("heuristic")
    states = sorted(states, key=str)[:1000]
    assert len(states) == 1000
    for seeds in [7] * 1000, range(1000), [None] * 1000:
        calls = [
            ["choose", state_fields(state), {"agent": "easy", "seed": seed}]
            for state, seed in zip(states, seeds, strict=True)
        ]
        chosen = ask(two_levels, calls)
        others = sum(
            move != plain_move(best.choose(state)) for state, move in zip(states, chosen, strict=True)
        )
        assert others == pytest.approx(250, abs=75)  # half are random, and half of those miss the best
        assert (chosen == ask(two_levels, calls)) == (seeds[0] is not None)


def test_seeds_vary_the_move_in_one_position(two_levels):
    state = {"pieces": [[0, 0, 10, 30], [0, 0, 0, 42]], "turn": 0, "dice": [6]}
    chosen = ask(two_levels, (["choose", state, {"agent": "easy", "seed": seed}] for seed in range(1200)))
    counts = Counter(move["source"] for move in chosen)
    assert [counts[source] for source in (0, 10, 30)] == pytest.approx([200, 800, 200], abs=55)
