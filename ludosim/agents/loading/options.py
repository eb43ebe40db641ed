"""The options after a plug-in's name, as the arguments of its constructor."""

import inspect
import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ludosim.errors import InputError, located
from ludosim.inputs import real_number, whole_number, with_known_keys, yes_or_no

_READERS: dict[str, Callable[[str], Any]] = {
    "bool": yes_or_no,
    "int": lambda text: whole_number(text, -(2**63), 2**63),
    "float": lambda text: real_number(text, -math.inf, math.inf),
    "str": str,
}
_MAY_BE_NONE, _SPELLING = {"None", "NoneType", "Optional"}, {"class", "typing", "Union"}


def named_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return {
        each.name: each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def arguments_for(
    function: Callable[..., Any], parameters: dict[str, inspect.Parameter], given: dict[str, str]
) -> dict[str, Any]:
    if not any(each.kind is each.VAR_KEYWORD for each in inspect.signature(function).parameters.values()):
        given = with_known_keys("option", given, parameters)
    for name, parameter in parameters.items():
        if name not in given and parameter.default is parameter.empty:
            raise InputError(f"the option {name} has no default; give it after a colon, as :{name}=VALUE")
    return {name: _typed(name, text, parameters.get(name)) for name, text in given.items()}


def _typed(name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    """As its annotation or its default says, and otherwise as it looks."""
    annotation, default = (parameter.annotation, parameter.default) if parameter else (None, None)
    words = set(re.findall(r"\w+", str(annotation)))  # an annotation may itself be text
    if annotation and words & _MAY_BE_NONE and text.lower() == "none":
        return None
    with located(name):
        if reader := _READERS.get(" ".join(words - _MAY_BE_NONE - _SPELLING)):
            return reader(text)
        if isinstance(default, bool | str):
            return _READERS[type(default).__name__](text)
        if isinstance(default, int | float):
            number = _READERS["float"](text)
            is_whole = isinstance(default, int) and number.is_integer()  # a default of 0 may stand for 0.0
            return _READERS["int"](text) if is_whole else number
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)
