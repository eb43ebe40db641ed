"""`ludosim train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ludosim.cli.options import Json, Preset, Seed, Settings, given, rules_from


def train(
    preset: Preset = "classic",
    settings: Settings = None,
    games: Annotated[str | None, Option(metavar="N", help="Games of self-play (100,000).")] = None,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="An evaluator to start from, instead of from nothing.")
    ] = None,
    rate: Annotated[str | None, Option(metavar="X", help="The first learning rate (0.008).")] = None,
    seed: Seed = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")] = Path("trained"),
    json: Json = False,
) -> None:
    """Train an evaluator for expectimax by self-play, on one core.

    After an interruption, the same command goes on from the last checkpoint.
    """
    from ludosim.cli.output import print_json, print_parts
    from ludosim.learn.evaluator.train import train as train_evaluator

    options = given(games=games, start=start, rate=rate, seed=seed)
    result = train_evaluator(rules=rules_from(preset, settings), out=out, **options)
    if json:
        print_json(result._data)
    else:
        print_parts(result._parts())
