"""The command, and the files that it writes."""

import json
import random
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from modules import NEEDS_NODE, ask, run_node

import ludosim
from ludosim import InputError, Rules
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.embedding.folder import FILE_NAMES
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import as_rules
from rule_strategies import random_rarer_rules

pytestmark = NEEDS_NODE

ROOT = Path(__file__).parents[2]
CHECK_VECTORS = """
const { squares } = JSON.parse((await import("node:fs")).readFileSync("squares.json"));
console.log(JSON.stringify(squares.map(({ seat, area, square }) => progressOf(seat, area, square))));
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_command_writes_a_folder_with_the_licence_and_no_path_of_its_maker(command, tmp_path):
    Path("levels").mkdir()
    Path("levels/easy.toml").write_text("capture = 1\n")
    done = command("embed", "levels/easy.toml", "hard=expectimax", "--set", "players=2", "--json")
    summary = json.loads(done.out)
    assert (done.code, list(summary["agents"])) == (0, ["easy", "hard"])
    assert sorted(path.name for path in Path("bot").iterdir()) == sorted(FILE_NAMES)
    assert Path("bot/LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    assert 0 < summary["gzipped_size"] < summary["size"]
    for path in Path("bot").iterdir():
        assert not any(str(own).encode() in path.read_bytes() for own in (tmp_path, ROOT)), path


@pytest.mark.parametrize("entry", ["bot.py", "cmd:python bot.py", "rollout", "habits", "thumb", "perfect"])
def test_an_entry_that_cannot_be_embedded_is_refused_by_name_and_never_run(command, entry):
    Path("bot.py").write_text("open('ran', 'w')\n")
    done = command("embed", "heuristic", f"mine={entry}", "--set", "players=2", "--set", "pieces=1")
    assert (done.code, "mine cannot be embedded" in done.err) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["bot.py"]


def test_other_bad_entries_are_refused():
    class Hunter:
        def choose(self, state, rng):
            return state.moves[0]

    for agents, words in [
        (Hunter(), "Hunter cannot be embedded, since it is a plug-in"),
        (["a=fast", "a=mixed"], "two agents have the label a"),
        ("hard=rollout", "hard cannot be embedded, since it is rollout"),
        ([], "give from 1 to 200 agents, not 0"),
        ({"two": shipped_folder(3) / "classic-2.npz"}, "two: classic-2 was trained for 2 players"),
    ]:
        with pytest.raises(InputError, match=words):
            ludosim.embed(agents)


def test_only_a_module_is_ever_replaced(command):
    Path("index.html").write_text("the app's own")
    done = command("embed", "fast", "--out", ".", "--force")
    assert (done.code, "index.html is no part of a module" in done.err) == (2, True)
    assert Path("index.html").read_text() == "the app's own"
    assert "must be a path" in command("embed", "fast", "--out", "").err
    assert command("embed", "fast").code == 0
    assert "--force" in command("embed", "mixed").err
    assert command("embed", "mixed", "--force").code == 0
    assert 'Agent = "mixed";' in Path("bot/index.d.mts").read_text()


def test_a_level_for_other_rules_is_warned_of(command):
    level = ludosim.ladder(
        against="random", targets=[0.5], rules="classic players=2", games=100, seed=1
    ).paths[0.5]
    assert ludosim.embed(level, "classic players=2 play_on=false", out="same").warnings == ()
    assert "level-50 is a level for the rules 'classic players=2'" in command("embed", level).err


def test_labels_stay_text():
    labels = ["</script><b>", 'a "b" | `c` */', "__proto__", "leicht ü"]
    folder = ludosim.embed(dict.fromkeys(labels, "fast"), "classic players=2").path
    state = {"pieces": [[0, 0, 10, 30], [0] * 4], "turn": 0, "dice": [1]}
    chosen = ask(folder, (["choose", state, {"agent": label}] for label in labels))
    assert [move["source"] for move in chosen] == [30] * len(labels)
    union = re.search(r"Agent = (.*);", (folder / "index.d.mts").read_text("utf-8"))[1]
    assert list(map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', union))) == labels
    assert "<b>" not in MarkdownIt().enable("table").render((folder / "README.md").read_text("utf-8"))


@pytest.mark.usefixtures("no_learning")
@pytest.mark.parametrize("case", [*PRESETS, "parchis capture_to_unlock=true home_square=lane_end", *range(8)])
def test_the_readmes_code_runs_and_its_mapping_gives_the_vectors(case):
    rules = random_rarer_rules(random.Random(case)) if isinstance(case, int) else as_rules(case)
    folder = ludosim.embed("fast", rules).path
    code = "".join(re.findall(r"```js\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.S))
    mapped = json.loads(run_node("--input-type=module", "-e", code + CHECK_VECTORS, folder=folder))
    squares = json.loads((folder / "squares.json").read_text())["squares"]
    assert mapped == [row["progress"] for row in squares]
    record = ludosim.match(["fast"], rules, games=1, seed=1, max_rolls=500).replay(0)
    met = {(seat, at) for state in record.states() for seat, own in enumerate(state.pieces) for at in own}
    assert met <= {(row["seat"], row["progress"]) for row in squares}


def test_the_vectors_follow_the_printed_board():
    squares = json.loads((ludosim.embed("fast", Rules(players=2)).path / "squares.json").read_text())[
        "squares"
    ]
    found = {(row["seat"], row["progress"]): list(row.values())[1:-1] for row in squares}
    assert found[0, 0] == ["yard", None, None, None]
    assert found[0, 1] == found[1, 27] == ["loop", 0, 6, 1]
    assert found[1, 1] == ["loop", 26, 8, 13]
    assert (found[0, 52], found[0, 57]) == (["lane", 0, 7, 1], ["home", None, 7, 6])


def test_the_types_name_every_member_and_every_way_of_loading_works(two_levels):
    code = """
    import { readFileSync } from "node:fs";
    import { loadBot } from "./index.mjs";
    const bytes = readFileSync("bot.wasm");
    const older = Buffer.from(bytes.toString("latin1").replace('{"format": 2', '{"format": 1'), "latin1");
    for (const source of [undefined, "bot.wasm", bytes, older, bytes.subarray(0, 999), "LICENSE"]) {
      console.log(await loadBot(source).then((bot) => Object.keys(bot).join(), (error) => error.message));
    }"""
    *loaded, older, cut, other = run_node("--input-type=module", "-e", code, folder=two_levels).splitlines()
    interface = (two_levels / "index.d.mts").read_text().partition("interface Bot")[2]
    assert loaded == [",".join(re.findall(r"^  (?:readonly )?(\w+)", interface, re.M))] * 3
    assert "does not belong to these scripts" in older
    assert "bot.wasm cannot be loaded" in cut
    assert "bot.wasm cannot be loaded" in other
