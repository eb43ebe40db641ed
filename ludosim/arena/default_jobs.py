"""How many workers a function uses when its caller names no number."""

from collections.abc import Iterable

from ludosim.agents.contract import Place, Workers
from ludosim.agents.loading.entries import Entry


def default_jobs(entries: Iterable[Entry]) -> int | None:
    """None means all cores. Processes would play copies of a caller's object, so they must be asked for."""
    agents = (entry.agent for entry in entries)
    if any(agent.workers is Workers.PROCESSES and agent.place is Place.CALLER for agent in agents):
        return 1
    return None
