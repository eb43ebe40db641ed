"""`ludosim balance`."""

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
    SquareSeconds,
    ThrowSeconds,
    given,
    option,
)
from ludosim.cli.output import print_result


def balance(
    preset: Preset = "classic",
    settings: list[str] | None = option(
        "--set FIELD=VALUE", "The change to judge; several make one house rule."
    ),
    base_settings: list[str] | None = option("--base FIELD=VALUE", "Change the base too, such as players=2."),
    sweep: list[str] | None = option(
        "--sweep FIELD=A,B", "Try these values; with several fields, every combination."
    ),
    agents: list[str] | None = option(
        "--agent AGENT", "Who plays, if not the usual players; a second is the weak one (random)."
    ),
    confirm: bool = option("--confirm", "Play the rules with expectimax at full depth too.", False),
    confirm_games: str | None = option("N", "Games in each match of --confirm (4,000)."),
    retune: bool = option("--retune", "Play by the heuristic, fitted to each variant first.", False),
    threshold: str | None = option("POINTS", "The change in a win rate that matters (1 point)."),
    threshold_percent: str | None = option("PERCENT", "The change in anything else that matters (5%)."),
    throw_seconds: ThrowSeconds = None,
    choice_seconds: ChoiceSeconds = None,
    square_seconds: SquareSeconds = None,
    pace: Pace = None,
    games: str | None = option("N", "Games in each match (160,000; of many rules, 100,000)."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Judge a house rule against its base: fairness, length, skill, agency, drama and hope.

    A few rules are judged by a player that learns them, and checked with two others.
    With no change named, survey every house rule with the heuristic. The results go to runs/balance.
    """
    from ludosim.runs import api

    run = api.balance(
        preset,
        **given(set=settings, base=base_settings, sweep=sweep, agent=agents, retune=retune),
        **given(confirm=confirm, confirm_games=confirm_games),
        **given(threshold=threshold, threshold_percent=threshold_percent, pace=pace),
        **given(throw_seconds=throw_seconds, choice_seconds=choice_seconds, square_seconds=square_seconds),
        **given(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls, out=out),
    )
    print_result(run, json)
