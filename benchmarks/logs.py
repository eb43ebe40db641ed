"""Games in bulk, on simulated logs: `python benchmarks/logs.py PART...`.

The parts are scale, formats, judge, coverage, imitation and dice. `scale` writes 3 GB to a temporary folder.
"""

import os
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import ludosim
from ludosim.agents.self_play.recipe import NEWEST_VERSION, shipped_folder
from ludosim.report.wording import rate_with_interval, with_interval
from ludosim.stats.intervals import proportion

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from simulated_logs import allows_a_capture, random_pairs, simulated_log

RULES = ludosim.Rules(players=2)
PEOPLE = "heuristic:epsilon=0.2"
GAMES_AT_ONCE = 20_000


def share(hits, trials):
    return rate_with_interval(proportion(hits, trials).named("rate"), "rate", 1)


def pieces_of_a_log(games):
    """Each player has 20 games on average, and 20,000 games are under way at once."""
    for first in range(0, games, GAMES_AT_ONCE):
        seated = random_pairs(games // 10, GAMES_AT_ONCE, seed=first)
        log = simulated_log(RULES, seated, seed=first, agent=PEOPLE)
        yield pa.Table.from_pandas(log.assign(game=log["game"] + first))


def on_one_core(path, reviews):
    """Return the seconds to read and to review, and the gigabytes at the peak."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ludosim.review_games(simulated_log(RULES, random_pairs(2, 2, seed=1), seed=1))
    began = time.perf_counter()
    games = ludosim.read_games(path, RULES)
    read = time.perf_counter()
    if reviews:
        review = ludosim.review_games(games, depth=1, jobs=1)
        assert review.games == len(games) > 0 < len(review.mistakes)
    return read - began, time.perf_counter() - read, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def in_a_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def write_csv(games, path):
    pieces = pieces_of_a_log(games)
    with pyarrow.csv.CSVWriter(path, (first := next(pieces)).schema) as writer:
        writer.write(first)
        for piece in pieces:
            writer.write(piece)


def scale(folder):
    for games in (100_000, 1_000_000):
        in_a_new_process(write_csv, games, folder / "log.csv")
        read, reviewed, memory = in_a_new_process(on_one_core, folder / "log.csv", True)
        print(
            f"{games:,} games: read in {read:.1f} s, reviewed in {reviewed:.1f} s, {memory:.2f} GB",
            flush=True,
        )


def formats(folder):
    log = pa.concat_tables(pieces_of_a_log(100_000)).to_pandas()
    log.to_parquet(folder / "log.parquet")
    with (folder / "log.jsonl").open("w") as file:
        for first in range(0, len(log), 10**6):
            file.write(log[first : first + 10**6].to_json(orient="records", lines=True))
    for name in ("log.parquet", "log.jsonl"):
        print(
            f"{name}, {len(log):,} rows: {in_a_new_process(on_one_core, folder / name, False)[0]:.1f} s",
            flush=True,
        )


def judge(_):
    """Perfect play loses nothing, so all that it is charged is the judge's error."""
    result = ludosim.match("perfect", RULES.replace(pieces=2), games=10_000, seed=30)
    network = shipped_folder(NEWEST_VERSION) / "two-pieces-2.npz"  # named, or the solved table would judge
    for depth in (1, 2):
        review = ludosim.review_games(result, depth=depth, evaluator=network)
        charged = with_interval(review.players.iloc[0], "loss", 4, scale=100)
        print(
            f"depth {depth}: perfect is charged {charged}; the stated error is {100 * review.judge_error:.4f}"
        )


def coverage(_):
    """All the players are alike, so the whole log gives the truth that each one's interval should cover."""
    for games in (3, 10, 50):
        players = 30_000 // games
        seated = np.random.default_rng(games).permutation(np.arange(players * games) % players).reshape(-1, 2)
        rows = ludosim.review_games(simulated_log(RULES, seated, seed=games, agent=PEOPLE)).players
        truths = {
            "loss": np.average(rows["loss"].fillna(0), weights=rows["decisions"]),
            "luck": 0,
            "rating": 1500,
        }
        for name, truth in truths.items():
            if len(own := rows.dropna(subset=f"{name}_low")):
                covers = (own[f"{name}_low"] <= truth) & (truth <= own[f"{name}_high"])
                print(f"{games} games each, {name}: {share(covers.sum(), len(own))}", flush=True)


def imitation(folder):
    cases = [(RULES, f"heuristic:epsilon={epsilon}") for epsilon in (0.1, 0.3, 0.6)]
    cases += [
        (ludosim.Rules.preset("parchis"), "heuristic:epsilon=0.3"),
        (RULES, "mixed"),
        (RULES, "expectimax"),
    ]
    for rules, model in cases:
        found = ludosim.imitate(ludosim.match(model, rules, 2000, seed=31), out=folder / "a.toml", force=True)
        results = (
            ludosim.match([each, "heuristic"], rules, 100_000, seed=32) for each in (model, found.path)
        )
        wins = [rate_with_interval(result.standings.iloc[0], decimals=1) for result in results]
        agreement = rate_with_interval(found.held_out.iloc[1], "agreement", 1)
        print(
            f"{rules}, {model}: {agreement} agreement; wins {wins[0]}, imitation {wins[1]}; {found.verdict}",
            flush=True,
        )


def paying(batch, players):
    weights = np.ones((len(batch), 6))
    weights[players == 0] += 0.5 * allows_a_capture(batch[players == 0])
    return weights


def helping(batch, _):
    """A 6 is a tenth likelier for whoever trails, and a tenth less likely for the leader."""
    weights, seen = np.ones((len(batch), 6)), batch.observations
    weights[:, 5] -= 0.1 * np.sign(seen[:, :4].sum(axis=1) - seen[:, 8:12].sum(axis=1))
    return weights


def dice(_):
    cases = [(20, 2000, paying, 100), (20, 2000, helping, 50), (2, 20, None, 1000), (20, 2000, None, 200)]
    for case, (players, games, die, audits) in enumerate([*cases, (2000, 4000, None, 100)]):
        rng, caught, at_once = np.random.default_rng(case), 0, max(2000 // games, 1)
        for _ in range(audits // at_once):
            # Every player has equally many games.
            firsts = np.arange(games * at_once) % players
            seated = np.column_stack(
                [firsts, (firsts + 1 + np.arange(len(firsts)) // players % (players - 1)) % players]
            )
            read = ludosim.read_games(simulated_log(RULES, seated, rng, PEOPLE, die), RULES)
            found = (ludosim.audit_dice(read[first : first + games]) for first in range(0, len(read), games))
            caught += sum(
                each.verdict == "suspicious" and (die is not paying or each.tests["player"][0] == "0")
                for each in found
            )
        name = die.__name__ if die else "fair"
        print(
            f"{name}, {players:,} players, {games:,} games: {share(caught, audits)} of {audits}", flush=True
        )


if __name__ == "__main__":
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:]:
            {each.__name__: each for each in (scale, formats, judge, coverage, imitation, dice)}[part](
                Path(scratch)
            )
