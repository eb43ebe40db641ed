"""What a run would play, and about how long it would take."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import joblib

from ludosim.agents.contract import Workers
from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.arena.fixture import Fixture
from ludosim.arena.workers import Chunk, play_chunk
from ludosim.report.formats import as_json
from ludosim.report.terminal import console, table
from ludosim.runs.run import destination_for, saved_matches_of
from ludosim.runs.saved_match import SavedMatch
from ludosim.studies.config.experiment import Config

_TIMED_MATCHES = 24
_TRIAL_SECONDS = 0.02
_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


def print_dry_run(config: Config, source: Path, out: Path | None, jobs: int | None, json: bool) -> None:
    destination = destination_for(config, source, out)
    saved_matches, cores = saved_matches_of(destination), min(jobs or joblib.cpu_count(), joblib.cpu_count())
    rows: list[dict[str, Any]] = [
        each.key._asdict() | {"rules": str(each.match.fixture.rules), "games": each.expected_games}
        for each in saved_matches
    ]
    with prints_to_stderr():
        left, seconds = sum(map(_games_left, saved_matches)), estimate_seconds(saved_matches, cores)
    if json:
        facts = {"games_to_play": left, "estimated_seconds": seconds, "folder": str(destination.folder)}
        print(as_json({"matches": rows, "skipped": destination.plan.skipped} | facts))
        return
    at_most = "at most about " if any(each.match.precision for each in saved_matches) else ""
    cells = [(row["variant"], row["match"], row["rules"], f"{row['games']:,}") for row in rows]
    console().print(table(["variant", "match", "rules"], [f"{at_most}games"], cells))
    print(f"Variants: {len({row['variant'] for row in rows}):,}. Games to play: {at_most}{left:,}.")
    print(f"Estimated time: about {duration(seconds)} with --jobs {cores} on this machine.")
    print(f"Nothing was written; the run would go to {destination.folder}")


def _games_left(saved_matches: SavedMatch) -> int:
    return max(0, saved_matches.expected_games - saved_matches.saved_games)


def estimate_seconds(saved_matches: Sequence[SavedMatch], cores: int) -> float:
    """A few matches are timed, drawn by their share of the tasks, and stand for the rest."""
    tasks = [_games_left(each) / each.match.fixture.chunk_games for each in saved_matches]
    if not any(tasks):
        return 0.0
    left = [index for index, count in enumerate(tasks) if count]
    if len(left) <= _TIMED_MATCHES:
        shares = {index: tasks[index] for index in left}
    else:
        picks = Counter(random.Random(0).choices(range(len(tasks)), tasks, k=_TIMED_MATCHES))
        shares = {index: sum(tasks) * count / _TIMED_MATCHES for index, count in picks.items()}
    return sum(
        share * _task_seconds(saved_matches[index].match.fixture, cores) for index, share in shares.items()
    )


def _task_seconds(fixture: Fixture, cores: int) -> float:
    games = max(1, fixture.chunk_games // 16)
    while True:
        played = play_chunk(Chunk(fixture, 0, games))
        seconds = played.ended - played.began
        if seconds >= _TRIAL_SECONDS or games >= fixture.chunk_games:
            return seconds / games * fixture.chunk_games / (1 if fixture.workers is Workers.CALLER else cores)
        games *= 4


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds >= 2 * size), "seconds")
    amount = seconds / _UNITS[unit]
    return f"{amount:,.{0 if amount >= 10 else 1}f} {unit}"
