"""Telling the deciders that ask for it of each step of a game, and of its end."""

from collections.abc import Callable, Mapping

from ludosim.agents.contract import Decider
from ludosim.game.state import State
from ludosim.loop.games import Game
from ludosim.loop.steps import last_steps

Tell = Callable[..., None]  # `Watchdog.tell`


def has_observers(deciders: Mapping[int, Decider]) -> bool:
    return any(decider.observe or decider.game_over for decider in deciders.values())


class Observers:
    """Those of game `number`, which starts in `state`. Make it after the deciders' `begin`."""

    def __init__(self, deciders: Mapping[int, Decider], number: int, state: State, tell: Tell) -> None:
        self._of_steps, self._of_the_end = _methods(deciders, "observe"), _methods(deciders, "game_over")
        self._number, self._state, self._tell = number, state, tell

    @property
    def want_steps(self) -> bool:
        return bool(self._of_steps)

    def after_step(self, game: Game) -> None:
        steps, self._state = last_steps(self._state, game)
        for state, step in steps:
            for entry, observe in self._of_steps.items():
                self._tell(entry, self._number, observe, state, step)

    def game_over(self, state: State) -> None:
        for entry, game_over in self._of_the_end.items():
            self._tell(entry, self._number, game_over, state)


def _methods(deciders: Mapping[int, Decider], name: str) -> dict[int, Callable[..., object]]:
    """By entry. One object that is entered twice has equal methods, and is told once."""
    methods: dict[int, Callable[..., object]] = {}
    for entry, decider in deciders.items():
        if (method := getattr(decider, name)) and method not in methods.values():
            methods[entry] = method
    return methods
