"""`ludosim train`."""

import sys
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
    from dataclasses import replace

    import pandas as pd

    from ludosim.agents.evaluator.evaluator import Evaluator
    from ludosim.arena.match import draw_seed
    from ludosim.learn.command_line import made_by
    from ludosim.learn.evaluator.curve_plot import learning_curve_png
    from ludosim.learn.evaluator.training import TrainingOptions, open_training
    from ludosim.progress import progress_bar
    from ludosim.report.formats import as_csv, as_json
    from ludosim.report.wording import rate_with_interval
    from ludosim.storage import write_whole

    rules, options = rules_from(preset, settings), TrainingOptions(**given(games=games, rate=rate, seed=seed))
    training = open_training(rules, options, draw_seed(), Evaluator.read(start) if start else None, out)
    used = dict(options.replace(seed=training.learner.seed))
    if seed is None:
        print(f"The seed is {used['seed']}.", file=sys.stderr)
    with progress_bar() as on_progress:
        evaluator = training.run(on_progress)
    command = made_by("train", {"rules": preset, "set": settings, "start": start and start.name, **used})
    path, curve = out / "evaluator.npz", pd.DataFrame(training.curve)
    write_whole(path, replace(evaluator, command=command).to_bytes())
    write_whole(out / "curve.csv", as_csv(curve).encode())
    write_whole(out / "curve.png", learning_curve_png(curve, str(rules)))
    if json:
        print(as_json({"evaluator": str(path), "curve": training.curve, "rules": dict(rules), **used}))
        return
    last = training.curve[-1]
    print(f"Alone it wins {rate_with_interval(last)} against heuristic; {last['even_rate']:.0%} is even.")
    print(f"Wrote {path} and the learning curve. Name that file as an agent to play with it.")
