"""Declaring a command once.

A command's options are the fields of one dataclass, each annotated with an `Option`. The flags
(cli/flags.py), the function's parameters (`public_function`), a config's keys (runs/config/files.py) and the
generated reference are all made from that class.

A message names an option by its field, at the start ("games: must be ...") or in backticks. The command line
and the reader of configs then spell it as their caller did.
"""

import inspect
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, ParamSpec, TypeVar, cast

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_settings, real_number, share, whole_number, yes_or_no
from ludosim.plumbing.interrupts import unwrapping_interrupts

Check = Callable[[Any], Any]  # It gives the value to use, or raises InputError.
PathLike = str | os.PathLike[str]
Settings = Mapping[str, Any] | list[str] | str | None

_LISTED_LAST = ("seed", "jobs", "device", "max_rolls", "out", "scheduler", "json")

_Parameters = ParamSpec("_Parameters")
_Options = TypeVar("_Options", bound="Options")
_Result = TypeVar("_Result")


class Purpose(StrEnum):
    """What people come to do. `ludosim --help` lists the commands under these headings."""

    BOTS = "Measure and compare bots"
    RULES = "Study the rules"
    LEARNING = "Make a bot"
    GAMES = "Play, and look into games"
    EXPERIMENTS = "Run experiments"


class Option(NamedTuple):
    meaning: str  # for --help, the function's docstring and the reference
    placeholder: str = ""  # for the value in --help, such as N or FILE; a switch has none
    check: Check | None = None
    is_argument: bool = False  # The command takes it by position.
    repeats: bool = False  # The command takes it any number of times, and makes a list.
    flags: tuple[str, ...] | None = None  # if they are not the field's name; with none, it has no flag
    key: str = ""  # in a config, if it is not the field's name
    may_change: bool = False  # Even a study that decides as it plays can resume with another value.


def switch(meaning: str, *flags: str) -> Option:
    return Option(meaning, check=yes_or_no, flags=flags or None)


class Declared(NamedTuple):
    option: Option
    type: Any
    default: Any  # MISSING if the option is required

    @property
    def description(self) -> str:
        """The meaning, and the default if that is a number or a word."""
        if isinstance(self.default, bool) or not isinstance(self.default, int | float | str):
            return self.option.meaning
        shown = self.default if isinstance(self.default, str) else f"{self.default:,}"
        return f"{self.option.meaning} Default: {shown}."


@dataclass
class Options:
    """A subclass's docstring is its command's help. A value of None stands for the default."""

    purpose: ClassVar[Purpose]

    def __post_init__(self) -> None:
        for name, (option, _, default) in declared(type(self)).items():
            value = getattr(self, name)
            if value is None and default is not MISSING:
                value = default
            if option.check and (value is not None or default is MISSING):
                with located(name):
                    value = option.check(value)
            setattr(self, name, value)

    def keywords_of(self, options: type["Options"]) -> dict[str, Any]:
        """The values of those options that the other class declares too."""
        return {name: getattr(self, name) for name in declared(options) if hasattr(self, name)}


def declared(options: type[Options]) -> dict[str, Declared]:
    """By name. Options that many commands inherit, such as `seed`, come after a command's own."""
    own = {}
    for field in sorted(fields(options), key=lambda field: field.name in _LISTED_LAST):
        hint: Any = field.type
        own[field.name] = Declared(hint.__metadata__[0], hint.__origin__, field.default)
    return own


def public_function(
    options: Callable[_Parameters, _Options],
) -> Callable[[Callable[[_Options], _Result]], Callable[_Parameters, _Result]]:
    """Give a function of `options` the parameters of that class, for callers, editors and `help`."""

    def decorate(body: Callable[[_Options], _Result]) -> Callable[_Parameters, _Result]:
        own = declared(cast(type[Options], options))
        parameters = sorted(inspect.signature(options).parameters.values(), key=_listed_order)
        typed = [each.replace(annotation=own[each.name].type) for each in parameters]
        signature = inspect.signature(body).replace(parameters=typed)

        @wraps(body)
        def function(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Result:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as error:  # The class's own error would name the class.
                raise TypeError(f"{body.__name__}(): {error}") from None
            with unwrapping_interrupts():
                return body(options(*arguments, **keywords))

        function.__signature__ = signature  # type: ignore[attr-defined]
        rows = (f"- `{name}`: {each.description}" for name, each in own.items())
        listed = "\n".join(textwrap.fill(row, 100, subsequent_indent="  ") for row in rows)
        function.__doc__ = f"{inspect.getdoc(body)}\n\nParameters:\n\n{listed}"
        return function

    return decorate


def _listed_order(parameter: inspect.Parameter) -> tuple[bool, bool]:
    is_keyword = parameter.kind is parameter.KEYWORD_ONLY
    return is_keyword, is_keyword and parameter.name in _LISTED_LAST


def respelled(message: str, spellings: Mapping[str, str]) -> str:
    """The message with each option that it names spelled as in `spellings`."""
    first, colon, rest = message.partition(": ")
    message = spellings.get(first, first) + colon + rest
    return re.sub(r"`(\w+)`", lambda found: spellings.get(found[1], found[0]), message)


@contextmanager
def spelling_options(spellings: Mapping[str, str]) -> Iterator[None]:
    """Make an InputError name the options as their caller wrote them."""
    try:
        yield
    except InputError as error:
        raise type(error)(respelled(str(error), spellings)) from error.__cause__


def whole(low: int, high: int) -> Check:
    return lambda given: whole_number(given, low, high)


def real(low: float, high: float) -> Check:
    return lambda given: real_number(given, low, high)


def share_from(low: float, high: float) -> Check:
    return lambda given: share(given, low, high)


def as_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or given == "":
        raise InputError(f"must be a path, not {given!r}")
    return Path(os.path.expanduser(given))


def as_settings(given: object) -> dict[str, Any]:
    """From a dict, or from text such as "pairs=walls" or a list of such."""
    if isinstance(given, Mapping):
        return {str(name): value for name, value in given.items()}
    texts = [given] if isinstance(given, str) else [] if given is None else given
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'must be a table or a dict, such as {{"pairs": "walls"}}, not {given!r}')
    return read_settings(texts)
