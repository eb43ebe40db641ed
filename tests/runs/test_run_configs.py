"""`ludosim run` and `ludosim init`: what a config may say, and what it gives."""

import hashlib
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from run_folders import FIRST_MOVE_BOT, QUICK_RULES, config, contents, write

import ludosim
from ludosim.runs.config.files import find_config, read_config, ready_experiments
from ludosim.runs.kind import plan_experiment

RULES = ludosim.Rules(players=2, pieces=2)


def planned(path):
    return plan_experiment(read_config(Path(path)), Path(path).parent)


@pytest.mark.slow
def test_a_run_has_the_figures_of_the_same_match(run):
    run(config("games = 40_000"))
    match, loaded = ludosim.match(["mixed", "random"], RULES, games=40_000, seed=1), ludosim.load("out")
    pd.testing.assert_frame_equal(loaded.standings.drop(columns=["variant", "match"]), match.standings)
    assert loaded.stats.signature[0] == match.stats["signature"]
    assert loaded.games is None


@pytest.mark.slow
def test_the_terminal_shows_each_variant_with_its_interval(command, real_report):
    done = command("run", config("games = 500", QUICK_RULES + '[variants."[red]walls"]\npairs = "walls"'))
    row = ludosim.load("runs/study").standings.iloc[2]
    shown = rf"\[red\]walls +mixed +1 +{row.win_rate:.2%} +{100 * row.win_rate_low:.2f} to "
    assert re.search(shown, done.out)
    assert "[red]walls" in Path("runs/study/report.html").read_text()


def test_variants_are_swept_and_their_own_setting_wins():
    tables = '[variants.walls]\npairs = "walls"\n[variants.duel]\nplayers = 2\n[sweep]\nplayers = [2, 4]'
    matches = planned(config(tables=tables)).matches
    assert {key.variant: str(match.fixture.rules) for key, match in matches.items()} == {
        "base, players=2": "classic players=2",
        "base, players=4": "classic",
        "walls, players=2": "classic players=2 pairs=walls",
        "walls, players=4": "classic pairs=walls",
        "duel": "classic players=2",
    }


def test_further_lineups_keep_their_own_count_unless_it_is_cut(run):
    study = config("games = 300", QUICK_RULES + '[[matches]]\nagents = ["fast"]\ngames = 100')
    assert [row["games"] for row in run(study, "a", "--games", "1e3")["stats"]] == [1000, 100]
    assert [row["games"] for row in run(study, "b", "--games", "50")["stats"]] == [50, 50]


@pytest.mark.slow
@pytest.mark.parametrize(
    "sweep",
    [
        "[sweep]\nmixed.epsilon = [0, 0.5]",
        '[sweep]\n"mixed.epsilon" = [0, 0.5]',
        "[sweep.mixed]\nepsilon = [0, 0.5]",
        "[sweep.agents.mixed]\nepsilon = [0, 0.5]",
    ],
)
def test_an_agents_option_is_swept_as_a_rule_is(run, sweep):
    stats = run(config("games = 500", QUICK_RULES + sweep, ["mixed:epsilon=0.9", "random"]))["stats"]
    assert [row["variant"] for row in stats] == ["base, mixed.epsilon=0", "base, mixed.epsilon=0.5"]
    for row, agent in zip(stats, ["mixed", "mixed:epsilon=0.5"], strict=True):
        assert row["signature"] == ludosim.match([agent, "random"], RULES, 500, seed=1).stats["signature"]


def test_an_option_goes_to_the_labelled_agent_alone_and_keeps_its_others():
    agents = ["mine=heuristic:capture=3", "heuristic"]
    matches = planned(config(tables="[variants.sloppy]\nmine.epsilon = 0.25", agents=agents)).matches
    mine, other = list(matches.values())[1].fixture.lineup.entries
    assert (mine.label, mine.agent.options()) == ("mine", {"capture": 3, "epsilon": 0.25})
    assert other.agent.options() == {}


def test_a_plug_ins_path_starts_from_the_config_and_its_options_are_swept(run):
    bot = "class Bot:\n    def __init__(self, pick=0): self.pick = pick\n"
    write("far/bots/bot.py", bot + "    def choose(self, state, rng): return state.moves[self.pick]\n")
    sweep = QUICK_RULES + "[sweep]\nbot.pick = [0, -1]"
    result = run(config("games = 30", sweep, ["bots/bot.py", "random"], name="far/study.toml"))
    assert [match["agents"]["bot"] for match in result["matches"]] == ["bot.py:pick=0", "bot.py:pick=-1"]
    assert result["stats"][0]["signature"] != result["stats"][1]["signature"]


@pytest.mark.slow
def test_a_tournament_is_swept_saved_and_reproduced_like_a_match(run, command):
    top, sweep = 'kind = "tournament"\ngames = 600', QUICK_RULES + "[sweep]\nfast.epsilon = [0, 1]"
    study = config(top, sweep, ["mixed", "fast", "random"])
    assert run(study)["new_games"] == 1200
    assert run(study, "out", "--games", 900)["new_games"] == 600
    assert ludosim.load("out").ratings.groupby("variant").size().tolist() == [3, 3]
    assert command("reproduce", "out").code == 0


def test_a_sweep_names_what_it_skips(command):
    done = command("run", config(tables="[sweep]\nplayers = [2, 4]\nteams = [true]"), "--dry-run")
    assert "skipped base, players=2, teams=true: teams needs four players" in done.err
    assert "base, players=4, teams=true" in done.out


@pytest.mark.slow
def test_a_dry_run_writes_nothing_and_counts_what_is_left(run, command):
    study = config("games = 1000")
    assert "Estimated time: about" in command("run", study, "--dry-run").out
    assert not Path("runs").exists()
    run(study)
    before, estimate = contents("out"), run(study, "out", "--dry-run", "--games", "1e9")
    assert estimate["games_to_play"] == 10**9 - 1000
    assert estimate["estimated_seconds"] > 0
    assert contents("out") == before


