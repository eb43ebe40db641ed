"""The tables that come from watching the strong player's games, in batches that the cores share."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.workers import on_threads
from ludosim.plumbing.progress import progress_bar
from ludosim.runs.config.variants import BASE
from ludosim.studies.guide import observed
from ludosim.studies.guide.captures import add_captures
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import SelfPlay
from ludosim.studies.guide.text import as_searcher
from ludosim.studies.guide.worth import WhatIf

MOST_WATCHED = 100_000  # these games are not saved
_BATCH_GAMES = 2048  # with one die. Each batch has dice of its own, so the tables depend on this


class _Batch(NamedTuple):
    variant: str
    fixture: Fixture
    first: int
    games: int


def watched_tables(matches: Mapping[str, MatchResult], cores: int) -> dict[str, pd.DataFrame]:
    """By variant, watch as many games as its match has, on dice that come from the match's seed."""
    batches = [batch for variant, match in matches.items() for batch in _batches(variant, match)]
    by_variant: dict[str, GameMeans] = defaultdict(GameMeans)
    done, total = 0, sum(batch.games for batch in batches)
    with progress_bar() as on_progress:
        for batch, means in zip(batches, on_threads(_watch, batches, cores), strict=True):
            by_variant[batch.variant].extend(means)
            done += batch.games
            on_progress(done, total, f"Studying {done:,} of {total:,} games")
    return _stacked(by_variant)


def _batches(variant: str, match: MatchResult) -> Iterator[_Batch]:
    games, size = min(match.stats["games"], MOST_WATCHED), _BATCH_GAMES // match.rules.dice**2
    for first in range(0, games, size):
        yield _Batch(variant, match._fixture, first, min(size, games - first))


def _watch(batch: _Batch, cancel: threading.Event) -> GameMeans:
    fixture, means = batch.fixture, GameMeans()
    rng = np.random.default_rng([fixture.seed, batch.first, 1])
    play = SelfPlay(fixture.rules, batch.games, rng, as_searcher(fixture.lineup.entries[0].agent), cancel)
    _add_observations(means, play, in_full=batch.variant == BASE)
    return means


def _add_observations(means: GameMeans, play: SelfPlay, in_full: bool) -> None:
    what_if = WhatIf(play)
    add_captures(means, play)
    what_if.add_safe_squares(means)
    what_if.add_pairs(means)
    observed.add_choices(means, play)
    if in_full:
        what_if.add_pieces(means)
        what_if.add_distances(means)
        if play.rules.teams:
            what_if.add_teamwork(means)
        observed.add_squares(means, play)
        observed.add_standing(means, play)


def _stacked(by_variant: Mapping[str, GameMeans]) -> dict[str, pd.DataFrame]:
    stacks: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    for variant, means in by_variant.items():
        for name, table in means.tables().items():
            stacks[name][variant] = table
    return {
        name: pd.concat(stack, names=["variant"]).reset_index("variant").reset_index(drop=True)
        for name, stack in stacks.items()
    }
