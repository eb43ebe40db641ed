"""What a run would play, and about how long it would take."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import joblib
import pandas as pd

from ludosim.agents.contract import Workers
from ludosim.agents.first_use import Learnable, cores_kept_busy, still_to_learn
from ludosim.arena.fixture import Fixture
from ludosim.arena.workers import seconds_per_game
from ludosim.report.parts import Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import capitalised, counted
from ludosim.runs.config.keys import Config
from ludosim.runs.kind import own_play
from ludosim.runs.plan import Plan
from ludosim.runs.resumable_match import ResumableMatch
from ludosim.runs.run import resumable_matches
from ludosim.runs.store.folder import choose_folder

_TIMED_MATCHES, _TIMED_RECIPES = 24, 12
_SECONDS_FOR_TIMING_RECIPES = 3  # a few of the heuristic's take far longer than the rest, so it times more
_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


@dataclass(repr=False, eq=False)
class RunEstimate(Result):
    """What `run(..., dry_run=True)` returns.

    `matches` is a DataFrame with the variant, line-up, rules and games of each match. `games_to_play` leaves
    out the games that the folder has already; with a precision, it is about the most that are needed.
    `estimated_seconds` comes from a few games that were timed on this machine. It includes
    `learning_seconds`, which `expectimax` and `heuristic` need for rules that are new to them. `folder` is
    where the run would go.

        ludosim.run("quickstart", games=1e8, dry_run=True).estimated_seconds
    """

    matches: pd.DataFrame
    games_to_play: int
    estimated_seconds: float
    folder: Path
    _plan: Plan
    _cores: int
    learning_seconds: float = 0
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        at_most = "at most about " if any(match.precision for match in self._plan.matches.values()) else ""
        names = {"Variant": "variant", "Match": "match", "Rules": "rules"}
        yield Table(self.matches, names, {capitalised(f"{at_most}games"): "games"})
        variants = self.matches["variant"].nunique()
        yield f"Variants: {variants:,}. Games to play: {at_most}{self.games_to_play:,}."
        yield (
            f"Estimated time: about {duration(self.estimated_seconds)} "
            f"on {counted(self._cores, 'core')} of this machine."
        )
        if self.learning_seconds:
            yield f"Of that, the agents take about {duration(self.learning_seconds)} to learn the rules."
        if self._plan.later_stages:
            yield "That is the first stage only. Its results decide the rest, which may take minutes more."
        if own_play(self._plan.config):
            yield "That is the limit. The study stops as soon as it has a verdict, often far sooner."
        yield f"Nothing was written; the run would go to {self.folder}"

    def _json(self) -> dict[str, object]:
        return {
            "matches": self.matches.to_dict("records"),
            "skipped": self._plan.skipped,
            "games_to_play": self.games_to_play,
            "estimated_seconds": self.estimated_seconds,
            "learning_seconds": self.learning_seconds,
            "folder": str(self.folder),
        }


def estimate_run(config: Config, source: Path | None) -> RunEstimate:
    destination = choose_folder(config, source)
    destination.plan.tell_of_skipped()
    matches, cores = (
        resumable_matches(destination),
        min(config.jobs or joblib.cpu_count(), joblib.cpu_count()),
    )
    table = pd.DataFrame(
        [(*each.key, str(each.fixture.rules), each.expected_games) for each in matches],
        columns=["variant", "match", "rules", "games"],
    )
    left, seconds = sum(map(_games_left, matches)), estimate_seconds(matches, cores)
    learning = _learning_seconds(matches, cores)
    return RunEstimate(table, left, seconds + learning, destination.folder, destination.plan, cores, learning)


def _learning_seconds(matches: Sequence[ResumableMatch], cores: int) -> float:
    recipes = still_to_learn(each for match in matches if not match.done for each in match.fixture.recipes)
    by_kind = ([each for each in recipes if type(each) is kind] for kind in set(map(type, recipes)))
    return sum(map(_seconds_on_one_core, by_kind)) / cores_kept_busy(recipes, cores)


def _seconds_on_one_core(recipes: Sequence[Learnable[Any]]) -> float:
    """Some are timed, and stand for the rest."""
    seconds, deadline = [], time.monotonic() + _SECONDS_FOR_TIMING_RECIPES
    for recipe in random.Random(0).sample(recipes, len(recipes)):
        seconds.append(recipe.seconds_to_learn())
        if len(seconds) >= _TIMED_RECIPES and time.monotonic() > deadline:
            break
    return fmean(seconds) * len(recipes)


def _games_left(match: ResumableMatch) -> int:
    return max(0, match.expected_games - match.saved_games)


def estimate_seconds(matches: Sequence[ResumableMatch], cores: int) -> float:
    """A few matches are timed, drawn by their share of the tasks, and stand for the rest."""
    tasks = [_games_left(each) / each.fixture.chunk_games for each in matches]
    if not any(tasks):
        return 0.0
    left = [index for index, count in enumerate(tasks) if count]
    if len(left) <= _TIMED_MATCHES:
        shares = {index: tasks[index] for index in left}
    else:
        picks = Counter(random.Random(0).choices(range(len(tasks)), tasks, k=_TIMED_MATCHES))
        shares = {index: sum(tasks) * count / _TIMED_MATCHES for index, count in picks.items()}
    return sum(share * _task_seconds(matches[index].fixture, cores) for index, share in shares.items())


def _task_seconds(fixture: Fixture, cores: int) -> float:
    cores_used = 1 if fixture.workers is Workers.ONE_PROCESS else cores
    return seconds_per_game(fixture) * fixture.chunk_games / cores_used


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds >= 2 * size), "seconds")
    amount = seconds / _UNITS[unit]
    return f"{amount:,.{0 if amount >= 10 else 1}f} {unit}"
