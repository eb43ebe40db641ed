"""Bots written for ludopy at ludosim's table, and ludosim's agents at ludopy's."""

import random
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import AgentError, InputError, Move, Rules

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]

# The shapes that such bots have. All but the last two move the movable piece that is furthest on.
BOTS = """
import copy
import numpy as np

def by_names(move_pieces, player_pieces):
    return max(move_pieces, key=lambda piece: player_pieces[piece])

def by_other_names(a, b, sign=-1):
    return max(b, key=lambda piece: sign * a[piece])

class ByObservation:
    def select(self, obs):
        return by_names(obs[1], obs[2])

    @staticmethod
    def static(movePieces, playerPieces):
        return by_names(movePieces, playerPieces)

ready = ByObservation()

class KeepsTheGame:
    def __init__(self, game, player_number):
        self.game, self.number = game, player_number

    def decide(self):
        return by_names(self.game.current_move_pieces, self.game.get_pieces(self.number)[0])

class KeepsThePlayers:
    def __init__(self, players, myIndex):
        self.me = players[myIndex]

    def update(self, dice):
        return by_names(self.me.get_pieces_that_can_move(dice), self.me.get_pieces())

def spoils_the_game(g, move_pieces, player_pieces):
    piece = by_names(move_pieces, player_pieces)
    g.answer_observation(piece)
    g.players[1].set_pieces([57] * 4)
    player_pieces[:] = 0
    return piece

def plays_on(game, move_pieces):
    def worth(piece):
        copied = copy.deepcopy(game)
        copied.answer_observation(piece)
        for _ in range(3):
            (_, movable, *_), _ = copied.get_observation()
            copied.answer_observation(np.random.choice(movable) if len(movable) else -1)
        return copied.get_pieces(0)[0].sum()
    return max(move_pieces, key=worth)

def forgets(move_pieces):
    pass
"""

# It writes down what it is shown, and picks its piece by number, so that its pieces overtake each other.
DIARIST = """
import numpy as np

def act(observation, player_i, game, diary):
    shown = [np.array(each).tolist() for each in (*observation, player_i, game.ghost_players)]
    with open(diary, "a") as file:
        print(shown, file=file)
    return observation[1][observation[2].sum() % len(observation[1])]
"""

READER = """
from pathlib import Path

def read(name):
    return int((Path(__file__).parent / name).read_text())
"""


class Leader:
    def choose(self, state, rng):
        return state.moves[-1]


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(options, source=BOTS, folder="bot"):
        (path := tmp_path / folder / "bot.py").parent.mkdir(exist_ok=True)
        path.write_text(source)
        return f"ludopy:file={path},{options}"

    return write


def signature(bot, rules="ludopy", games=2, **options):
    return ludosim.match([bot, "random"], rules, games, seed=1, **options).stats["signature"]


@pytest.mark.parametrize(
    "options",
    [
        "call=by_names",
        "call=by_other_names,args=player_pieces+move_pieces,sign=1",
        "call=ByObservation.select",
        "call=ByObservation.static",
        "call=ready.select",
        "call=KeepsTheGame.decide",
        "call=KeepsThePlayers.update,myIndex=2,player=2",
        "call=spoils_the_game",
    ],
)
def test_each_shape_of_bot_plays_as_its_twin(entry, options):
    assert signature(entry(options)) == signature(Leader())


@pytest.mark.parametrize(("players", "ghosts"), [(4, []), (2, [1, 3])])
def test_a_bot_is_shown_what_ludopy_would_show_it(entry, tmp_path, players, ghosts):
    """ludopy moves the same pieces beside the record, and so numbers them. Only its quirks are undone."""
    import ludopy

    diary = tmp_path / "diary"
    result = ludosim.match(
        ["random", entry(f"call=act,diary={diary}", DIARIST), *["random"] * (players - 2)],
        Rules.preset("ludopy", players=players),
        games=1,
        seed=3,
        rotate=False,
    )
    shown = diary.read_text().splitlines()
    record, wanted = result.replay(0), []
    game, stride = ludopy.Game(ghosts), 4 // players
    for state, step in zip(record.states(), record.steps, strict=False):
        if not isinstance(step, Move):
            continue
        game.current_player = player = (state.turn - 1) * stride % 4
        game._dice_generator = lambda face=step.dice[0]: setattr(game, "current_dice", face)
        observation, _ = game.get_observation()
        piece = observation[2].tolist().index(step.source)
        if state.turn == 1:
            wanted.append(str([np.array(each).tolist() for each in (*observation, 0, ghosts)]))
            piece = observation[1][observation[2].sum() % len(observation[1])]
        game.answer_observation(piece)
        game.players[player].pieces[piece] = step.end
    assert len(shown) > 30
    assert shown == wanted[: len(shown)]


