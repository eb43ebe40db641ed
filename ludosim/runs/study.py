"""A study whose function returns figures of its own, and saves a run folder only if it is given one."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.arena.match import MatchInMemory
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log
from ludosim.plumbing.progress import progress_bar
from ludosim.report.parts import Part, WhereSaved
from ludosim.report.result import Result
from ludosim.runs.config.keys import Config
from ludosim.runs.kind import plan_experiment
from ludosim.runs.plan import Key, Plan
from ludosim.runs.play import executor_for, play_plan


class PlayedStudy(NamedTuple):
    plan: Plan
    results: dict[Key, MatchResult]
    folder: Path | None

    def faults(self) -> tuple[str, ...]:
        """The warnings about every match that is no screening."""
        figures = (
            self.results[key]._figures._replace(name=f"{key.match}, {key.variant}", precision=match.precision)
            for key, match in self.plan.matches.items()
            if not match.is_screening
        )
        return tuple(result_warnings(figures))


def play_study(config: Config) -> PlayedStudy:
    if config.out is not None:
        from ludosim.runs.run import save_study  # It imports pandas, which takes longer than many a study.

        run, plan, results = save_study(config)
        return PlayedStudy(plan, results, run.folder)
    if config.keep_games:
        raise InputError("keep_games: the rows are kept in a run folder; give `out` too")
    plan = plan_experiment(config, Path())
    plan.tell_of_skipped()
    if config.seed is None:
        log.info("Drew the seed %d.", plan.seed)
    note = f"The seed was {plan.seed}. Nothing is saved, since the study was given no folder."
    with noting_on_interrupt(note), executor_for(plan) as executor, progress_bar() as on_progress:
        played = play_plan(
            plan, lambda stage: list(map(MatchInMemory, stage.values())), executor, on_progress
        )
    return PlayedStudy(plan, {key: work.result() for key, work in played.items()}, None)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class StudyResult(Result):
    """The base of what `tournament`, `compare`, `skill` and `handicap` return."""

    seed: int  # the seed, given or drawn
    warnings: tuple[str, ...]  # what a reader of the figures must know
    folder: Path | None  # the run folder, or None without `out`

    @abstractmethod
    def _own_parts(self) -> Iterable[Part]:
        """The parts that the kind's output.py gives."""

    def _parts(self) -> Iterator[Part]:
        yield from self._own_parts()
        yield f"Seed {self.seed}."
        if self.folder:
            yield WhereSaved(f"Written to {self.folder}; open {self.folder / 'report.html'}")

    def _json(self) -> dict[str, Any]:
        return vars(self) | {"folder": self.folder and str(self.folder)}
