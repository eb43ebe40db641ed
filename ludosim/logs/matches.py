"""The histories of a match or a run. Neither keeps its moves, so its games are played again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.workers import Played, chunks_of
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.throws import drawn_faces
from ludosim.logs.histories import DIGIT_VALUES, GAMES_IN_A_BATCH, Histories, Lists, replayed
from ludosim.loop.games import coming_draws
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of
from ludosim.plumbing.progress import progress_bar
from ludosim.report.wording import quoted
from ludosim.runs.load import Run
from ludosim.runs.reproduce.recorded import agents_as_recorded

MOST_GAMES = 10_000_000
_OTHER_GAMES = "An agent now plays otherwise, so these games are not those that were counted."


class _Match(NamedTuple):
    fixture: Fixture
    games: int
    signature: int  # of the games as they were counted


def histories_of_a_match(
    result: MatchResult, first: int | None, jobs: int | None
) -> tuple[Histories, tuple[str, ...]]:
    """Return the histories and any warnings. With `first`, only so many games are taken."""
    return _played_again([_Match(result._fixture, result._tally.games, result._tally.signature)], first, jobs)


def histories_of_a_run(
    run: Run, variant: str | None, first: int | None, jobs: int | None
) -> tuple[Histories, tuple[str, ...]]:
    """Take all the matches of one variant. With `first`, so many games are taken from each."""
    stored = [match for match in run._manifest.matches if not match.screening]
    variants = list(dict.fromkeys(match.variant for match in stored))
    if variant is None and len(variants) > 1:
        raise InputError(
            f"the run has {len(variants):,} variants; name one with `variant`, such as {quoted(variants[0])}"
        )
    label = variant if variant in variants else one_of("variant", variant or variants[0], variants)
    stored = [match for match in stored if match.variant == label]
    agents = agents_as_recorded(run.folder, run._manifest, stored)
    fixtures = list(map(agents.fixture, stored))
    if len({fixture.rules for fixture in fixtures}) > 1:
        raise InputError(
            "the matches of that variant differ in their rules; play the one you want with `match`"
        )
    signatures = run.tables["stats"].set_index(["variant", "match"])["signature"]
    matches = [
        _Match(fixture, match.games, int(signatures[label, match.match].removeprefix("s"), 16))
        for fixture, match in zip(fixtures, stored, strict=True)
    ]
    histories, warnings = _played_again(matches, first, jobs)
    return histories, (*warnings, *(f"Since the run, {change}." for change in agents.changes))


def _played_again(
    matches: Sequence[_Match], first: int | None, jobs: int | None
) -> tuple[Histories, tuple[str, ...]]:
    counts = [min(match.games, first or match.games) for match in matches]
    if sum(counts) > MOST_GAMES:
        raise InputError(f"there are more games than the limit of {MOST_GAMES:,}; take fewer with `first`")
    names = list(dict.fromkeys(entry.label for match in matches for entry in match.fixture.lineup.entries))
    parts, done, are_the_same = [], 0, True
    with progress_bar() as on_progress:
        for match, count in zip(matches, counts, strict=True):
            fixture = replace(match.fixture, counted=False, further_counts=(), luck_adjusted=False)
            executor, signature, start = Executor(jobs or default_jobs(fixture.lineup.entries)), 0, 0
            executor.learn([fixture])
            chunks = chunks_of(
                fixture, 0, count, min(fixture.chunk_games, GAMES_IN_A_BATCH), keep_summaries=True
            )
            for played in executor.play(
                (each._replace(keep_decisions=True) for each in chunks), fixture.workers
            ):
                parts.append(_histories(fixture, names, start, played))
                signature, start = signature + played.tally.signature, start + played.tally.games
                on_progress(done + start, sum(counts), "Playing the games again")
            done += count
            are_the_same &= count < match.games or signature % 2**64 == match.signature
    return Histories.joined(parts), () if are_the_same else (_OTHER_GAMES,)


def _histories(fixture: Fixture, names: list[str], start: int, played: Played) -> Histories:
    summaries, decisions, lineup = played.summaries, played.decisions, fixture.lineup
    assert summaries is not None
    assert decisions is not None
    dealt = fixture.deal(start, len(summaries))
    players = np.array([names.index(entry.label) for entry in lineup.entries], np.int32)
    throws = summaries["rolls"].astype(np.int64)
    histories = Histories(
        fixture.rules,
        names,
        players[np.array(lineup.seatings)[summaries["seating"]]],
        np.ascontiguousarray(dealt["position"]),
        Lists.of(np.arange(throws.sum()), throws),
        Lists.of(decisions["slot"].copy(), np.bincount(decisions["game"], minlength=len(dealt))),
        summaries["places"][:, : fixture.rules.players].copy(),
    )
    return _with_faces(histories, coming_draws(dealt, np.arange(len(dealt)), throws, fixture.rules.dice))


def _with_faces(histories: Histories, draws: NDArray[np.int64]) -> Histories:
    """The throws are rows of `draws` so far. Which face a draw gives may depend on the position."""
    dice = histories.rules.dice

    def as_codes(positions: PackedPositions, rows: NDArray[np.int64]) -> NDArray[np.uint16]:
        faces = drawn_faces(histories.rules, positions, draws.take(rows, axis=0))
        return (faces[:, :dice] @ DIGIT_VALUES[:dice]).astype(np.uint16)

    if compiled_rules(histories.rules)["dice_vary"].item():
        codes = replayed(histories, as_codes)[0].played
    else:  # Any position will do, which saves playing the games.
        codes = as_codes(histories.starts.repeat(histories.throws.lengths), histories.throws.values)
    return replace(histories, throws=histories.throws._replace(values=codes))
