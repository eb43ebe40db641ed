"""Telling the deciders that ask for it of each step of a game, and of its end."""

from collections.abc import Callable, Mapping

from ludosim.agents.contract import Decider
from ludosim.game.state import State
from ludosim.loop.steps import Steps

Tell = Callable[..., None]  # `Watchdog.tell`


def has_observers(deciders: Mapping[int, Decider]) -> bool:
    return any(decider.observe or decider.game_over for decider in deciders.values())


class Observers:
    """Those of game `number`. Make it after the deciders' `begin`."""

    def __init__(self, deciders: Mapping[int, Decider], number: int, tell: Tell) -> None:
        self._of_steps, self._of_the_end = _methods(deciders, "observe"), _methods(deciders, "game_over")
        self._number, self._tell = number, tell

    @property
    def want_steps(self) -> bool:
        return bool(self._of_steps)

    def observe(self, steps: Steps) -> None:
        for entry, observe in self._of_steps.items():
            self._tell(entry, self._number, observe, steps)

    def game_over(self, state: State) -> None:
        for entry, game_over in self._of_the_end.items():
            self._tell(entry, self._number, _without_a_step(game_over), [(state, ())])


def _without_a_step(game_over: Callable[[State], object]) -> Callable[[State, object], object]:
    return lambda state, _: game_over(state)


def _methods(deciders: Mapping[int, Decider], name: str) -> dict[int, Callable[..., object]]:
    """By entry. One object that is entered twice has equal methods, and is told once."""
    methods: dict[int, Callable[..., object]] = {}
    for entry, decider in deciders.items():
        if (method := getattr(decider, name)) and method not in methods.values():
            methods[entry] = method
    return methods
