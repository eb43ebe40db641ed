"""The speeds of `Positions`, of an evaluator plug-in and of `export`. Pin it to one core, as with taskset."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import ludosim

BATCH, PLAYOUTS, EXPORTED_GAMES = 4096, 100, 30_000
PEAK_MEMORY = """
import sys, ludosim
ludosim.export("heuristic", games=sys.argv[1], seed=1, out=sys.argv[2], force=True)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])  # getrusage would give the parent's
"""


class Distance:
    """A trivial evaluator: each colour's share of all the squares that have been walked."""

    def evaluate_batch(self, observations):
        walked = (observations[:, :16].reshape(-1, 4, 4).sum(axis=2) + 1) * observations[:, 26:30]
        return walked / walked.sum(axis=1, keepdims=True)


def seconds(work: Callable[[], object], rounds: int) -> float:
    """The median, after a call that compiles."""
    work()
    return float(np.median(timeit.repeat(work, number=1, repeat=rounds)))


def midgame(rules: ludosim.Rules) -> ludosim.Positions:
    """Positions with a move to make, after 150 random steps."""
    batch, rng = ludosim.Positions.of([ludosim.State.start(rules)] * 2 * BATCH), np.random.default_rng(1)
    for _ in range(150):
        actions = (rng.random(batch.mask.shape) * batch.mask).argmax(axis=1)
        batch = batch.play(np.where(batch.mask.any(axis=1), actions, -1))
        batch = batch.roll(rng.integers(1, 7, len(batch)) * ~(batch.over | batch.mask.any(axis=1)))
    return batch[batch.mask.any(axis=1)][:BATCH]


def batches(rules: ludosim.Rules) -> None:
    batch, starts = midgame(rules), ludosim.Positions.of([ludosim.State.start(rules)] * BATCH)
    print(f"successors a second: {len(batch.successors()[0]) / seconds(batch.successors, 50):,.0f}")
    print(f"chances a second: {len(batch) / seconds(batch.chances, 10):,.0f}")
    for agent in ("random", "heuristic"):
        games = BATCH * PLAYOUTS
        alone = seconds(lambda agent=agent: starts[:1].playouts(64, agent, seed=1), 200)
        ludosim.match(agent, rules, 20 * games, jobs=1)  # long enough to get the loop for these rules
        match = seconds(lambda agent=agent: ludosim.match(agent, rules, BATCH * PLAYOUTS, 1, jobs=1), 3)
        playouts = seconds(lambda agent=agent: starts.playouts(PLAYOUTS, agent, seed=1), 3)
        print(
            f"{agent}: {games / playouts:,.0f} playouts a second, {match / playouts:.2f} of a match's speed; "
            f"64 from the start take {1000 * alone:.2f} ms"
        )


def evaluator() -> None:
    own, built_in = (
        1000
        / seconds(lambda agent=agent: ludosim.match([agent, "heuristic"], "classic players=2", 1000, 1, 1), 3)
        for agent in (Distance(), "expectimax")
    )
    print(f"a trivial evaluator at depth 2: {own:,.0f} games a second, {own / built_in:.1f} times expectimax")


def export(file: Path) -> None:
    for extra in ({}, {"features": True}, {"chances": True}):
        games = EXPORTED_GAMES // (5 if extra else 1)

        def write(games=games, extra=extra):
            return ludosim.export("heuristic", games=games, seed=1, out=file, force=True, **extra)

        rows, spent = write().rows, seconds(write, 3)
        size = file.stat().st_size / rows
        print(f"export {[*extra]}: {rows / spent:,.0f} rows a second, of {size:.0f} bytes each")
    few, many = (
        int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games), file])) / 1024
        for games in (10_000, 200_000)
    )
    print(f"export's peak memory: {few:.0f} MB, and {many / few:.2f} times that with 20 times the games")


def main() -> None:
    batches(ludosim.Rules())
    evaluator()
    with tempfile.TemporaryDirectory() as folder:
        export(Path(folder, "games.parquet"))


if __name__ == "__main__":
    main()
