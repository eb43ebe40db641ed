"""`ludosim check`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from ludosim.arena.options import SEED
from ludosim.cli.flags import SET, Json, rules_with
from ludosim.cli.output import print_json, print_parts, print_warnings
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.plumbing.options import Option, Options, Purpose, whole
from ludosim.plumbing.version import versions
from ludosim.report.parts import Table
from ludosim.rules.presets import PRESETS

if TYPE_CHECKING:
    from ludosim.arena.check import Check
    from ludosim.rules.rules import Rules


@dataclass
class CheckFlags(Options):
    """Check that an agent moves legally, repeatably and in time.

    Every built-in agent passes these checks. The exit status is 1 if any fails.
    """

    purpose = Purpose.BOTS

    agent: Annotated[str, Option("A name or a path, such as my/bot.py:depth=2.", "AGENT", is_argument=True)]
    rules: Annotated[str | None, Option("Check under this preset only, not under all.", "PRESET")] = None
    set: Annotated[Sequence[str], SET] = ()
    games: Annotated[int, Option("The games under each preset.", "N", whole(1, 10_000))] = 8
    seed: Annotated[int, SEED._replace(meaning="The seed of the dice.")] = 1
    same_as: Annotated[
        str | None, Option("Also check that it plays the same games as this agent.", "AGENT")
    ] = None
    json: Json = False


def check(flags: CheckFlags) -> None:
    from ludosim.agents.loading.entries import load_entries
    from ludosim.arena.check import SAME_GAMES, check_agent, check_same_games

    variants = [rules_with(flags.rules, flags.set)] if flags.rules else _presets_that_take(flags.set)
    (entry,) = load_entries(flags.agent)
    originals = load_entries(flags.same_as) if flags.same_as is not None else ()
    checks: list[Check] = []
    for rules in variants:
        found = check_agent(entry, rules, flags.games, flags.seed)
        if originals and not _failed(found):
            found.append(check_same_games(entry, originals[0], rules, flags.games, flags.seed))
        checks += found
        if _failed(checks):
            break
    failed = _failed(checks)
    wanted = [each for each in checks if each.check == SAME_GAMES] if originals and not failed else checks
    if all(each.result == "skipped" for each in wanted):
        raise InputError(f"{wanted[0].detail}; choose the rules to check with --rules and --set")
    if flags.json:
        summary = {"agent": entry.label, "passed": not failed, "seed": flags.seed, "versions": versions()}
        print_json(summary | {"checks": [each._asdict() for each in checks]})
    else:
        rows = [each._replace(detail=each.detail.partition("\n")[0])._asdict() for each in checks]
        print_parts([Table(rows, {key.capitalize(): key for key in ("rules", "check", "result", "detail")})])
    if failed:
        raise AgentError(
            f"{entry.label} failed '{failed[0].check}' under {failed[0].rules}: {failed[0].detail}"
        )
    if not flags.json:
        print(f"{entry.label} passed.")


def _failed(checks: list["Check"]) -> list["Check"]:
    return [each for each in checks if each.result == "failed"]


def _presets_that_take(settings: Sequence[str]) -> list["Rules"]:
    variants, refusals = [], {}
    for name in PRESETS:
        try:
            variants.append(rules_with(name, settings))
        except InputError as error:
            refusals[name] = error
    if not variants:
        raise next(iter(refusals.values()))
    print_warnings(
        [f"skipped {name}: {str(error).removeprefix('set: ')}" for name, error in refusals.items()]
    )
    return variants
