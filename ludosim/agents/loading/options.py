"""The options after a plug-in's name, as the arguments of its constructor."""

import inspect
import math
import typing
from collections.abc import Callable
from contextlib import suppress
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ludosim.agents.signatures import all_parameters
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import real_number, whole_number, with_known_keys, yes_or_no

_READERS: dict[type, Callable[[str], Any]] = {
    bool: yes_or_no,
    int: lambda text: whole_number(text, -(2**63), 2**63),
    float: lambda text: real_number(text, -math.inf, math.inf),
    str: str,
}


def arguments_for(
    function: Callable[..., Any], parameters: dict[str, inspect.Parameter], given: dict[str, str]
) -> dict[str, Any]:
    if not any(each.kind is each.VAR_KEYWORD for each in all_parameters(function)):
        given = with_known_keys("option", given, parameters)
    for name, parameter in parameters.items():
        if name not in given and parameter.default is parameter.empty:
            raise InputError(f"the option {name} has no default; give it after a colon, as :{name}=VALUE")
    return {name: _typed(name, text, parameters.get(name)) for name, text in given.items()}


def _typed(name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    """As its annotation or its default says, and otherwise as it looks."""
    kinds, default = (_types_in(parameter.annotation), parameter.default) if parameter else ([], None)
    if NoneType in kinds and text.lower() == "none":
        return None
    with located(name):
        for kind, reader in _READERS.items():
            if kinds in ([kind], [kind, NoneType], [NoneType, kind]):
                return reader(text)
        if isinstance(default, bool | str):
            return _READERS[type(default)](text)
        if isinstance(default, int | float):
            number = _READERS[float](text)
            is_whole = isinstance(default, int) and number.is_integer()  # a default of 0 may stand for 0.0
            return _READERS[int](text) if is_whole else number
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _types_in(annotation: object) -> list[Any]:
    """Each annotation is read by itself, so that one which cannot be resolved spoils no other."""
    annotated = SimpleNamespace(__annotations__={"option": annotation})
    try:
        hint = get_type_hints(annotated, {"typing": typing, **vars(typing)})["option"]
    except Exception:  # an annotation can be any text
        return [NoneType] if "None" in str(annotation) or "Optional" in str(annotation) else []
    return list(get_args(hint)) if get_origin(hint) in (Union, UnionType) else [hint]
