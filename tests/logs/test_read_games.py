"""Logs are read into the very games that were played, and a bad game costs only itself."""

import json
import random
import warnings

import numpy as np
import pandas as pd
import pytest

import ludosim
from ludosim import InputError, Rules, read_games
from ludosim.logs.reading import tables
from ludosim.plumbing.notices import ResultWarning
from rule_strategies import random_rarer_rules, random_rules
from simulated_logs import log_of, rows_of

RULES = Rules(players=2, pieces=2, first_player="host")


def played(rules, games, seed=1, max_rolls=20_000):
    with warnings.catch_warnings(action="ignore", category=ResultWarning):
        result = ludosim.match(["random"] * rules.players, rules, games, seed, max_rolls=max_rolls)
    return [result.replay(game) for game in range(games)]


@pytest.fixture(scope="module")
def records():
    return played(RULES, 4)


@pytest.fixture
def log(records):
    return log_of(records)


def quietly(*arguments, **keywords):
    with warnings.catch_warnings(action="ignore", category=ResultWarning):
        return read_games(*arguments, **keywords)


def interleaved(log, seed):
    games = np.random.default_rng(seed).permutation(log["game"].to_numpy(int))
    return log.iloc[np.argsort(np.argsort(games, kind="stable"))].reset_index(drop=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_under_any_rules_a_log_gives_the_games_that_were_played(seed):
    rules = (random_rarer_rules if seed % 2 else random_rules)(random.Random(seed)).replace(
        first_player="host"
    )
    records = played(rules, 3, seed, max_rolls=150)
    games = read_games(interleaved(log_of(records), seed), rules)
    for game, read in zip(games.ids, games, strict=True):
        record = records[game]
        assert (read.places, read.agents) == (record.places, record.agents)
        assert list(read.states())[-1] == list(record.states())[-1]
        # Dice that were spent in another order can leave the same rows.
        assert rules.dice > 1 or read.steps == record.steps
    assert len(games) == 3


def test_a_forced_move_needs_no_source_and_no_row():
    rules = Rules.preset("parchis", players=2, first_player="host")
    (record,) = played(rules, 1, seed=2)
    forced = iter(len(state.moves) == 1 for state in record.states() if state.moves)
    rows = [
        row | {"source": None} if row["source"] is not None and next(forced) else row
        for row in rows_of(record, 0)
    ]
    kept = [row for row in rows if row["dice"] or row["source"] is not None]
    assert len(kept) < len(rows)
    assert list(read_games(pd.DataFrame(kept).drop(columns="target"), rules)) == [record]


def test_at_an_uneven_table_the_captures_tell_who_began():
    rules = Rules(players=3, pieces=2, play_on=False, safe_stars=False)
    records = played(rules, 6)
    assert {record.first for record in records} == {0, 1, 2}
    assert list(read_games(log_of(records), rules)) == records


def test_at_an_uneven_table_the_end_tells_who_began():
    rules = Rules(players=3, pieces=2, pieces_to_win=1, captor_goes_home=True, board="german")
    records = played(rules, 40)
    for read, record in zip(read_games(log_of(records), rules), records, strict=True):
        assert dict(zip(read.agents, read.places, strict=True)) == dict(
            zip(record.agents, record.places, strict=True)
        )


def test_a_game_at_a_smaller_table_is_said_to_be_one(log):
    reasons = quietly(log[log["game"] == 0][:60], RULES.replace(players=4)).skipped["reason"]
    assert reasons[0].startswith("the game has 2 names for the rules' 4 players, and ")


def test_one_name_may_hold_several_seats(records):
    games = read_games(pd.DataFrame(rows_of(records[0], 0, ["bot", "bot"])), RULES)
    assert (games[0].agents, games[0].steps) == (("bot", "bot"), records[0].steps)


def csv_text(log, **options):
    return log.to_csv(index=False, lineterminator="\n", **options)


def json_text(log):
    return "".join(
        json.dumps({k: v for k, v in row.items() if v is not None}) + "\n" for row in log.to_dict("records")
    )


SAVED = {
    "plain.csv": csv_text,
    "semicolons.csv": lambda log: csv_text(log, sep=";").replace("\n", "\r\n"),
    "tabs.txt": lambda log: "\ufeff" + csv_text(log, sep="\t"),
    "quoted.csv": lambda log: csv_text(log, quoting=1),
    "title.csv": lambda log: (
        "Games of May, by player\n\n" + csv_text(log).replace("\n1,", "\n\n,,,,\n# so\n1,")
    ),
    "short-rows.csv": lambda log: csv_text(log).replace(",,\n", "\n").replace(",", ", "),
    "joined.csv": lambda log: csv_text(log[:50]) + csv_text(log[50:]),
    "headings.csv": lambda log: csv_text(log.set_axis(["Match ID", "USER", "Roll", "From", "To"], axis=1)),
    "floats.csv": lambda log: csv_text(log.astype({"dice": float, "source": float})),
    "nulls.csv": lambda log: csv_text(log, na_rep="NULL"),
    "lines.jsonl": json_text,
    "mixed-types.jsonl": lambda log: "\n" + json_text(log).replace('"dice": "6"', '"dice": [6]'),
}


@pytest.mark.parametrize("name", [*SAVED, "log.parquet"])
def test_every_form_of_a_log_gives_the_same_games(name, log, records, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 100)
    monkeypatch.setattr(tables, "_BYTES_AT_ONCE", 5000)
    path = tmp_path / name
    path.write_bytes(SAVED[name](log).encode()) if name in SAVED else log.to_parquet(path)
    games = read_games(path, RULES)
    assert (list(games), games.skipped.empty) == (records, True)


def test_each_die_may_have_a_column():
    rules = Rules(players=2, pieces=1, dice=2, first_player="host")
    log = log_of(records := played(rules, 1))
    log[["Die 1", "Die 2"]] = log.pop("dice").str.split(expand=True)
    assert list(read_games(log, rules)) == records
    with pytest.warns(ResultWarning, match=r"no target says which of .* needs its target"):
        read_games(log.drop(columns="target"), rules)


def first_choice(log, records):
    states = [state for state in records[1].states() if state.moves]
    with_moves = log.index[(log["game"] == 1) & log["source"].notna()]
    return next(row for row, state in zip(with_moves, states, strict=True) if len(state.moves) > 1)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"source": 55, "target": None}, "the move from 55 is illegal: the legal moves are"),
        ({"source": None, "target": None}, "no source says which of"),
        ({"source": "B2"}, "not a piece's progress"),
        ({"dice": "7"}, "not faces from 1 to 6"),
        ({"dice": "3 5"}, "has 2 faces, but the rules have dice=1"),
        ({"dice": None}, "a throw is due"),
        ({"player": None}, "the player is missing"),
        ({"player": "Eve"}, "more players than the rules' players=2"),
    ],
)
def test_a_bad_game_is_skipped_with_its_row_and_reason(cells, reason, log, records, tmp_path):
    row = first_choice(log, records)
    log.loc[row, list(cells)] = list(cells.values())
    log = interleaved(log.assign(is_wrong=log.index == row), seed=1)
    (tmp_path / "log.csv").write_text("Title\n" + csv_text(log))
    row = log["is_wrong"].argmax()
    for source, game, number in ((log, 1, row), (tmp_path / "log.csv", "1", row + 3)):
        with pytest.warns(ResultWarning, match="Skipped 1 of 4 games"):
            games = read_games(source, RULES)
        assert games.skipped[["game", "row"]].to_numpy().tolist() == [[game, number]]
        assert reason in games.skipped["reason"][0]
        assert sorted(map(int, games.ids)) == [0, 2, 3]


