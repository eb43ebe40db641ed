"""From a user's object, class or function to the kind of agent that plays it."""

import inspect
from functools import partial
from types import SimpleNamespace
from typing import Any

from numba.extending import is_jitted

from ludosim.agents.contract import Agent
from ludosim.agents.loading.options import arguments_for
from ludosim.agents.plugins.python_bot import PythonBot
from ludosim.agents.plugins.scorer import Scorer
from ludosim.agents.signatures import named_parameters
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import folded

METHODS = ("choose_batch", "choose")
EVALUATE = "evaluate_batch"
DEPTH = "depth"  # an evaluator's option, which goes to the search
_BARE_FUNCTIONS = (*METHODS, EVALUATE)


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
        members[name] = partial(thing, **arguments_for(thing, parameters_of(thing), spec.settings()))
        return agent_of(SimpleNamespace(**members), depth)
    if _is_maker(thing):
        return agent_of(thing(**arguments_for(thing, parameters_of(thing), spec.settings())), depth)
    if spec.options:
        raise InputError(f"a scorer or a ready object takes no options; leave out {spec.options!r}")
    return Scorer(thing) if name == "score" else agent_of(thing, depth)


def _split_depth(thing: Any, spec: AgentSpec) -> tuple[str | None, AgentSpec]:
    """An evaluator's depth, and its own options. Those hold the depth too if it has such a parameter."""
    if plays(thing) or not (has_evaluator(thing) or getattr(thing, "__name__", "") == EVALUATE):
        return None, spec
    depth = next((value for key, value in spec.settings().items() if folded(key) == DEPTH), None)
    return depth, spec if DEPTH in parameters_of(thing) else spec.without_option(DEPTH)


def parameters_of(thing: Any) -> dict[str, inspect.Parameter]:
    """Those that options can set."""
    if getattr(thing, "__name__", "") in _BARE_FUNCTIONS:
        return {
            name: each for name, each in named_parameters(thing).items() if each.default is not each.empty
        }
    return named_parameters(thing) if _is_maker(thing) else {}


def _is_maker(thing: Any) -> bool:
    return isinstance(thing, type) or (inspect.isfunction(thing) and thing.__name__ != "score")
