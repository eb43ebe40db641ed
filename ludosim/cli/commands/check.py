"""`ludosim check`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from ludosim.cli.options import Json, Settings, option, rules_from
from ludosim.cli.output import print_json, print_parts, print_warnings
from ludosim.plumbing.errors import AgentError, InputError, located
from ludosim.plumbing.version import versions
from ludosim.report.parts import Table

if TYPE_CHECKING:
    from ludosim.arena.check import Check
    from ludosim.rules.rules import Rules

_MAX_GAMES = 10_000


def check(
    agent: Annotated[str, Argument(help="A name or a path, such as my/bot.py:depth=2.")],
    preset: str | None = option("--rules PRESET", "Check this preset only, not all."),
    settings: Settings = None,
    games: str = option("N", "Games under each preset.", "8"),
    seed: str = option("N", "The seed.", "1"),
    same_as: str | None = option("AGENT", "Also check that it plays the same games as this one."),
    json: Json = False,
) -> None:
    """Check that an agent moves legally, repeatably and in time.

    Every built-in agent passes these checks. The exit status is 1 if any fails.
    """
    from ludosim.agents.loading.entries import load_entries
    from ludosim.arena.check import SAME_GAMES, check_agent, check_same_games
    from ludosim.engine.streams import MAX_SEED
    from ludosim.plumbing.inputs import whole_number

    with located("--games"):
        game_count = whole_number(games, 1, _MAX_GAMES)
    with located("--seed"):
        seed_number = whole_number(seed, 0, MAX_SEED)
    variants = [rules_from(preset, settings)] if preset else _presets_that_take(settings)
    (entry,) = load_entries(agent)
    originals = load_entries(same_as) if same_as is not None else ()
    checks: list[Check] = []
    for rules in variants:
        found = check_agent(entry, rules, game_count, seed_number)
        if originals and not _failed(found):
            found.append(check_same_games(entry, originals[0], rules, game_count, seed_number))
        checks += found
        if _failed(checks):
            break
    failed = _failed(checks)
    wanted = [each for each in checks if each.check == SAME_GAMES] if originals and not failed else checks
    if all(each.result == "skipped" for each in wanted):
        raise InputError(f"{wanted[0].detail}; choose the rules to check with --rules and --set")
    if json:
        summary = {"agent": entry.label, "passed": not failed, "seed": seed_number, "versions": versions()}
        print_json(summary | {"checks": [each._asdict() for each in checks]})
    else:
        rows = [each._replace(detail=each.detail.partition("\n")[0])._asdict() for each in checks]
        print_parts([Table(rows, {key.capitalize(): key for key in ("rules", "check", "result", "detail")})])
    if failed:
        raise AgentError(
            f"{entry.label} failed '{failed[0].check}' under {failed[0].rules}: {failed[0].detail}"
        )
    if not json:
        print(f"{entry.label} passed.")


def _failed(checks: list["Check"]) -> list["Check"]:
    return [each for each in checks if each.result == "failed"]


def _presets_that_take(settings: list[str] | None) -> list["Rules"]:
    from ludosim.rules.presets import PRESETS

    variants, refusals = [], {}
    for name in PRESETS:
        try:
            variants.append(rules_from(name, settings))
        except InputError as error:
            refusals[name] = error
    if not variants:
        raise next(iter(refusals.values()))
    print_warnings([f"skipped {name}: {error}" for name, error in refusals.items()])
    return variants
