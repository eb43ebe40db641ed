"""The parameters of users' functions, whose hints may name what is imported only under TYPE_CHECKING."""

import inspect
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # by default, `signature` evaluates the hints, and raises NameError
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def all_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(signature_of(function).parameters.values())


def without_hints(function: Any) -> Any:
    """Copy a function without its hints, which numba would evaluate though it has no use for them."""
    if not inspect.isfunction(function):
        return function
    return FunctionType(
        function.__code__,
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )


def named_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """Return the parameters that can be given by name."""
    return {
        each.name: each
        for each in all_parameters(function)
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
