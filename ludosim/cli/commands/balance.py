"""`ludosim balance`."""

from typing import Annotated, Any

from typer import Option

from ludosim.cli.options import Jobs, Json, MaxRolls, Out, Preset, Seed, given


def _many(flag: str, metavar: str, words: str) -> Any:
    return Option(flag, metavar=metavar, help=words)


def balance(
    preset: Preset = "classic",
    settings: Annotated[
        list[str] | None, _many("--set", "FIELD=VALUE", "The change to judge; several make one house rule.")
    ] = None,
    base_settings: Annotated[
        list[str] | None, _many("--base", "FIELD=VALUE", "Change the base too, such as players=2.")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        _many("--sweep", "FIELD=A,B", "Try these values; with several fields, every combination."),
    ] = None,
    agents: Annotated[
        list[str] | None,
        _many("--agent", "AGENT", "Who plays (heuristic); a second one is the weak player (random)."),
    ] = None,
    confirm: Annotated[bool, Option("--confirm", help="Play the rules with expectimax too.")] = False,
    confirm_games: Annotated[
        str | None, Option(metavar="N", help="Games in each match of --confirm (4,000).")
    ] = None,
    retune: Annotated[bool, Option("--retune", help="Fit the heuristic to each variant first.")] = False,
    threshold: Annotated[
        str | None, Option(metavar="POINTS", help="The change in a win rate that matters (1 point).")
    ] = None,
    threshold_percent: Annotated[
        str | None, Option(metavar="PERCENT", help="The change in anything else that matters (5%).")
    ] = None,
    pace: Annotated[str | None, Option(metavar="SECONDS", help="For a throw and its move (5).")] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games in each match (400,000; of many rules, 100,000).")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Judge a house rule against its base: fairness, length, skill, agency and drama.

    With no change named, survey every house rule. The results go to a run folder (runs/balance by default).
    """
    from ludosim.cli.run_output import print_run
    from ludosim.runs import api

    run = api.balance(
        preset,
        **given(set=settings, base=base_settings, sweep=sweep, agent=agents, retune=retune),
        **given(confirm=confirm, confirm_games=confirm_games),
        **given(threshold=threshold, threshold_percent=threshold_percent, pace=pace),
        **given(games=games, seed=seed, jobs=jobs, max_rolls=max_rolls, out=out),
    )
    print_run(run, json)
