"""Before a run resumes, its plug-ins play a saved chunk again: no hash covers the data that they read."""

from collections.abc import Iterator

from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.tally import Tally
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import log
from ludosim.runs.store.chunks import Span, chunk_stores
from ludosim.runs.store.folder import Destination


def check_plug_ins_unchanged(destination: Destination, executor: Executor) -> None:
    """Raise InputError rather than add one bot's games to another's."""
    for labels, fixture, span, saved in _samples(destination):
        if (now := executor.tally(fixture, *span)) == saved:
            continue
        names = " or ".join(labels)
        if now == executor.tally(fixture, *span):
            raise InputError(
                f"{names} no longer plays as in {destination.folder}, so something that it reads has "
                "changed, such as a model's file; the folder is left alone; choose another --out"
            )
        log.warning(f"{names} does not repeat its play, so a change since the saved games cannot be seen")


def _samples(destination: Destination) -> Iterator[tuple[list[str], Fixture, Span, Tally]]:
    """The first sound chunk of each match that seats a plug-in which no earlier sample did."""
    sampled: set[str] = set()
    stores = chunk_stores(destination.folder, destination.manifest)
    for match, store in zip(destination.plan.matches.values(), stores, strict=True):
        # By spelling, since a sweep of a bot's options keeps its label.
        entries = match.fixture.lineup.entries
        plug_ins = {agent.spelling() or label: label for label, agent in entries if agent.is_plug_in}
        if sampled.issuperset(plug_ins):
            continue
        for span in store.spans():
            if saved := store.read(span):
                sampled.update(plug_ins)
                yield list(plug_ins.values()), match.fixture, span, saved.tally
                break
