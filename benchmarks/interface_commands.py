"""The commands that interfaces.py times, each on a small and on a large input."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

import interface_inputs as inputs
from interface_calls import GALLERY, levels, saved
from interface_inputs import FOR_TWO, file_of

SEED = 1


class Command(NamedTuple):
    unit: str  # what the sizes count
    sizes: tuple[int, ...]  # only one, if the command takes no input that can grow
    line: Callable[[int], str]
    typed: Callable[[int], str] = lambda size: ""  # its standard input


def of_games(line, sizes, flag="--games"):
    return Command("games", sizes, lambda games: f"{line} {flag} {games} --seed {SEED}")


def alone(line):
    return Command("", (1,), lambda _: line)


def on_a_file(name, unit, sizes, make):
    return Command(unit, sizes, lambda size: f"{name} {shlex.quote(str(make(size)))}")


def record_file(players):
    return saved(inputs.fair_record(SEED, FOR_TWO.replace(players=players)))


def throws_file(throws):
    return file_of(" ".join(map(str, inputs.throws(throws, SEED))), "throws.txt")


def log_file(games):
    return inputs.log_file(games, SEED)


def run_folder(variants):
    return inputs.finished_run(variants, SEED).folder


def design(variants):
    return f"design --rules points --vary turn_limit=5..{4 + variants} --want minutes=1..20 --trials 2"


_HUNTER = shlex.quote(str(GALLERY / "hunter.py"))

COMMANDS = {
    "--help": alone("--help"),
    "agents": alone("agents"),
    "rules": alone("rules parchis"),
    "init": alone("init"),
    "play, until it listens": alone("play --port 0 --no-browser"),
    "analyse": Command(
        "rollouts",
        (10, 2000),
        lambda size: (
            f"analyse 0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 --throw 3 --seed {SEED} --rollouts {size}"
        ),
    ),
    "bot": Command(
        "decisions", (1, 5000), lambda _: "bot heuristic", lambda size: inputs.protocol_messages(size, SEED)
    ),
    "check": of_games(f"check {_HUNTER}", (1, 8)),
    "replay": on_a_file("replay --boards", "players", (2, 4), record_file),
    "review": on_a_file("review --html game.html", "players", (2, 4), record_file),
    "verify": on_a_file("verify", "players", (2, 4), record_file),
    "dice": on_a_file("dice", "throws", (100, 100_000), throws_file),
    "review of a log": on_a_file("review", "games", (2, 2000), log_file),
    "imitate": on_a_file("imitate", "games", (5, 2000), log_file),
    "dice --rules": on_a_file("dice --rules classic", "games", (2, 2000), log_file),
    "match": of_games("match heuristic random", (100, 500_000)),
    "compare": of_games(
        "compare heuristic heuristic:epsilon=0.001 --margin 0.001", (1000, 200_000), "--max-games"
    ),
    "tournament": of_games("tournament heuristic fast random", (100, 100_000)),
    "handicap": of_games("handicap heuristic fast --set players=2", (100, 20_000)),
    "skill": of_games("skill", (100, 4000)),
    "balance": of_games("balance --set players=2", (100, 8000)),
    "guide": of_games("guide --set players=2", (100, 4000)),
    "design": Command("variants", (2, 4), lambda variants: f"{design(variants)} --games 400 --seed {SEED}"),
    "export": of_games("export heuristic random", (10, 20_000)),
    "tune": of_games("tune --generations 3 --final-games 1000", (100, 10_000)),
    "ladder": of_games("ladder --against random --targets 0.5", (1000, 100_000)),
    "embed": Command("agents", (1, 20), lambda agents: " ".join(["embed", *levels(agents)])),
    "train": of_games("train", (100, 20_000)),
    "solve": Command(
        "pieces",
        (1, 2),
        lambda pieces: f"solve heuristic --set players=2 --set board=mini --set pieces={pieces}",
    ),
    "run": of_games("run quickstart", (100, 2000)),
    "report": on_a_file("report", "variants", (2, 30), run_folder),
    "reproduce": on_a_file("reproduce", "variants", (2, 30), run_folder),
}
