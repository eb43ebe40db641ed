"""A Python bot's `observe` and `game_over`."""

from collections.abc import Callable

from ludosim.agents.signatures import signature_of
from ludosim.plumbing.errors import InputError

_PARAMETERS = {"observe": ("state", "step"), "game_over": ("state",)}


def optional_method(bot: object, name: str) -> Callable[..., object] | None:
    """An attribute that is no method, such as a flag `game_over`, is the bot's own business."""
    method = getattr(bot, name, None)
    return method if callable(method) else None


def check_optional_methods(bot: object) -> None:
    for name, parameters in _PARAMETERS.items():
        if method := optional_method(bot, name):
            try:
                signature_of(method).bind(*parameters)
            except TypeError:
                raise InputError(
                    f"ludosim calls {name}({', '.join(parameters)}), which this bot's {name} cannot take; "
                    "give it those parameters, or another name if it has another purpose"
                ) from None
