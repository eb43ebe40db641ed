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
from ludosim.errors import InputError

METHODS = ("choose_batch", "choose")


def plays(thing: object) -> bool:
    return any(callable(getattr(thing, method, None)) for method in METHODS)


def agent_of(thing: Any) -> Agent:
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
    raise InputError(
        f"{thing!r:.200} is no agent; give a name, a file's path, a numba function, "
        "or an object with choose(state, rng) or choose_batch(observations, mask)"
    )


def build(thing: Any, spec: AgentSpec) -> Agent:
    """The agent of something that a file or a package defines: a class, a function or an object."""
    name = getattr(thing, "__name__", "")
    if name in METHODS:  # a bare function; its file may set `reset` and the like beside it
        neighbours = {
            key: each for key, each in getattr(thing, "__globals__", {}).items() if key not in METHODS
        }
        function = partial(thing, **arguments_for(thing, parameters_of(thing), spec.settings()))
        return agent_of(SimpleNamespace(**neighbours, **{name: function}))
    if _is_maker(thing):
        return agent_of(thing(**arguments_for(thing, parameters_of(thing), spec.settings())))
    if spec.options:
        raise InputError(f"a scorer or a ready object takes no options; leave out {spec.options!r}")
    return Scorer(thing) if name == "score" else agent_of(thing)


def parameters_of(thing: Any) -> dict[str, inspect.Parameter]:
    """Those that options can set."""
    if getattr(thing, "__name__", "") in METHODS:
        return {
            name: each for name, each in named_parameters(thing).items() if each.default is not each.empty
        }
    return named_parameters(thing) if _is_maker(thing) else {}


def _is_maker(thing: Any) -> bool:
    return isinstance(thing, type) or (inspect.isfunction(thing) and thing.__name__ != "score")
