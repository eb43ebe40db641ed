"""Finding a Python bot's `observe` and `game_over`. An older bot may use those names for something else."""

import inspect
from collections.abc import Callable

from ludosim.agents.signatures import all_parameters
from ludosim.notices import log

_PARAMETERS = {"observe": ("state", "step"), "game_over": ("state",)}
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def optional_method(bot: object, name: str) -> Callable[..., object] | None:
    """The last parameter's name tells `observe(state, step)` from a helper such as `observe(state, seat)`."""
    last = _last_parameter(bot, name)
    if last and (last.kind is last.VAR_POSITIONAL or last.name.split("_")[-1] == _PARAMETERS[name][-1]):
        method: Callable[..., object] = getattr(bot, name)
        return method
    return None


def note_near_misses(bot: object) -> None:
    """Say so where only a parameter's name keeps a method from being called."""
    for name, wanted in _PARAMETERS.items():
        if (last := _last_parameter(bot, name)) and not optional_method(bot, name):
            words = (
                "A bot's method %s will not be called, since it takes `%s`. To have it called, write %s(%s)."
            )
            log.warning(words, name, last.name, name, ", ".join(wanted))


def _last_parameter(bot: object, name: str) -> inspect.Parameter | None:
    """That which would get the last argument, if there is such a method and the arguments fit it."""
    try:
        parameters = all_parameters(getattr(bot, name))
    except Exception:  # it is missing, no function, or a property that raises
        return None
    count = len(_PARAMETERS[name])
    positional = [each for each in parameters if each.kind in _POSITIONAL][:count]
    others = [each for each in parameters if each not in positional and each.kind is not each.VAR_KEYWORD]
    if any(each.default is each.empty and each.kind is not each.VAR_POSITIONAL for each in others):
        return None
    if len(positional) == count:
        return positional[-1]
    return next((each for each in others if each.kind is each.VAR_POSITIONAL), None)
