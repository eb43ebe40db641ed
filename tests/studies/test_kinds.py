"""A new kind of study needs one registration, and then has all that runs offer."""

import json
import pickle
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import pytest

import ludosim
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match
from ludosim.plumbing.inputs import between
from ludosim.report.parts import Detail, Findings, Heading, Table
from ludosim.runs.common_tables import tidy_tables
from ludosim.runs.config.experiment import Config
from ludosim.runs.kind import Kind
from ludosim.runs.kinds import KINDS
from ludosim.runs.plan import Key

RELEASED = Path(__file__).parents[1] / "release" / "folders"


class LengthConfig(Config):
    long_from: Annotated[int, between(1, 1000)] = 100


def plan(config, variants, seed, agents):
    entries = agents.load(["random"])
    return {
        Key(label, "random"): Match(
            Fixture(rules, Lineup.of(entries, rules), seed, config.max_rolls), config.games
        )
        for label, (rules, _) in variants.items()
    }


def tables(results, config, jobs):
    common = tidy_tables(results)
    return {
        **common,
        "long": common["stats"].query(f"mean_rolls >= {config.long_from}")[["variant", "games"]],
    }


def parts(tables):
    yield Heading("Long games")
    yield Findings("", [f"Games are long in {variant}." for variant in tables["long"]["variant"]])
    yield Detail(
        Table(tables["long"], {"Variant": "variant"}, {"Games": "games"}, {}, "long", "Long variants")
    )


@pytest.fixture
def registered(monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, "length", Kind(config=LengthConfig, plan=plan, tables=tables))
    monkeypatch.setattr("ludosim.runs.load.output_of", lambda _: SimpleNamespace(parts=parts))
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_new_kind_runs_resumes_loads_reports_and_reproduces(registered, command):
    Path("length.toml").write_text('kind = "length"\nseed = 1\nlong-from = 300\nvariants.one = {pieces = 1}')
    first = command("run", "length.toml", "--games", 20, "--out", "out", "--jobs", 1)
    assert first.code == 0, first.err
    assert "Games are long in base." in first.out
    assert "long in one" not in first.out
    resumed = command("run", "length.toml", "--games", 20, "--out", "out", "--json")
    assert json.loads(resumed.out)["new_games"] == 0
    run = ludosim.load("out")
    assert run.long.to_dict("records") == [{"variant": "base", "games": 20}]
    assert run.manifest["config"]["long_from"] == 300
    assert "Games are long in base." in run._repr_html_()
    Path("out/report.html").unlink()
    assert command("report", "out").code == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Long games", "Long variants", "long_from = 300"))
    assert json.loads(command("reproduce", "out", "--json").out)["identical"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"long_from": 5}, "long_from is for the kind 'length', not 'match'"),
        ({"kind": "length", "pace": 3}, "pace is for the kind 'balance', not 'length'"),
        ({"kind": "length", "long_from": 0}, "long_from: must be a whole number from 1"),
        ({"kind": "length", "long_form": 5}, "did you mean 'long_from'"),
        ({"kind": "lenght"}, "kind: unknown value 'lenght'; did you mean 'length'"),
    ],
)
def test_a_new_kinds_keys_are_checked(registered, keys, cause):
    with pytest.raises(ludosim.InputError, match=cause):
        Config(**keys)


@pytest.mark.parametrize("kind", ["match", "tournament", "balance", "guide"])
def test_a_released_manifests_config_comes_back_with_all_its_keys(kind):
    stored = json.loads((RELEASED / kind / "manifest.json").read_text(encoding="utf-8"))["config"]
    config = Config(**stored)
    dumped = config.model_dump()
    matches = [each | {"start": None} for each in stored["matches"]]
    assert dumped == dict.fromkeys(dumped) | stored | {"matches": matches}  # newer keys are unset
    assert pickle.loads(pickle.dumps(config)) == config


def test_replace_may_change_the_kind_but_not_add_another_kinds_key():
    config = Config(Kind="Tournament", rotate="yes", games=5)
    assert config.replace(kind="balance", pace=2).clock() == (2, 0, 0)
    with pytest.raises(ludosim.InputError, match="pace is for the kind 'balance'"):
        config.replace(pace=2)


@pytest.mark.slow
def test_the_kinds_load_without_matplotlib(new_python):
    code = "import sys, ludosim.runs.kinds, ludosim.runs.report_page; print('matplotlib' in sys.modules)"
    assert new_python(code) == "False"
