"""A command's flags, made from its options.

Every value arrives as text, and the option's own check reads it, so 1e6 and 1_000_000 are counts too.
"""

from collections.abc import Collection, Mapping
from dataclasses import MISSING
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import click

from ludosim.arena.options import checked_rules
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import read_settings
from ludosim.plumbing.options import Declared, Option, Options, declared, respelled, switch

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules

JSON = switch("Print JSON, and nothing else, on standard output.")
SET = Option("Change a field of the rules.", "FIELD=VALUE", repeats=True)

Json = Annotated[bool, JSON]


class Flag(NamedTuple):
    name: str  # of the option
    spellings: tuple[str, ...]  # An argument has only its placeholder.
    declared: Declared

    def parameter(self, all_spellings: Mapping[str, str]) -> click.Parameter:
        option, _, default = self.declared
        if option.is_argument:
            count, usage = (-1, f"{option.placeholder}...") if option.repeats else (1, option.placeholder)
            usage = usage if default is MISSING else f"[{usage}]"
            return click.Argument([self.name], required=default is MISSING, nargs=count, metavar=usage)
        spellings = [f"{each}/--no-{each[2:]}" if default is True else each for each in self.spellings]
        return click.Option(
            [*spellings, self.name],
            metavar=option.placeholder or None,
            is_flag=None if option.placeholder else True,  # False would make the value optional.
            multiple=option.repeats,
            required=default is MISSING,
            help=self.help(all_spellings),
        )

    def help(self, all_spellings: Mapping[str, str]) -> str:
        option, words = self.declared.option, respelled(self.declared.description, all_spellings)
        return f"{words} May be repeated." if option.repeats and not option.is_argument else words


def flags_of(options: type[Options], adds_json: bool) -> list[Flag]:
    """Where the options have `rules` and no `set` of their own, --set changes the rules."""
    own, flags = declared(options), []
    for name, each in own.items():
        usual = (each.option.placeholder if each.option.is_argument else f"--{name.replace('_', '-')}",)
        if spellings := usual if each.option.flags is None else each.option.flags:
            flags.append(Flag(name, spellings, each))
        if name == "rules" and "set" not in own:
            flags.append(Flag("set", ("--set",), Declared(SET, str, None)))
    if adds_json:
        flags.append(Flag("json", ("--json",), Declared(JSON, bool, False)))
    return flags


def spellings_in(arguments: Collection[str], flags: Collection[Flag]) -> dict[str, str]:
    """How each option was typed, or else its first spelling."""
    typed = {argument.partition("=")[0].lower() for argument in arguments}
    return {
        flag.name: next((each for each in flag.spellings if each in typed), flag.spellings[0])
        for flag in flags
    }


def keywords_given(options: type[Options], context: click.Context) -> dict[str, Any]:
    given: dict[str, Any] = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in context.params.items()
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE and value != ()
    }
    if "set" in given and "set" not in declared(options):
        given["rules"] = rules_with(given.get("rules", "classic"), given.pop("set"))
    return given


def rules_with(preset: "Rules | str", settings: Collection[str]) -> "Rules":
    with located("rules"):
        base = checked_rules(preset)
    with located("set"):
        return base.replace(**read_settings(settings))