def test_a_bot_that_plays_on_in_copies_is_repeatable_and_leaves_the_generators_alone(entry):
    luck = random.getstate(), np.random.get_state()[1].tolist()
    result = ludosim.match([entry("call=plays_on"), "random"], Rules.preset("danish", players=2), 2, seed=1)
    assert result.replay(1).places
    assert (random.getstate(), np.random.get_state()[1].tolist()) == luck


def test_two_bots_keep_their_own_modules(entry, tmp_path):
    entries = []
    for name, function in (("leader", "max"), ("rearguard", "min")):
        entries.append(entry("call=act", "from policy import act", name))
        body = f"return {function}(move_pieces, key=player_pieces.item)"
        (tmp_path / name / "policy.py").write_text(f"def act(move_pieces, player_pieces): {body}")

    class Rearguard:
        def choose(self, state, rng):
            return state.moves[0]

    ours, twins = (ludosim.match(each, "ludopy", 1, seed=1) for each in (entries, [Leader(), Rearguard()]))
    assert ours.stats["signature"] == twins.stats["signature"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("call=act", "there is no 'act'; choose from ByObservation, "),
        ("call=ByObservation.act", "there is no 'act'; choose from select, static"),
        ("call=ByObservation", "name a function or a method"),
        ("call=by_other_names", "cannot tell what to pass to by_other_names as 'a'"),
        ("call=KeepsThePlayers.update", "add the option myIndex=VALUE"),
        ("call=by_names,args=dice+pawns", "unknown value 'pawns'"),
        ("call=by_names,args=dice+dice+dice", "args names 3 values, but by_names takes 2"),
        ("call=by_names,depth=2", "unknown option 'depth'"),
        ("call=by_names,player=4", "player must be"),
        (
            "player=1",
            "add the option call=NAME, with one of by_names, by_other_names, ByObservation.select, ",
        ),
    ],
)
def test_a_wrong_entry_is_refused_before_any_game(entry, options, words):
    with pytest.raises(InputError, match=words):
        ludosim.agent(entry(options))


@pytest.mark.parametrize(
    ("options", "changes", "words"),
    [
        ("call=forgets", {}, r"chose None; return one of move_pieces, \[0, 1, 2, 3\]"),
        ("call=by_names,player=1", {"players": 2}, "cannot leave out its player 0"),
    ],
)
def test_what_ludopy_cannot_play_stops_the_match(entry, options, changes, words):
    with pytest.raises(AgentError, match=words):
        signature(entry(options), Rules.preset("ludopy", **changes))


def test_the_entry_and_the_preset_do_not_stand_in_for_each_other(entry):
    with pytest.raises(InputError, match=r"ludopy:file=bot\.py\. For the preset of that name, write --rules"):
        signature("ludopy")
    with pytest.raises(InputError, match=r"always has pieces=4 and repel=true; use the preset ludopy"):
        signature(entry("call=by_names"), Rules.preset("ludopy", pieces=3, repel=False))


def test_a_run_folder_keeps_the_bot_its_modules_and_its_table(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    files = {
        "bot.py": "from tactics.pick import act",
        "tactics/pick.py": "def act(obs, table):\n    import reader\n    return obs[1][reader.read(table)]",
        "reader.py": READER,
        "table.txt": "-1",
    }
    for name, text in files.items():
        (study / "bots" / name).parent.mkdir(parents=True, exist_ok=True)
        (study / "bots" / name).write_text(text)
    (config := study / "config.toml").write_text(
        'seed = 1\ngames = 2\nagents = ["ludopy:table=table.txt", "random"]\n'
        '[rules]\npreset = "ludopy"\n[sweep]\nludopy.file = ["bots/bot.py"]'
    )
    assert {file["name"] for file in ludosim.run(config, out=out, jobs=1).manifest["files"]} == set(files)
    (study / "bots/reader.py").write_text("read = lambda name: 0")
    with pytest.raises(InputError, match=r"another version of reader\.py"):
        ludosim.run(config, out=out, jobs=1)
    shutil.rmtree(study)
    assert ludosim.reproduce(out, jobs=1).identical


def test_the_heuristic_beats_random_pieces_inside_ludopy(capsys):
    runpy.run_path(str(ROOT / "agents/inside_ludopy.py"))["main"]("heuristic", 24)
    assert float(re.search(r"\(([\d.]+)% to", capsys.readouterr().out)[1]) > 25


def test_the_page_runs(command, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tasks/play-ludopy-bots.md").read_text("utf-8")
    for block, name in re.findall(r"^```python\n(# (\w+\.py)\n.*?)^```", page, re.MULTILINE | re.DOTALL):
        Path(name).write_text(block)
    lines = re.findall(r"^ludosim (.*)", page, re.MULTILINE)
    assert len(lines) >= 2
    for line in lines:
        done = command(*shlex.split(line), "--games", 1)
        assert done.code == 0, done.err