def test_a_throw_out_of_turn_or_after_the_end_is_named(log):
    last = log.index[log["game"] == 2][-1]
    log = pd.concat([log.drop(index=log.index[log["source"].isna()][2]), log.loc[[last]]])
    reasons = quietly(log, RULES).skipped["reason"].tolist()
    assert "plays, but it is the turn of “random" in reasons[0]
    assert reasons[1:] == ["the game is already over"]


def test_a_broken_line_of_json_does_not_end_the_reading(log, records, tmp_path):
    (tmp_path / "log.jsonl").write_text(json_text(log) + '{"game": 4, "pla')
    games = quietly(tmp_path / "log.jsonl", RULES)
    assert (list(games), games.skipped["row"].tolist()) == (records, [len(log) + 1])


def test_an_abandoned_game_is_kept_as_unfinished(log, records):
    row = first_choice(log, records)
    log.loc[row, ["source", "target"]] = None
    games = read_games(pd.concat([log[:1], log[log["game"] == 1].loc[:row]]), RULES)
    assert [(each.places, each.agents[1]) for each in games] == [
        ((0, 0), "unknown"),
        ((0, 0), records[1].agents[1]),
    ]
    assert games[1].steps == records[1].steps[: len(games[1].steps)]
    assert len(list(games[1].states())[-1].moves) > 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"entry": (1, 6)}, "entry=1,6"),
        ({"players": 3}, "players=3"),
        ({"six_rolls_again": False}, "six_rolls"),
    ],
)
def test_if_most_are_bad_it_says_which_rule_they_break(changes, words):
    log = log_of(played(RULES.replace(**changes), 4, max_rolls=40))
    with pytest.warns(ResultWarning, match=f"They seem to have {words}.*: then 4 of a sample of 4 fit"):
        read_games(log, RULES)