def test_a_config_from_notepad_gives_the_same_run(run):
    run(config("games = 1000", QUICK_RULES + "play_on = false"), "clean")
    typed = 'Seed = "1"\n\nAGENTS = ["Mixed", "RANDOM"]\nGames = 1e3\n[Rules]\nPlayers = 2\npieces = 2\n'
    Path("typed.toml").write_bytes(f'{typed}play-on = "off"\n'.replace("\n", "\r\n").encode("utf-8-sig"))
    run("typed.toml", "typed")
    assert contents("typed", "*.csv") == contents("clean", "*.csv")


MANY = list(range(101))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gmes = 5", "unknown field 'gmes'; did you mean 'games'"),
        ("games = 0", "games: must be a whole number from 1"),
        ("games = 1e13", "games: must be a whole number from 1 to 1,000,000,000,000"),
        ("precision = 0", "precision: must be a number from"),
        ('kind = "league"', "kind: unknown value 'league'"),
        (
            'kind = "tournament"\nrotate = false',
            "rotate is not for the kind 'tournament', but only for match",
        ),
        ("format = 2", "upgrade ludosim"),
        ("games = ", "broken TOML"),
        ("[rules]\ngames = 5", "rules: games belongs at the top of the file"),
        ('[rules]\npreset = "clasic"', "did you mean 'classic'"),
        ("[rules]\nplayers = 2\nteams = true", "rules: teams needs four players"),
        ("[variants.x]\nplayers = 9", "variants.x: players: must be a whole number"),
        ("[variants.base]\nplayers = 2", "is that of [rules]"),
        ("[sweep]\nplayers = 2", "players: must be a list"),
        ("[sweep]\nplayers = []", "players: the list is empty"),
        ("[sweep]\nepsilon = [0]", "AGENT.epsilon"),
        ("[sweep]\nmixd.epsilon = [0]", "unknown agent 'mixd'; did you mean 'mixed'"),
        ("[sweep]\nmixed.epsilon = [2]", "epsilon: must be a number from 0 to 1"),
        ("[sweep]\nmixed.depth = [2]", "unknown field 'depth'"),
        ("[sweep]\nmixed.epsilon = [[1]]", "takes one number or word"),
        ("[sweep]\nplayers = [2]\nteams = [true]", "every combination is refused"),
        (f"[sweep]\nmixed.a = {MANY}\nmixed.b = {MANY}", "10,201 variants, and the limit is 10,000"),
        ('[[matches]]\nagents = ["gone.py"]', "matches: item 1: agents: gone.py: there is no such file"),
        ('[[matches]]\nagents = ["fast", "fast", "fast"]', "3 agents cannot fill 4 seats"),
        ("x = " + "[" * 9 + "]" * 9, "nested deeper than the limit"),
        ("x = " + "[" * 5000 + "]" * 5000, "nested deeper than the limit"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_config_is_refused_before_anything_is_written(command, text, message):
    done = command("run", config(text, tables=""))
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith("Error: study.toml: ")
    assert message in done.err
    assert not Path("runs").exists()


def test_a_missing_config_is_named_with_the_nearest_ready_one(command):
    assert "cannot read the file" in command("run", "some/where.toml").err
    assert "did you mean 'leaderboard'" in command("run", "leaderbord").err


def test_a_ready_experiment_runs_by_name_unless_a_file_has_that_name(command):
    assert find_config(Path("Leaderboard")) == ready_experiments()["leaderboard"]
    config(agents=["mine=fast"], name="leaderboard.toml")
    assert "mine" in command("run", "leaderboard", "--dry-run").out


@pytest.mark.slow
@pytest.mark.parametrize("name", ready_experiments())
def test_every_ready_experiment_is_seeded_and_skips_nothing(name):
    plan = planned(ready_experiments()[name])
    assert plan.config.seed is not None
    assert not plan.skipped


def test_the_starter_config_runs_and_so_do_its_comments(command, run):
    assert command("init").code == 0
    assert len(run("experiment.toml", "out", "--games", 10)["stats"]) == 4
    text = re.sub(r"^# (?=[\w.]+ = |\[)", "", Path("experiment.toml").read_text(), flags=re.MULTILINE)
    assert len(planned(write("all.toml", text)).matches) == 16


def test_init_overwrites_nothing(command):
    write("mine.toml", "precious")
    assert command("init", "mine").code == 2
    assert Path("mine.toml").read_text() == "precious"


def test_the_manifest_says_what_played(run):
    write("bot.py", FIRST_MOVE_BOT)
    run(config("games = 5", agents=["bot.py", "random"]))
    manifest = json.loads(Path("out/manifest.json").read_text())
    (match,), (file,) = manifest["matches"], manifest["files"]
    assert (manifest["format"], manifest["seed"], manifest["finished"]) == (2, 1, True)
    assert manifest["versions"]["ludosim"] == ludosim.__version__
    assert manifest["libraries"]["pandas"] == pd.__version__
    assert match["agents"] == {"bot": "bot.py", "random": "random@1"}
    assert ludosim.Rules(**match["rules"]) == RULES
    assert file["sha256"] == hashlib.sha256(Path("bot.py").read_bytes()).hexdigest()
    assert Path("out", file["copy"]).read_text() == FIRST_MOVE_BOT


def test_a_plug_in_that_prints_does_not_spoil_the_json(run):
    write("bot.py", "def choose(state, rng):\n    print('thinking')\n    return state.moves[0]\n")
    assert run(config("games = 2", agents=["bot.py", "random"]))["new_games"] == 2
