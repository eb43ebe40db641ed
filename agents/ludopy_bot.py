"""Seats a bot that was written for the package ludopy (`pip install ludopy==1.5.0`), unchanged.

    ludosim match agents/ludopy_bot.py:file=my/bot.py,call=Bot.act random --rules ludopy

docs/tasks/play-ludopy-bots.md explains the options.
"""

import copy
import importlib.util
import inspect
import random
import re
import sys
import threading
from contextlib import contextmanager
from functools import lru_cache, reduce
from pathlib import Path

import numpy as np

from ludosim import InputError, Move, PieceNumbers, Rules

try:
    import ludopy
except ImportError as error:
    raise InputError(f"this agent needs another package: pip install ludopy==1.5.0 ({error})") from None

# What a bot can ask for, and the other names that its parameters may have for each.
OBSERVED = (
    "dice",
    "move_pieces",
    "player_pieces",
    "enemy_pieces",
    "player_is_a_winner",
    "there_is_a_winner",
)
OTHER_NAMES = {
    "observation": ["obs"],
    "game": ["g"],
    "players": [],
    "player_i": ["player_idx", "player_id", "player_index", "player_number", "ai_player_idx", "agent_idx"],
    "dice": ["die", "dice_roll"],
    "move_pieces": ["movable_pieces", "moveable_pieces", "pieces_to_move"],
}
FOR_CONSTRUCTORS = ("game", "players", "player_i")
FOR_DECISIONS = ("observation", *OBSERVED, *FOR_CONSTRUCTORS)

# The fields that may differ from the preset `ludopy`. None changes what a move does.
FREE_FIELDS = ("players", "seating", "first_player", "start_out", "entry_tries", "ranking", "turn_seconds")
START, SQUARES_BETWEEN_STARTS, COLOURS = 1, 13, 4
_ONE_AT_A_TIME = threading.Lock()


class LudopyBot:
    """A bot written for ludopy, given as a `file` and the function or method in it to `call`."""

    def __init__(self, file: str, call: str, args: str = "", player: int = 0, **options):
        if player not in range(COLOURS):
            raise InputError(f"player must be 0, 1, 2 or 3, not {player}")
        with _global_luck(0):  # so that each worker gets the same bot, if the file draws its weights
            module = _imported(Path(file).expanduser().absolute())
        self._recipe, self._player = Recipe(module, call, args, options), player
        self.reset()

    def reset(self):
        self._history, self._seats = [], {}

    def observe(self, state, step):
        """A bot learns which seats it holds only as it is asked, so each seat catches up then."""
        if not self._history:
            _check_rules(state.rules)
        self._history.append((state, step))

    def choose(self, state, rng):
        _check_rules(state.rules)
        with _global_luck(int(rng.integers(2**32))):
            if state.turn not in self._seats:
                self._seats[state.turn] = Seat(self._recipe, state.rules, state.turn, self._player)
            return self._seats[state.turn].move(state, self._history)


