"""`ludosim balance`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ludosim.cli.options import Jobs, Json, MaxRolls, Out, Preset, Seed, given
from ludosim.errors import InputError, located

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules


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
    from ludosim.arena.match import MatchOptions
    from ludosim.inputs import read_settings
    from ludosim.rules.rules import Rules, nearest_preset
    from ludosim.runs.run import run_experiment
    from ludosim.studies.config.experiment import Config

    base = Rules.preset(preset)
    with located("--base"):
        base = base.replace(**read_settings(base_settings or []))
    with located("--set"):
        variants = _house_rule(base, read_settings(settings)) if settings else {}
    with located("--sweep"):
        swept = {field: _values(field, text) for field, text in read_settings(sweep or []).items()}
    name, changes = nearest_preset(base)
    config = Config(
        kind="balance",
        rules={"preset": name, **changes},
        variants=variants,
        sweep=swept,
        agents=agents or [],
        **given(confirm=confirm or bool(confirm_games) or None, confirm_games=confirm_games),
        **given(retune=retune or None, threshold=threshold, threshold_percent=threshold_percent, pace=pace),
        **given(games=games, seed=seed, max_rolls=max_rolls),
    )
    run_experiment(config, out=out, jobs=MatchOptions(**given(jobs=jobs)).jobs, json=json)


def _house_rule(base: "Rules", settings: dict[str, str]) -> dict[str, dict[str, Any]]:
    from ludosim.inputs import folded
    from ludosim.studies.balance.variants import label_of

    rules = base.replace(**settings)
    changes = {field: value for field, value in rules if field in map(folded, settings)}
    return {label_of(changes): changes}


def _values(field: str, text: str) -> list[str]:
    """The faces of one `entry` have commas between them, so its values need a slash."""
    from ludosim.inputs import folded, split_list

    values = text.split("/") if folded(field) == "entry" else split_list(text.replace("/", ","))
    if not any(values):
        raise InputError(f"{field} has no values; write them as FIELD=A,B")
    return values
