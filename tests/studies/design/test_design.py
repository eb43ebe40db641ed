"""The search finds what was planted, and its folder is like any other."""

import json
import shutil
from pathlib import Path

import pytest

import ludosim
from ludosim import Rules

pytestmark = pytest.mark.slow
SMALL = Rules(board="mini", players=2, pieces=2, start_out=2)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("ludosim.runs.report_page.write_report", lambda *_: None)


def planted(seed, **more):
    """Only seven turns each give the length, and captures are commonest where nothing is safe."""
    vary = {"turn_limit": "4..9", "safe_stars": [True, False], "safe_starts": [True, False]}
    sizes = {"screen_games": 200, "trials": 2, "games": 3000, "jobs": 1} | more
    return ludosim.design(
        SMALL, vary=vary, want={"turns": (13, 14.5)}, maximise="captures", seed=seed, **sizes
    )


def test_the_planted_best_is_found_and_its_figures_hold_on_other_dice():
    run = planted(1)
    best = run.designs.iloc[0]
    rules = SMALL.replace(turn_limit=7, safe_stars=False, safe_starts=False)
    assert (best["rules"], best["meets"], len(run.candidates)) == (str(rules), True, 24)
    other = ludosim.match(["expectimax:depth=1"], rules, games=30_000, seed=2, jobs=1).stats
    assert best["captures_low"] < other["mean_captures"] < best["captures_high"]
    assert best["throws_low"] < other["mean_rolls_high"]
    assert other["mean_rolls_low"] < best["throws_high"]
    assert {"minutes", "first_edge", "skill", "comebacks"} <= set(run.designs)
    assert "Choose this: start squares are not safe, stars are not safe, a limit of 7" in run._repr_html_()
    for table in ("designs", "styles"):
        headings = ludosim.table(run, name=table).splitlines()[0]
        assert ("Turns in a game" in headings, "Captures" in headings) == (True, True)
    assert "The trade-off" in (run.folder / "report.html").read_text("utf-8")
    assert ludosim.plots.trade_off(run).axes[0].get_xlabel() == "Turns in a game"
    seeds = [match["seed"] for match in run.manifest["matches"]]
    assert len(set(seeds)) == len(seeds)


@pytest.mark.usefixtures("no_report")
def test_it_resumes_to_the_same_bytes_and_reproduces(monkeypatch):
    whole = planted(1, out="whole")
    with monkeypatch.context() as patched:
        patched.setattr("ludosim.studies.design.stages.Planner.final", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            planted(1, out="stopped")
    shutil.rmtree(min(Path("stopped/chunks").iterdir()))
    resumed = planted(1, out="stopped")
    assert 0 < resumed._new_play.games < whole._new_play.games
    for name in ("designs.csv", "candidates.csv", "manifest.json"):
        assert Path("stopped", name).read_bytes() == Path("whole", name).read_bytes()
    assert ludosim.reproduce("stopped", jobs=1).identical
    with pytest.raises(ludosim.InputError, match="other settings"):
        planted(1, out="whole", trials=3)


@pytest.mark.usefixtures("no_report")
def test_a_space_too_large_to_list_is_searched():
    vary = {"turn_limit": "2..60", "capture_bonus": "0..20", "safe_stars": [True, False], "start_out": "0..2"}
    wishes = {"want": {"turns": (13, 14.5)}, "maximise": "captures"}
    run = ludosim.design(SMALL, vary=vary, **wishes, screen_games=100, trials=1, games=500, seed=1, jobs=1)
    assert len(run.candidates) < 300
    assert run.designs["meets"][0]
    assert {"turn_limit=7", "safe_stars=false", "start_out=2"} <= set(run.designs["rules"][0].split())


@pytest.mark.usefixtures("no_report")
def test_it_says_when_nothing_fits(command):
    done = command("design", "--vary=players=2,4", "--want=minutes=1..2", "--screen-games=30", "--games=40")
    assert "Nothing that was found fits. This comes nearest: two players." in done.out


@pytest.mark.usefixtures("no_report")
def test_with_nothing_to_vary_it_describes_one_mode(command):
    found = json.loads(command("design", "--set=players=2", "--games=200", "--seed=1", "--json").out)
    (mode,) = found["designs"]
    assert mode["minutes"] == pytest.approx(
        (2.5 * mode["throws"] + 2 * 2 * mode["choices"] + 0.5 * mode["squares"]) / 60
    )


def test_games_that_never_end_meet_nothing():
    with pytest.warns(UserWarning, match="max_rolls") as warned:
        run = ludosim.design(vary={"players": [2, 4]}, games=5, screen_games=30, max_rolls=9, seed=1, jobs=1)
    assert warned[0].filename == __file__
    assert not run.designs["meets"].any()
    assert "cannot be described" in run._repr_html_()


def test_a_named_agent_plays_the_modes():
    Path("people.toml").write_text("epsilon = 0.5\n[weights]\ncapture = -10")
    vary, rules = {"safe_starts": [True, False]}, SMALL.replace(turn_limit=7)
    run = ludosim.design(
        rules, vary=vary, maximise="captures", agent="people.toml", games=2000, seed=1, jobs=1
    )
    best = run.designs.iloc[0]
    own = ludosim.match("people.toml", best["rules"], games=50_000, seed=2).stats
    assert best["captures_low"] < own["mean_captures"] < best["captures_high"]
    assert "With “people” in every seat" in repr(run)
    assert "n/a" not in repr(run)
    with pytest.raises(ludosim.InputError, match="agent: hope is measured only among strong players"):
        ludosim.design(rules, minimise="hopeless_share", agent="people.toml", out="other")
