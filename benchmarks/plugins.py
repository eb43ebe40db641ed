"""Four-player classic games a second for each kind of plug-in, against three `random`."""

import tempfile
from pathlib import Path

import psutil

import ludosim

GALLERY = Path(__file__).parents[1] / "agents"
ROUNDS = 5
TRIVIAL = "def choose(state, rng):\n    return state.moves[0]\n"


def cpu_seconds() -> float:
    """The time of this process, of its workers, and of the programs that it ran."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children()))


def on_one_core(entry: object, games: int) -> float:
    """The best round counts, since other work only slows one. A match of one game gives the set-up time."""
    spent = []
    for count in (1, 1, *[games] * ROUNDS):
        began = cpu_seconds()
        ludosim.match([entry, "random"], games=count, seed=1, jobs=1)
        spent.append(cpu_seconds() - began)
    return games / (min(spent[2:]) - spent[1])


def by_the_clock(entry: object, games: int, jobs: int) -> float:
    ludosim.match([entry, "random"], games=512, seed=1, jobs=jobs)  # starts the processes
    return ludosim.match([entry, "random"], games=games, seed=1, jobs=jobs).stats["games_per_second"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trivial = Path(folder, "trivial.py")
        trivial.write_text(TRIVIAL)
        built_in = on_one_core("heuristic", 200_000)
        print(f"{'built-in heuristic':32}{built_in:10,.0f} games a second a core")
        for name, entry, games in (
            ("weights file", GALLERY / "cautious.toml", 200_000),
            ("numba scorer", GALLERY / "scorer.py", 100_000),
            ("Python bot, trivial", trivial, 1000),
            ("Python bot, hunter.py", GALLERY / "hunter.py", 1000),
            ("outside program, program.py", GALLERY / "program.py", 256),
        ):
            speed = on_one_core(entry, games)
            print(f"{name:32}{speed:10,.0f} games a second a core ({speed / built_in:.2g} of the heuristic)")
        one, two = (by_the_clock(trivial, 3000, jobs) for jobs in (1, 2))
        print(f"{'Python bot on two processes':32}{two:10,.0f} games a second ({two / one:.2f} times one)")


if __name__ == "__main__":
    main()
