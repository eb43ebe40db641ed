"""Files that a bot's options name, and patterns that name many."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest
from run_folders import contents

import ludosim
from ludosim import InputError
from ludosim.runs.store.manifest import Manifest, read_manifest, write_manifest
from ludosim.runs.sweep.columns import without_in_labels

pytestmark = pytest.mark.slow

BOT = """
from pathlib import Path

class Bot:
    def __init__(self, model="", other="", style=""):
        self.choice = sum(int(Path(each).read_text()) for each in (model, other) if each)

    def choose(self, state, rng):
        return state.moves[self.choice % len(state.moves)]
"""
PROGRAM = """
import json, sys
choice = int(open(sys.argv[1].split("=", 1)[-1]).read())
for message in map(json.loads, sys.stdin):
    if message["type"] in ("hello", "decide"):
        print(json.dumps({"protocol": 1, "id": message.get("id"), "move": choice % 2}), flush=True)
"""
MODELS = {"step-2.txt": "0", "step-10.txt": "1", "step-100.txt": "2"}


@pytest.fixture(autouse=True)
def study(scratch_folder):
    for name, text in {"bot.py": BOT, "program.py": PROGRAM, "fast": "", "old/step-2.txt": "1"}.items():
        write(name, text)
    for name, text in MODELS.items():
        write(f"models/{name}", text)


def write(name, text):
    path = Path("study", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def run(agent, sweep=""):
    text = f"seed = 1\ngames = 8\nagents = {json.dumps([agent, 'random'])}\n[rules]\nplayers = 2\n"
    return ludosim.run(write("config.toml", f"{text}[sweep]\n{sweep}"), out="out")


def kept(result):
    return [file["name"] for file in result.manifest["files"] if not file["name"].endswith(".py")]


def reproduces_from_its_copies():
    shutil.rmtree("study")
    return ludosim.reproduce("out", kept_files=True).identical


def test_each_checkpoint_of_a_pattern_has_its_own_hash_and_copy():
    write("bot.py", BOT.replace('model="", other="", style=""', 'model, style, other=""'))
    result = run("net=bot.py", 'net.model = "models/step-*.txt"\nnet.style = ["bold"]')
    assert result.stats["net.model"].tolist() == [f"models/{name}" for name in MODELS]
    for match, (name, text) in zip(result.manifest["matches"], MODELS.items(), strict=True):
        assert match["files"]["net"][name] == hashlib.sha256(text.encode()).hexdigest()
    assert result.stats["signature"].nunique() == 3
    assert reproduces_from_its_copies()


@pytest.mark.parametrize(
    ("agent", "names"),
    [
        ("bot.py:model=models/step-2.txt,other=old/step-2.txt,style=fast", ["step-2.txt", "2/step-2.txt"]),
        (f"cmd:{sys.executable} program.py models/step-10.txt", ["step-10.txt"]),
        (f"cmd:{sys.executable} program.py --model=models/step-10.txt", ["step-10.txt"]),
    ],
    ids=["two of one name", "a word", "a flag"],
)
def test_the_files_of_any_plug_in_are_kept(agent, names):
    assert kept(run(agent)) == names
    assert reproduces_from_its_copies()


def test_weights_files_are_swept_as_agents_and_as_a_playout_policy():
    write("w-1.toml", "capture = 1")
    write("w-2,b.toml", "progress = -1")
    result = run("mine=w-1.toml", 'mine.file = ["w-*.toml"]')
    assert (kept(result), result.stats["signature"].nunique()) == (["w-1.toml", "w-2,b.toml"], 2)
    shutil.rmtree("out")
    result = run("rollout:playouts=2,playout_policy=w-1.toml", 'rollout.playout_policy = "w-*.toml"')
    assert (kept(result), result.stats["signature"].nunique()) == (["w-1.toml", "w-2,b.toml"], 2)
    assert reproduces_from_its_copies()


def test_a_swept_file_may_have_commas_in_its_name_and_replace_a_default_that_is_no_file():
    write("bot.py", BOT.replace('model=""', 'model="absent.txt"'))
    names = ["ck/lr=1, width=8.txt", "ck/lr=2,width=8.txt"]
    for choice, name in enumerate(names):
        write(name, str(choice))
    stats = run("net=bot.py", 'net.model = "ck/*.txt"').stats
    assert (stats["net.model"].tolist(), stats["signature"].nunique()) == (names, 2)
    assert set(without_in_labels(stats, ["net.model"])["variant"]) == {"base"}
    assert reproduces_from_its_copies()


def test_an_option_with_no_default_is_refused_in_the_variant_that_lacks_it():
    write("bot.py", BOT.replace('model=""', "model"))
    with pytest.raises(InputError, match=r"variant 'base': .* the option model has no default"):
        run("net=bot.py", '[variants.trained]\nnet.model = "models/step-2.txt"')


def test_a_changed_checkpoint_is_another_experiment():
    run("bot.py:model=models/step-2.txt")
    write("models/step-2.txt", "1")
    with pytest.raises(InputError, match=r"another version of step-2\.txt"):
        run("bot.py:model=models/step-2.txt")
    assert "step-2.txt has changed since the run" in ludosim.reproduce("out").causes[0]


def test_a_folder_that_did_not_hash_its_checkpoint_resumes():
    run("net=bot.py:model=study/models/step-2.txt")
    manifest = read_manifest(Path("out")).as_dict()
    del manifest["matches"][0]["option_files"], manifest["matches"][0]["files"]["net"]["step-2.txt"]
    write_manifest(Path("out"), Manifest(**manifest | {"files": manifest["files"][:1]}))
    resumed = run("net=bot.py:model=study/models/step-2.txt")
    assert (resumed._new_play.games, kept(resumed)) == (0, ["step-2.txt"])


@pytest.mark.parametrize("other_place", ["old", "study/bots/old"])
def test_a_file_that_is_in_two_places_is_refused_unless_they_are_alike(other_place):
    write("bots/bot.py", BOT)
    other = Path(other_place, "step-2.txt")
    other.parent.mkdir()
    other.write_text("7")
    with pytest.raises(
        InputError, match=r"step-2\.txt could be .* or .*, which differ; write the whole path"
    ):
        run("bots/bot.py:model=old/step-2.txt")
    other.write_text("1")
    assert kept(run("bots/bot.py:model=old/step-2.txt")) == ["step-2.txt"]


def test_a_pattern_with_no_file_is_refused_but_a_word_with_a_star_is_kept():
    with pytest.raises(InputError, match=r"no file matches 'models/\*\.pt'"):
        run("net=bot.py", 'net.model = "models/*.pt"')
    words = ["a*b/2", "007", "7"]
    assert run("net=bot.py", f"net.style = {json.dumps(words)}").stats["net.style"].tolist() == words


def test_a_bot_that_puts_its_own_folder_before_the_path_plays_and_reproduces():
    write("bot.py", BOT.replace("Path(each)", "(Path(__file__).parent / each)"))
    assert kept(run("bot.py:model=models/step-10.txt")) == ["step-10.txt"]
    assert ludosim.reproduce("out").identical
    assert reproduces_from_its_copies()


@pytest.mark.parametrize("line", ["self.choice = ", "return "], ids=["as it loads", "as it plays"])
def test_a_file_that_the_bot_writes_blocks_no_resuming_and_no_copy_changes(line):
    logging = f"with open(self.log, 'a') as file: file.write('x')\n        {line}"
    write(
        "bot.py",
        BOT.replace("self.choice = ", "self.log = style\n        self.choice = ").replace(line, logging),
    )
    write("moves.log", "")
    run("bot.py:style=moves.log")
    assert run("bot.py:style=moves.log")._new_play.games == 0
    before = contents("out")
    assert ludosim.reproduce("out", kept_files=True).identical
    assert contents("out") == before


@pytest.mark.parametrize(
    "agent",
    [
        "bot.py:model=models/step-10.txt",
        "rollout:playouts=2,playout_policy=W.toml",
        "run.py:--m=models/step-10.txt",
    ],
)
def test_a_folders_name_may_have_commas_and_capitals(agent, monkeypatch):
    write("W.toml", "capture = 1")
    write("run.py", f"#!{sys.executable}{PROGRAM}").chmod(0o700)
    shutil.move("study", Path("Mine, é = 1/study"))
    monkeypatch.chdir("Mine, é = 1")
    assert len(kept(run(agent))) == 1
    assert reproduces_from_its_copies()