class Seat:
    """One seat in one game: the user's bot, its ludopy.Game, and the pieces' numbers as it knows them."""

    def __init__(self, recipe, rules, seat, player):
        corners = [rules.square(each, START) // SQUARES_BETWEEN_STARTS for each in range(rules.players)]
        self._players = [(corner - corners[seat] + player) % COLOURS for corner in corners]  # by seat
        if 0 not in self._players:
            raise InputError(f"ludopy cannot leave out its player 0, as player={player} would in these seats")
        self._game = ludopy.Game(ghost_players=[each for each in range(COLOURS) if each not in self._players])
        self._seat, self._player = seat, player
        self._decide = recipe.new_bot(self._lasting())
        self._followed = 0, PieceNumbers()  # one value, which a time-out cannot leave half changed

    def move(self, state, history):
        count, numbers = self._followed[0], copy.copy(self._followed[1])
        for before, step in history[count:]:
            # In ludopy a lone move is asked for too, and the answer says which of equal pieces makes it.
            is_asked = isinstance(step, Move) and before.turn == self._seat and len(before.moves) == 1
            if is_asked:
                self._ask(before, numbers)
            numbers.observe(before, step)
            count += 1
            if is_asked:  # so that a time-out does not have it asked twice
                self._followed = count, copy.copy(numbers)
        self._followed = count, numbers
        return self._ask(state, numbers)

    def _ask(self, state, numbers):
        pieces = numbers.pieces(state)
        observation = self._set_up(pieces, *state.dice)
        observed = dict(zip(OBSERVED, observation, strict=True))
        movable = observed["move_pieces"].tolist()
        piece = self._decide(self._lasting() | observed | {"observation": observation})
        if np.ndim(piece) or piece not in movable:
            raise InputError(f"the ludopy bot chose {piece!r:.200}; return one of move_pieces, {movable}")
        numbers.prefer(int(piece))
        return next(move for move in state.moves if move.source == pieces[self._seat][int(piece)])

    def _set_up(self, pieces, face):
        """Bring the game to this throw, whatever the bot did to it, and return ludopy's own observation."""
        game, players = self._game, self._game.players
        game.reset()
        game.players = players  # a bot may have kept this list
        for each in players:
            each.set_all_pieces_to_home()
        for player, own in zip(self._players, pieces, strict=True):
            players[player].set_pieces(own)
        game.current_player, game.current_dice = self._player, face
        game.round = 2  # its first round has other rules
        game._dice_generator = lambda: None  # for this one throw
        try:
            return game.get_observation()[0]
        finally:
            del game._dice_generator

    def _lasting(self):
        return {"game": self._game, "players": self._game.players, "player_i": self._player}


class Recipe:
    """How to make the user's bot, and what to pass to it. All is checked before any game."""

    def __init__(self, module, call, args, options):
        *path, self._name = call.split(".")
        self._owner = reduce(_member, path, module)
        function = _member(self._owner, self._name)
        if inspect.isclass(function) or not callable(function):
            raise InputError(f"{call} is no function; name a function or a method, as in call=Bot.act")
        self._is_class = inspect.isclass(self._owner)
        parameters = _parameters(function)
        if self._is_class and inspect.isfunction(inspect.getattr_static(self._owner, self._name)):
            parameters = parameters[1:]  # self
        self._in_order = [_meaning(name, FOR_DECISIONS) or _unknown(name) for name in args.split("+") if args]
        if len(self._in_order) > len(parameters) and not _takes_any_number(function):
            raise InputError(f"args names {len(self._in_order)} values, but {call} takes {len(parameters)}")
        unused = dict(options)
        self._for_making = {}
        if self._is_class:
            self._for_making = _sources(".".join(path), _parameters(self._owner), FOR_CONSTRUCTORS, unused)
        self._for_deciding = _sources(call, parameters[len(self._in_order) :], FOR_DECISIONS, unused)
        if unused:
            raise InputError(f"unknown option {next(iter(unused))!r}: the bot has no parameter of that name")

    def new_bot(self, lasting):
        """A function from the values of FOR_DECISIONS to a piece."""
        owner = self._owner(**_arguments(self._for_making, lasting)) if self._is_class else self._owner
        function = getattr(owner, self._name)
        return lambda values: function(
            *(values[name] for name in self._in_order), **_arguments(self._for_deciding, values)
        )


def _sources(name, parameters, known, options):
    """By parameter: the name of a value, or else None and a constant. It takes the options that it uses."""
    sources = {}
    for parameter in parameters:
        if option := next((each for each in options if _plain(each) == _plain(parameter.name)), None):
            sources[parameter.name] = None, options.pop(option)
        elif meaning := _meaning(parameter.name, known):
            sources[parameter.name] = meaning, None
        elif parameter.default is parameter.empty:
            in_order = ", or list the arguments, as in args=dice+move_pieces" if "dice" in known else ""
            raise InputError(
                f"cannot tell what to pass to {name} as {parameter.name!r}, which is none of "
                f"{', '.join(known)}; add the option {parameter.name}=VALUE{in_order}"
            )
    return sources


def _arguments(sources, values):
    return {name: values[meaning] if meaning else constant for name, (meaning, constant) in sources.items()}


def _meaning(name, known):
    for meaning in known:
        if _plain(name) in map(_plain, [meaning, *OTHER_NAMES.get(meaning, ())]):
            return meaning
    return None


def _unknown(name):
    raise InputError(f"args: unknown value {name!r}; choose from {', '.join(FOR_DECISIONS)}")


def _plain(name):
    """The same for move_pieces and movePieces."""
    return re.sub(r"[\W_]", "", name).lower()


def _parameters(function):
    every = inspect.signature(function).parameters.values()
    return [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _takes_any_number(function):
    return any(each.kind is each.VAR_POSITIONAL for each in inspect.signature(function).parameters.values())


def _member(owner, name):
    if not hasattr(owner, name):
        names = [each for each in dir(owner) if not each.startswith("_") and callable(getattr(owner, each))]
        raise InputError(f"call: there is no {name!r}; choose from {', '.join(names) or 'nothing'}")
    return getattr(owner, name)


def _imported(path):
    """Two bots may each have a player.py, so the modules of an earlier one are forgotten first."""
    if not (path.is_file() and path.suffix == ".py"):
        raise InputError(f"file: there is no Python file {path}")
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("_is_of_a_ludopy_bot"):
            del sys.modules[name]
    known, folder = set(sys.modules), str(path.parent)
    spec = importlib.util.spec_from_file_location(f"ludopy_bot_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.invalidate_caches()
    sys.path.insert(0, folder)
    try:
        spec.loader.exec_module(module)
    finally:
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)  # for imports inside functions; last, so that it hides no library
        for name in set(sys.modules) - known:
            top = path.parent / name.partition(".")[0]
            if top.is_dir() or top.with_suffix(".py").is_file():
                sys.modules[name]._is_of_a_ludopy_bot = True
    return module


@lru_cache
def _check_rules(rules):
    needed = [
        f"{field}={value!r}"
        for field, value in Rules.preset("ludopy")
        if field not in FREE_FIELDS and getattr(rules, field) != value
    ]
    if needed:
        raise InputError(
            f"ludopy cannot express these rules, since it always has {', '.join(needed)}; use --rules ludopy"
        )


@contextmanager
def _global_luck(seed):
    """ludopy and its bots draw from the global generators. Seed those, and put them back afterwards."""
    with _ONE_AT_A_TIME:
        of_python, of_numpy = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(of_python)
            np.random.set_state(of_numpy)
