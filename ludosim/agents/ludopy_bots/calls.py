"""What to call in a ludopy bot's file, and what to pass to it."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from ludosim.agents.plugins.user_code import NOT_THE_USERS
from ludosim.agents.signatures import all_parameters, named_parameters
from ludosim.plumbing.errors import InputError

# What a bot can ask for, and the other names that its parameters may have for each.
OBSERVED = ("dice", "move_pieces", "player_pieces", "enemy_pieces", "player_is_a_winner", "there_is_a_winner")
_FOR_CONSTRUCTORS = ("game", "players", "player_i")
_FOR_DECISIONS = ("observation", *OBSERVED, *_FOR_CONSTRUCTORS)
_OTHER_NAMES = {
    "observation": ["obs"],
    "game": ["g"],
    "player_i": ["player_idx", "player_id", "player_index", "player_number", "ai_player_idx", "agent_idx"],
    "dice": ["die", "dice_roll"],
    "move_pieces": ["movable_pieces", "moveable_pieces", "pieces_to_move"],
}

Values = Mapping[str, Any]  # by the names above


class _Argument(NamedTuple):
    meaning: str | None  # the name of the value to pass, or None to pass the constant
    constant: object = None


class BotCall:
    """How to make the user's bot, and what to pass to it. All is checked before any game."""

    def __init__(self, module: ModuleType, call: str, args: str, options: Mapping[str, object]) -> None:
        call = call or _only_call(module)
        *path, self._name = call.split(".")
        self._owner: Any = module
        for name in path:
            self._owner = _member(self._owner, name)
        function = _member(self._owner, self._name)
        if inspect.isclass(function) or not callable(function):
            raise InputError(f"{call} is no function; name a function or a method, as in call=Bot.act")
        self._is_class = inspect.isclass(self._owner)
        every = all_parameters(function)
        parameters = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        if self._is_class and inspect.isfunction(inspect.getattr_static(self._owner, self._name)):
            parameters = parameters[1:]  # The first is self.
        self._in_order = [
            _meaning(name, _FOR_DECISIONS) or _unknown(name) for name in args.split("+") if args
        ]
        takes_any_number = any(each.kind is each.VAR_POSITIONAL for each in every)
        if len(self._in_order) > len(parameters) and not takes_any_number:
            raise InputError(f"args names {len(self._in_order)} values, but {call} takes {len(parameters)}")
        unused = dict(options)
        of_constructor = list(named_parameters(self._owner).values()) if self._is_class else []
        self._for_making = _arguments(".".join(path), of_constructor, _FOR_CONSTRUCTORS, unused)
        self._for_deciding = _arguments(call, parameters[len(self._in_order) :], _FOR_DECISIONS, unused)
        if unused:
            raise InputError(f"unknown option {next(iter(unused))!r}: the bot has no parameter of that name")

    def new_bot(self, lasting: Values) -> Callable[[Values], Any]:
        """Return a function from the values of a decision to a piece."""
        owner = self._owner(**_filled(self._for_making, lasting)) if self._is_class else self._owner
        function = getattr(owner, self._name)
        return lambda values: function(
            *(values[name] for name in self._in_order), **_filled(self._for_deciding, values)
        )


def _only_call(module: ModuleType) -> str:
    """Among several, a helper could pass for the bot and play unnoticed, so none is picked."""
    calls = list(_possible_calls(module))
    if len(calls) == 1:
        return calls[0]
    choices = f"one of {', '.join(calls)}" if calls else "a function or a method, such as Bot.act"
    raise InputError(f"say what returns the piece to move: add the option call=NAME, with {choices}")


def _possible_calls(module: ModuleType) -> Iterator[str]:
    """Yield the public methods of the user's classes and objects, and the functions that take something."""
    for name, thing in vars(module).items():
        if name.startswith("_") or inspect.ismodule(thing) or not _is_the_users(thing):
            continue
        if inspect.isfunction(thing):
            if all_parameters(thing):
                yield name
            continue
        kind = thing if inspect.isclass(thing) else type(thing)
        methods = inspect.getmembers(kind, lambda each: inspect.isroutine(each) and _is_the_users(each))
        yield from (f"{name}.{method}" for method, _ in methods if not method.startswith("_"))


def _is_the_users(thing: object) -> bool:
    file = getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None)
    return isinstance(file, str) and not file.startswith(NOT_THE_USERS)


def _arguments(
    name: str, parameters: Sequence[inspect.Parameter], known: Sequence[str], unused: dict[str, object]
) -> dict[str, _Argument]:
    """Say what each parameter gets, and take the options that are used for that out of `unused`."""
    arguments = {}
    for parameter in parameters:
        if option := next((each for each in unused if _plain(each) == _plain(parameter.name)), None):
            arguments[parameter.name] = _Argument(None, unused.pop(option))
        elif meaning := _meaning(parameter.name, known):
            arguments[parameter.name] = _Argument(meaning)
        elif parameter.default is parameter.empty:
            in_order = ", or list the arguments, as in args=dice+move_pieces" if "dice" in known else ""
            raise InputError(
                f"cannot tell what to pass to {name} as {parameter.name!r}, which is none of "
                f"{', '.join(known)}; add the option {parameter.name}=VALUE{in_order}"
            )
    return arguments


def _filled(arguments: Mapping[str, _Argument], values: Values) -> dict[str, Any]:
    return {name: values[meaning] if meaning else constant for name, (meaning, constant) in arguments.items()}


def _meaning(name: str, known: Sequence[str]) -> str | None:
    for meaning in known:
        if _plain(name) in map(_plain, [meaning, *_OTHER_NAMES.get(meaning, ())]):
            return meaning
    return None


def _unknown(name: str) -> NoReturn:
    raise InputError(f"args: unknown value {name!r}; choose from {', '.join(_FOR_DECISIONS)}")


def _plain(name: str) -> str:
    """Spell move_pieces and movePieces alike."""
    return re.sub(r"[\W_]", "", name).lower()


def _member(owner: object, name: str) -> Any:
    if not hasattr(owner, name):
        names = [each for each in dir(owner) if not each.startswith("_") and callable(getattr(owner, each))]
        raise InputError(f"call: there is no {name!r}; choose from {', '.join(names) or 'nothing'}")
    return getattr(owner, name)
