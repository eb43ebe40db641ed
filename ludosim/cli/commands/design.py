"""`ludosim design`."""

from ludosim.cli.options import (
    ChoiceSeconds,
    Device,
    Jobs,
    Json,
    MaxRolls,
    Out,
    Pace,
    Preset,
    Seed,
    Settings,
    SquareSeconds,
    ThrowSeconds,
    given,
    option,
    rules_from,
)
from ludosim.cli.output import print_result


def design(
    preset: Preset = "classic",
    settings: Settings = None,
    vary: list[str] | None = option(
        "--vary FIELD=A,B", "Values to try, or a range such as 10..30; a bare FIELD tries the usual ones."
    ),
    want: list[str] | None = option(
        "--want MEASURE=LOW..HIGH",
        "A range that the mode must have, such as minutes=7..9 or comebacks=10%.. .",
    ),
    maximise: str | None = option(
        "--maximise --maximize MEASURE", "What to make as large as can be (skill)."
    ),
    minimise: str | None = option("--minimise --minimize MEASURE", "Or what to make as small as can be."),
    throw_seconds: ThrowSeconds = None,
    choice_seconds: ChoiceSeconds = None,
    square_seconds: SquareSeconds = None,
    pace: Pace = None,
    screen_games: str | None = option("N", "Games in each match of the first screening (400)."),
    trials: str | None = option("N", "The most candidates whose rules are learned (20)."),
    games: str | None = option("N", "Games in each match of a finalist; by default, as its length allows."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Search the rules for a mode with the length, fairness and skill that you want.

    With nothing to vary, describe one mode. The results go to runs/design.
    """
    from ludosim.runs import api

    run = api.design(
        rules_from(preset, settings),
        **given(vary=vary, want=want, maximise=maximise, minimise=minimise, pace=pace),
        **given(throw_seconds=throw_seconds, choice_seconds=choice_seconds, square_seconds=square_seconds),
        **given(screen_games=screen_games, trials=trials),
        **given(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls, out=out),
    )
    print_result(run, json)
