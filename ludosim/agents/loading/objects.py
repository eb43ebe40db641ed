"""From a user's object, class or function, and its options, to the kind of agent that plays it."""

import inspect
import math
import typing
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from numba.extending import is_jitted

from ludosim.agents.contract import Agent
from ludosim.agents.plugins.python_bot import PythonBot
from ludosim.agents.plugins.scorer import Scorer
from ludosim.agents.signatures import all_parameters, named_parameters
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, real_number, whole_number, with_known_keys, yes_or_no

METHODS = ("choose_batch", "choose")
EVALUATE = "evaluate_batch"
DEPTH = "depth"  # an evaluator's option, which goes to the search
_BARE_FUNCTIONS = (*METHODS, EVALUATE)
_READERS: dict[type, Callable[[str], Any]] = {
    bool: yes_or_no,
    int: lambda text: whole_number(text, -(2**63), 2**63),
    float: lambda text: real_number(text, -math.inf, math.inf),
    str: str,
}


def plays(thing: object) -> bool:
    return any(callable(getattr(thing, method, None)) for method in METHODS)


def has_evaluator(thing: object) -> bool:
    return callable(getattr(thing, EVALUATE, None))


def agent_of(thing: Any, depth: str | None = None) -> Agent:
    if isinstance(thing, Agent):
        return thing
    if isinstance(thing, type):
        raise InputError(f"{thing.__name__} is a class; pass an object of it, {thing.__name__}()")
    if is_jitted(thing):
        return Scorer(thing)
    if callable(getattr(thing, "choose_batch", None)):
        from ludosim.agents.plugins.batch_policy import BatchPolicy

        return BatchPolicy(thing)
    if plays(thing):
        return PythonBot(thing)
    if has_evaluator(thing):
        from ludosim.agents.plugins.evaluator import EvaluatorPlugIn

        return EvaluatorPlugIn.of(thing, depth)
    raise InputError(
        f"{thing!r:.200} is no agent; give a name, a file's path, a numba function, or an object with "
        "choose(state, rng), choose_batch(observations, mask) or evaluate_batch(observations)"
    )


def build(thing: Any, spec: AgentSpec) -> Agent:
    """The agent of something that a file or a package defines: a class, a function or an object."""
    name, (depth, spec) = getattr(thing, "__name__", ""), _split_depth(thing, spec)
    if name in _BARE_FUNCTIONS:  # its file may set `reset` and the like beside it
        neighbours = getattr(thing, "__globals__", {}).items()
        members = {key: each for key, each in neighbours if key not in METHODS}
        members[name] = partial(thing, **_arguments_for(thing, parameters_of(thing), spec.settings()))
        return agent_of(SimpleNamespace(**members), depth)
    if _is_maker(thing):
        return agent_of(thing(**_arguments_for(thing, parameters_of(thing), spec.settings())), depth)
    if spec.options:
        raise InputError(f"a scorer or a ready object takes no options; leave out {spec.options!r}")
    return Scorer(thing) if name == "score" else agent_of(thing, depth)


def _split_depth(thing: Any, spec: AgentSpec) -> tuple[str | None, AgentSpec]:
    """An evaluator's depth, and its own options, which hold the depth too if it has such a parameter."""
    if plays(thing) or not (has_evaluator(thing) or getattr(thing, "__name__", "") == EVALUATE):
        return None, spec
    depth = next((value for key, value in spec.settings().items() if folded(key) == DEPTH), None)
    return depth, spec if DEPTH in parameters_of(thing) else spec.without_option(DEPTH)


def parameters_of(thing: Any) -> dict[str, inspect.Parameter]:
    """The parameters that options can set."""
    if getattr(thing, "__name__", "") in _BARE_FUNCTIONS:
        return {
            name: each for name, each in named_parameters(thing).items() if each.default is not each.empty
        }
    return named_parameters(thing) if _is_maker(thing) else {}


def _is_maker(thing: Any) -> bool:
    return isinstance(thing, type) or (inspect.isfunction(thing) and thing.__name__ != "score")


def _arguments_for(
    function: Callable[..., Any], parameters: dict[str, inspect.Parameter], given: dict[str, str]
) -> dict[str, Any]:
    if not any(each.kind is each.VAR_KEYWORD for each in all_parameters(function)):
        given = with_known_keys("option", given, parameters)
    for name, parameter in parameters.items():
        if name not in given and parameter.default is parameter.empty:
            raise InputError(f"the option {name} has no default; give it after a colon, as :{name}=VALUE")
    return {name: _typed(name, text, parameters.get(name)) for name, text in given.items()}


def _typed(name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    """An option's value, of the type of its annotation or its default, or else as it looks."""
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
