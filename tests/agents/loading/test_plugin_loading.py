"""Naming a bot: paths, options, entry points, and what travels to a worker."""

import hashlib
import json
import pickle
import sys
from pathlib import Path

import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.agents.builtin.heuristic import Heuristic
from ludosim.agents.loading.entries import load_entries

FIRST = "class First:\n    def choose(self, state, rng):\n        return state.moves[0]\n"
LAST = "class Last:\n    def choose(self, state, rng):\n        return state.moves[-1]\n"
OPTIONS = """
from dataclasses import dataclass

@dataclass
class Bot:
    anything: object = None
    depth: int = 1
    name: str = ""
    rate: float = 0.5
    shy: bool = False

    def choose(self, state, rng):
        return state.moves[0]
"""


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


def signature(entry, games=4, **options):
    return ludosim.match([entry, "random"], games=games, seed=1, **options).stats["signature"]


def bot_of(entry):
    return load_entries(entry)[0].agent.agent.bot


@pytest.mark.parametrize(
    ("file", "entry", "label"),
    [
        ("bot.py", "bot.py", "bot"),
        ("my bots/a bot.PY", " my bots/a bot.PY ", "a bot"),
        ("bot.py", Path("bot.py"), "bot"),
        ("bot.py", "mine = ./bot.py", "mine"),
        ("bot.py", {"mine": Path("bot.py")}, "mine"),
        ("lr=0.1/bot.py", "lr=0.1/bot.py", "bot"),
        ("lr=0.1/bot.py", "mine=lr=0.1/bot.py", "mine"),
        ("C:/bots/bot.py", "C:/bots/bot.py:First", "bot:First"),
        ("random.py", "random.py", "random"),
    ],
)
def test_a_path_loads_as_people_write_it(write, file, entry, label):
    write(file, "\ufeff" + FIRST.replace("\n", "\r\n"))
    ((found, agent),) = load_entries(entry)
    assert (found, type(agent.agent.bot).__name__) == (label, "First")


def test_a_relative_path_starts_from_the_base(write, tmp_path):
    path = write("study/bots/bot.py", FIRST)
    assert load_entries("bots/bot.py", tmp_path / "study")[0].agent.spelling() == str(path)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("anything=3", 3),
        ("anything=0.25", 0.25),
        ("anything=True", True),
        ("anything=C:/Nets/A.pt", "C:/Nets/A.pt"),
        ("depth=1e3", 1000),
        ("name=007", "007"),
        ("rate=1", 1.0),
        ("Shy = no", False),
    ],
)
def test_options_arrive_as_their_natural_type(write, option, value):
    write("bot.py", OPTIONS)
    found = getattr(bot_of(f"bot.py:{option}"), option.partition("=")[0].strip().lower())
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize("pick", [":Bot,depth=3", ":Bot:depth=3", "::bot, depth=3"])
def test_one_of_several_classes_is_picked_by_name(write, pick):
    write("bots.py", FIRST + OPTIONS)
    assert bot_of(f"bots.py{pick}").depth == 3


def test_a_ready_object_wins_over_its_class_unless_there_are_options(write):
    write("bot.py", OPTIONS + "bot = Bot(depth=7)")
    assert (bot_of("bot.py").depth, bot_of("bot.py:depth=2").depth) == (7, 2)