@pytest.mark.slow
def test_no_rule_is_blamed_for_a_log_of_pieces_numbers(log):
    log["source"] = log["source"].where(log["source"].isna(), 2)
    with pytest.raises(InputError, match=r"there are no games to go by.*No small change of the rules fits"):
        ludosim.review_games(log[:40], rules=RULES)


def test_only_a_preset_s_name_leaves_the_players_to_the_log(log):
    assert read_games(log, "classic", set={"pieces": 2}).rules == Rules(players=2, pieces=2)
    assert read_games(log[:2], "classic players=3").rules == Rules(players=3)
    assert read_games(log[:2], Rules()).rules == Rules()


@pytest.mark.parametrize(
    "names", [[["007", "7"]], [["1.0", "NA"], ["=1+1", 'a,"b"'], ["Ana", "ana"], ["<b>", "1e3"]]]
)
def test_names_stay_text(names, records, tmp_path):
    log = pd.DataFrame(row for game, own in enumerate(names) for row in rows_of(records[game], game, own))
    (tmp_path / "log.csv").write_text(csv_text(log))
    assert [list(each.agents) for each in read_games(tmp_path / "log.csv", RULES)] == names


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("log.csv", b"", "the file is empty"),
        ("log.csv", b"game,player,dice,source\n", "no rows below the headings"),
        ("log.csv", b"game,who,result,source\n1,a,2,\n", "no column is headed 'dice'.*'result'"),
        ("log.csv", b"game,user,name,dice,source\n1,a,b,2,\n", "'user', 'name' may each be the player"),
        ("log.csv", "game,player,dice,source\n1,é,2,\n".encode("latin-1"), "not UTF-8"),
        ("log.csv", b'game,player,dice,source\n1,"a,2,\n', "check its quotes"),
        ("log.parquet", b"game,player", "cannot be read as Parquet"),
        ("log.csv.gz", b"\x1f\x8b", "compressed; unpack it"),
        ("log.json", b"[\n1]", "no line is a JSON object"),
    ],
)
def test_a_file_that_is_no_log_is_refused_with_its_cause(name, content, words, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{words}"):
        read_games(tmp_path / name)


def test_games_are_a_sequence(log, records):
    games = read_games(log.set_index("game").rename(columns={"player": "x"}), RULES, columns={"player": "x"})
    assert (games[-1], list(games[1:3]), games[1:3].ids) == (records[3], records[1:3], [1, 2])
    assert "4 games of 2 players; 0 not won" in repr(games)
    with pytest.raises(IndexError):
        games[4]
