"""The devices that play games, and what a GPU cannot play."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.habits import Habits2
from ludosim.agents.builtin.rules_of_thumb import Thumb
from ludosim.agents.contract import Agent
from ludosim.arena.fixture import Fixture
from ludosim.gpu.driver import GpuError
from ludosim.gpu.search import MAX_DEPTH
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules


@contextmanager
def insisting() -> Iterator[None]:
    """Around work that the caller has asked to be done on a GPU."""
    try:
        yield
    except GpuError as fault:
        raise InputError(f"device: {fault}. With the device auto or cpu, the CPU plays instead") from fault


def refuse_obstacles(fixtures: Sequence[Fixture]) -> None:
    """Studies seat `thumb` and `habits` unasked, so beside games for the GPU the CPU may play theirs."""
    spared = (Thumb, Habits2) if not all(map(gpu_obstacle, fixtures)) else ()
    for fixture in fixtures:
        if obstacle := gpu_obstacle(fixture, spared):
            raise GpuError(obstacle)


def gpu_obstacle(fixture: Fixture, spared: tuple[type[Agent], ...] = ()) -> str | None:
    """Why a GPU cannot play these games, if it cannot."""
    if fixture.luck_adjusted:
        return "only the CPU can adjust for luck"
    for label, agent in fixture.lineup.entries:
        if not isinstance(agent, spared) and (obstacle := agent_obstacle(agent, fixture.rules)):
            return f"{label} {obstacle}"
    return None


def agent_obstacle(agent: Agent, rules: Rules) -> str | None:
    if agent.is_plug_in:
        return "is a plug-in, whose code only the CPU can run"
    if not agent.asks(rules):
        return None
    if not isinstance(agent, AnyExpectimax):
        return "chooses by code that only the CPU can run"
    if agent.depth_for(rules) > (deepest := MAX_DEPTH[rules.dice]):
        return f"searches too deep for a GPU, where the limit with dice={rules.dice} is depth {deepest}"
    return None
