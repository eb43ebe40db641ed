"""`ludosim.solve`."""

import json

import pytest

from ludosim import InputError, Rules, solve

ONE_PIECE = Rules(players=2, pieces=1)


@pytest.mark.slow
def test_it_prints_nothing_and_finds_what_the_command_finds(command, capsys):
    solved = solve({"mine": "heuristic"}, rules=ONE_PIECE.replace(seating="adjacent"))
    assert capsys.readouterr() == ("", "")
    arguments = [
        "solve",
        "mine=heuristic",
        "--set",
        "players=2",
        "--set",
        "pieces=1",
        "--set",
        "seating=adjacent",
    ]
    found = json.loads(command(*arguments, "--json").out)
    assert solved.against_perfect.to_dict("records") == found["against_perfect"]
    assert list(solved.by_first_seat) == found["by_first_seat"]
    assert repr(solved) == command(*arguments).out.rstrip()


def test_with_no_agents_the_table_is_empty_but_has_its_columns():
    solved = solve(rules=ONE_PIECE)
    assert solved.first_player_win_rate == pytest.approx(0.519052, abs=5e-7)
    assert list(solved.against_perfect.win_rate) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rules": "classic"}, "too large to solve"),
        ({"agents": "random"}, "may choose at random"),
        ({"jobs": 0}, "jobs: must be a whole number"),
    ],
)
def test_bad_input_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        solve(**{"rules": ONE_PIECE} | arguments)


def test_where_the_host_begins_an_agent_throws_first_only_in_seat_0():
    solved = solve("fast", rules=ONE_PIECE.replace(seating="adjacent", first_player="host"))
    row = solved.against_perfect.iloc[0]
    assert row.throwing_first == pytest.approx(solved.by_first_seat[0], abs=1e-7)
    assert row.throwing_second == pytest.approx(1 - solved.by_first_seat[0], abs=1e-7)