def test_a_bare_function_takes_options_and_has_its_reset(write):
    write("last.py", LAST)
    reset = "def reset():\n    with open('log', 'a') as log: log.write('new')\n"
    write("bot.py", f"{reset}def choose(state, rng, at=0): return state.moves[at]")
    assert signature("bot.py:at=-1") == signature("last.py") != signature("bot.py")
    assert Path("log").read_text().count("new") == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "entry", "words"),
    [
        ("bot.py", FIRST, "bots/bot.py:depth=2", "bots/bot.py: there is no such file"),
        ("bot.py", FIRST, r"C:\bots\bot.py:depth=2", r"C:\bots\bot.py: there is no such file"),
        ("bot.py", FIRST + LAST, "bot.py", "several bots (First, Last)"),
        ("bot.py", FIRST, "bot.py:Frist", "did you mean 'First'"),
        ("bot.py", OPTIONS, "bot.py:dept=2", "did you mean 'depth'"),
        ("bot.py", OPTIONS, "bot.py:depth=deep", "depth: must be a whole number"),
        ("bot.py", FIRST + "    def __init__(self, net): pass", "bot.py", "net has no default"),
        ("bot.py", "x = 1", "bot.py", "holds no bot"),
        ("bot.py", "\ndef choose(:", "bot.py", "line 2"),
        ("bot.py", "import sys\nsys.exit(0)", "bot.py", "sys.exit(0)"),
        ("bot.py", "def score(features): return 1", "bot.py", "score(features, position)"),
        ("bot.py", "def score(features, position): return features.nope", "bot.py", "cannot compile"),
        ("bot.js", "", "bot.js", "cmd:node bot.js"),
        ("bot.js", "", "cmd:no-such-program bot.js", "no program 'no-such-program'"),
        ("bot.js", "", "cmd:node 'bot.js", "check its quotes"),
        ("w.toml", "captur = 1", "w.toml", "did you mean 'capture'"),
        ("w.toml", "", "w.toml", "has no weights"),
        ("w.toml", "capture = 1", "w.toml:epsilon=2", "epsilon: must be a number"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(write, file, text, entry, words):
    write(file, text)
    with pytest.raises(InputError) as refusal:
        load_entries(entry)
    assert words in str(refusal.value)


def test_two_bots_each_import_their_own_sibling(write):
    for folder, value in (("a", 1), ("b", 2)):
        write(f"{folder}/bot_parts.py", f"VALUE = {value}")
        write(f"{folder}/bot.py", f"import bot_parts\n{FIRST}    value = bot_parts.VALUE")
    first, second = (entry.agent for entry in load_entries(["a/bot.py", "b/bot.py"]))
    assert (first.agent.bot.value, second.agent.bot.value) == (1, 2)
    assert first.file_hashes(Rules())["bot_parts.py"] == hashlib.sha256(b"VALUE = 1").hexdigest()


def late_importer(name):
    return f"def choose(state, rng):\n    import {name}\n    return state.moves[{name}.PICK]\n"


@pytest.mark.slow
def test_a_module_imported_in_a_function_is_hashed_and_read_anew(write):
    write("bot.py", late_importer("late_pick"))
    write("late_pick.py", "from late_value import PICK")
    for pick, twin in (("0", FIRST), ("-1", LAST)):
        write("late_value.py", f"PICK = {pick}")
        write("twin.py", twin)
        late, plain = (ludosim.match([bot, "random"], games=5, seed=1) for bot in ("bot.py", "twin.py"))
        assert late.replay(4).steps == plain.replay(4).steps
    hashes = load_entries("bot.py")[0].agent.file_hashes(Rules())
    assert set(hashes) == {"bot.py", "late_pick.py", "late_value.py"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_late_import_that_could_get_another_bots_module_is_refused(write, order):
    write("late/bot.py", late_importer("shared_name"))
    write("early/bot.py", f"import shared_name\n{FIRST}")
    for folder in ("late", "early"):
        write(f"{folder}/shared_name.py", "PICK = 0")
    with pytest.raises(InputError, match=r"imports shared_name inside a function.* move that import"):
        ludosim.match(["late/bot.py", "early/bot.py"][::order], Rules(players=2), games=1, seed=1)


@pytest.mark.parametrize("annotation", ["{} | None", "Optional[{}]", "'{} | None'", "Union[None, {}]"])
def test_an_option_that_may_be_none_keeps_its_type(write, annotation):
    kinds = {"n": "int", "tag": "str", "on": "bool", "rate": "float"}
    fields = "".join(f"    {name}: {annotation.format(kind)} = None\n" for name, kind in kinds.items())
    write("bot.py", f"from dataclasses import dataclass\nfrom typing import *\n@dataclass\n{FIRST}{fields}")
    bot = load_entries("bot.py:n=1e3,tag=007,on=off,rate=None")[0].agent.agent.bot
    assert repr(bot) == "First(n=1000, tag='007', on=False, rate=None)"


UNRESOLVED = """
from __future__ import annotations
from typing import TYPE_CHECKING, Literal, NamedTuple
if TYPE_CHECKING:
    import torch
    from typing import Optional
Mode = Literal["none", "all"]

class Bot(NamedTuple):
    device: torch.device | None = "cpu"
    scale: torch.Tensor = 0
    tag: Optional[str] = None
    mode: Mode = "all"
    n: int = None

    def choose(self, state, rng):
        return state.moves[0]
"""


def test_an_annotation_that_cannot_be_resolved_spoils_no_option(write):
    write("bot.py", UNRESOLVED)
    bot = bot_of("bot.py:device=none,scale=0.5,tag=007,mode=none,n=1e3")
    assert repr(bot) == "Bot(device=None, scale=0.5, tag='007', mode='none', n=1000)"


def test_a_scorer_with_an_option_is_refused(write):
    write("bot.py", "def score(features, position, caution=0.5):\n    return caution\n")
    with pytest.raises(InputError, match="with no options"):
        load_entries("bot.py")


@pytest.mark.parametrize(("first", "own"), [(".venv/bin/python", "bot.py"), ("./engine", "engine")])
def test_a_commands_own_file_is_not_its_interpreter(write, first, own):
    write(first, "#!/bin/sh\n").chmod(0o700)
    write("bot.py", "")
    assert list(load_entries(f"cmd:{first} bot.py")[0].agent.file_hashes(Rules())) == [own]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cautious.toml", "hunter.py", "scorer.py", "program.py"])
def test_an_agent_travels_by_content(write, name):
    path = write(name, (Path(__file__).parents[3] / "agents" / name).read_text())
    path.chmod(0o700)
    agent = load_entries(name)[0].agent
    assert agent.file_hashes(Rules()) == {name: hashlib.sha256(path.read_bytes()).hexdigest()}
    expected, pickled = signature(agent), pickle.dumps(agent)
    path.unlink()
    assert signature(pickle.loads(pickled)) == expected


def test_a_weights_file_plays_as_the_heuristic_does(write):
    weights = Heuristic().policy(Rules()).weights
    bare = "".join(f"{name} = {weight}\n" for name, weight in weights.items())
    write("bare.toml", bare)
    write("shaky.toml", f"epsilon = 0.5\n[weights]\n{bare}")
    assert signature("bare.toml", 50) == signature("shaky.toml:epsilon=0", 50) == signature("heuristic", 50)
    assert signature("shaky.toml", 50) == signature("heuristic:epsilon=0.5", 50)


def test_an_installed_package_registers_agents(write, monkeypatch, command):
    write("site/shop_bots.py", OPTIONS)
    write("site/shop-1.2.dist-info/METADATA", "Name: shop\nVersion: 1.2\n")
    points = "[ludosim.agents]\nshopper = shop_bots:Bot\nbroken = shop_bots:Nope\n"
    write("site/shop-1.2.dist-info/entry_points.txt", points)
    monkeypatch.syspath_prepend("site")
    ((label, agent),) = load_entries("Shopper:depth=4")
    assert (label, agent.agent.bot.depth) == ("shopper:depth=4", 4)
    assert agent.identity(Rules()) == "shopper:depth=4 (shop 1.2)"
    listed = {each["name"]: each for each in json.loads(command("agents", "--json").out)["agents"]}
    assert {"name": "depth", "default": 1, "description": ""} in listed["shopper"]["options"]
    assert "Cannot be loaded" in listed["broken"]["description"]
    assert all(word in command("agents").out for word in ("heuristic", "epsilon=0", "capture", "rate=0.5"))


def test_built_ins_load_without_scanning_packages(monkeypatch):
    monkeypatch.setattr("ludosim.agents.loading.entries.installed_agents", lambda: pytest.fail("scanned"))
    assert load_entries("Random")[0].label == "random"


@pytest.mark.slow
def test_a_file_bot_plays_alike_in_other_processes(write, tmp_path):
    write("bot_parts.py", "LAST = -1")
    write("bot.py", f"import os, bot_parts\nopen(f'{tmp_path}/pid{{os.getpid()}}', 'w').close()\n{LAST}")
    assert signature("bot.py", 130, jobs=2) == signature("bot.py", 130, jobs=1)
    assert len(list(tmp_path.glob("pid*"))) > 1
