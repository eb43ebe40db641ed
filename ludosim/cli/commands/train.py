"""`ludosim train`."""

from pathlib import Path

from ludosim.cli.options import Jobs, Json, Preset, Seed, Settings, given, option, rules_from
from ludosim.cli.output import print_result


def train(
    preset: Preset = "classic",
    settings: Settings = None,
    games: str | None = option("N", "Games of self-play (100,000)."),
    start: Path | None = option("FILE", "An evaluator to start from, instead of from nothing."),
    rate: str | None = option("X", "The first learning rate (0.008)."),
    seed: Seed = None,
    out: Path = option("DIR", "The folder to write.", Path("trained")),
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Train an evaluator for expectimax by self-play, on up to two cores.

    After an interruption, the same command goes on from the last checkpoint.
    """
    from ludosim.learn.evaluator.train import train as train_evaluator

    options = given(games=games, start=start, rate=rate, seed=seed, jobs=jobs)
    result = train_evaluator(rules=rules_from(preset, settings), out=out, **options)
    print_result(result, json)
