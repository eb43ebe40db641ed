"""`ludosim compare`, on real games."""

import json

import pytest

from ludosim.cli.main import main

SETTINGS = ["players=2", "players=3", "players=4", "teams=true"]


@pytest.fixture
def compare(capsys):
    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            main(["compare", "--seed", "1", *arguments.split()])
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if "--json" in arguments else out, err

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "code", "opening"),
    [
        ("heuristic random", 0, "heuristic is better than random: it won"),
        ("random heuristic", 3, "random is worse than heuristic: it won"),
        ("a=fast b=fast --margin 5%", 0, "a is within the margin (45% to 55%) of b: it won"),
        ("a=fast b=fast --margin 5% --require-better", 5, "a is within the margin"),
        ("a=fast b=fast --max-games 1e2", 4, "a against b is undecided at the limit of games: it won"),
    ],
)
def test_each_verdict_has_its_sentence_and_exit_code(compare, arguments, code, opening):
    exit_code, out, err = compare(arguments)
    assert (exit_code, err) == (code, "")
    assert out.startswith(opening)


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_it_stops_at_the_same_game_for_any_jobs(compare, setting):
    one, *others = (compare(f"mixed defensive --set {setting} --json --jobs {jobs}") for jobs in (1, 2, 5))
    assert others == [one, one]
    assert 100 < one[1]["games"] < 1_000_000


def test_the_limit_of_games_does_not_move_the_stop(compare):
    _, free, _ = compare("mixed fast --json")
    assert compare(f"mixed fast --json --max-games {free['games']}")[1] == free
    _, cut, _ = compare(f"mixed fast --json --max-games {free['games'] - 1}")
    assert (cut["verdict"], cut["games"]) == ("undecided", free["games"] - 6)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_lopsided_pair_takes_tens_of_games(compare, setting):
    _, found, _ = compare(f"heuristic random --set {setting} --json")
    assert (found["verdict"], found["games"] < 100) == ("better", True)


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_a_seat_worth_much_does_not_favour_either_agent(compare, setting):
    short_race = "--set first_player=host --set pieces=1 --set start_out=1 --set finish=any"
    _, found, _ = compare(f"fast fast {short_race} --set {setting} --json")
    assert found["verdict"] == "within the margin"
    assert 0.49 < found["win_share_low"] < 0.5 < found["win_share_high"] < 0.51


def test_games_without_a_winner_count_against_a_verdict(compare):
    code, found, err = compare("heuristic random --set players=2 --max-rolls 130 --max-games 600 --json")
    assert found["win_share"] > 0.7 > 0.5 > found["wins"] / found["games"]
    assert (code, found["verdict"]) == (4, "undecided")
    assert f"{found['no_winner']} of 600 games had no winner" in err


def test_with_no_winner_at_all_the_share_is_null(compare):
    _, found, _ = compare("fast random --max-rolls 1 --max-games 60 --json")
    assert (found["win_share"], found["win_share_low"], found["win_share_high"]) == (None, 0, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fast random --max-games 5", "at least 6"),
        ("fast random --alpha 5", "alpha: must be from"),
        ("fast randon", "did you mean 'random'"),
    ],
)
def test_bad_input_exits_with_2(compare, arguments, cause):
    code, out, err = compare(arguments)
    assert (code, out) == (2, "")
    assert cause in err
