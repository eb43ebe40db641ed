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
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import MOVER, flag, pieces_of
from ludosim.features.move_arrays import Moves, decisions_and_slots, starts_in_danger
from ludosim.features.move_features import Feature
from ludosim.plumbing.progress import progress_bar
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of, corners
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import Choices, SelfPlay
from ludosim.studies.guide.text import as_searcher
from ludosim.studies.guide.trails import Array
from ludosim.studies.guide.worth import WhatIf, add_captures

MOST_WATCHED = 100_000  # The watched games are not saved, so there is a limit to them.
_BATCH_GAMES = 2048  # This is for one die. Each batch has dice of its own, so the tables depend on its size.

LEAD_STEP, MOST_LEAD = 20, 100  # Leads are counted in squares.


class _Batch(NamedTuple):
    variant: str
    fixture: Fixture
    first: int
    games: int


def watched_tables(matches: Mapping[str, MatchResult], cores: int) -> dict[str, pd.DataFrame]:
    """Watch as many games of each variant as its match has, on dice that come from the match's seed."""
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
    what_if = WhatIf(play)
    add_captures(means, play)
    what_if.add_safe_squares(means)
    what_if.add_pairs(means)
    _add_choices(means, play)
    if batch.variant == BASE:
        what_if.add_pieces(means)
        what_if.add_distances(means)
        if play.rules.teams:
            what_if.add_teamwork(means)
        add_squares(means, play)
        add_standing(means, play)
    return means


def _stacked(by_variant: Mapping[str, GameMeans]) -> dict[str, pd.DataFrame]:
    stacks: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    for variant, means in by_variant.items():
        for name, table in means.tables().items():
            stacks[name][variant] = table
    return {
        name: pd.concat(stack, names=["variant"]).reset_index("variant").reset_index(drop=True)
        for name, stack in stacks.items()
    }


def lead_for_a_piece_home(rules: Rules) -> int:
    """Return what a piece home adds to a lead on top of its squares, where points decide the game."""
    return rules.home_points if rules.turn_limit != "off" and rules.ranking == "points" else 0


def add_squares(means: GameMeans, play: SelfPlay) -> None:
    games, targets, got_home, sent_back = play.trails.landings(Geometry.of(play.rules).homes)
    places = np.arange(START, Geometry.of(play.rules).places[-1] + 1)
    every_game, every_place = np.arange(play.games).repeat(len(places)), np.tile(places, play.games)
    for column, (game, progress) in (("landings", (games, targets)), ("captures", play.trails.captures())):
        counts = np.bincount(game * len(places) + progress - START, minlength=len(every_game))
        means.add("squares", column, every_game, counts / play.rules.players, progress=every_place)
    # Once a game is won, a piece that is still travelling has failed to get home.
    known = got_home | sent_back | play.win_shares[games].any(axis=1)
    means.add("squares", "home_rate", games[known], got_home[known], progress=targets[known].astype(int))


def add_standing(means: GameMeans, play: SelfPlay) -> None:
    """Observe who won from which standing, for one seat that is drawn in each position."""
    rules, geometry, sample = play.rules, Geometry.of(play.rules), play.before_throws()
    games, positions = sample.where(play.win_shares[sample.games].any(axis=1))
    rows, seated = np.arange(len(games)), np.array(corners(rules))
    pieces, padding = pieces_of(positions), PIECES - rules.pieces
    home = np.isin(pieces, [*geometry.homes, geometry.home]).sum(axis=2) - padding
    distance = geometry.distance[pieces].sum(axis=2) - padding * geometry.home
    distance += home * lead_for_a_piece_home(rules)
    sides = Sides.of(rules)
    allies = sides.are_allied(np.arange(CORNERS)[:, None], np.arange(CORNERS))
    home, distance = home @ allies, distance @ allies
    seats = play.rng.integers(rules.players, size=len(games))
    in_order = seated[(seats[:, None] + np.arange(sides.count)) % rules.players]
    colours = (in_order - flag(positions["flags"], MOVER)[:, None]) % CORNERS
    home, distance = home[rows[:, None], colours], distance[rows[:, None], colours]
    won, lead = play.win_shares[games, in_order[:, 0]], distance[:, 0] - distance[:, 1:].max(axis=1)
    rounded = np.sign(lead) * np.minimum((abs(lead) + LEAD_STEP // 2) // LEAD_STEP * LEAD_STEP, MOST_LEAD)
    means.add("win_by_lead", "win_rate", games, won, lead=rounded)
    means.add("win_by_home", "win_rate", games, won, home=home[:, 0], rival_home=home[:, 1:].max(axis=1))


def _add_choices(means: GameMeans, play: SelfPlay) -> None:
    """Observe the choices to enter or capture. With several dice both can often be done, so none count."""
    choices = play.choices()
    enters, captures = (
        (choices.features[..., feature] != 0) & (play.rules.dice == 1)
        for feature in (Feature.ENTERS, Feature.CAPTURE)
    )
    for move, marked in {"enter": enters, "capture": captures}.items():
        _add_gains(means, "choices", choices, marked, move=np.full(len(marked), move))
    moves = Moves.of(play.rules, choices.positions)
    threatened = np.isin(np.arange(len(enters)), decisions_and_slots(moves)[0][starts_in_danger(moves)])
    situation = np.select([(captures & ~enters).any(axis=1), threatened], ["capture", "danger"], "quiet")
    out = ((choices.pieces != YARD) & (choices.pieces != board_of(play.rules).home)).sum(axis=1)
    _add_gains(means, "entering", choices, enters, situation=situation, pieces_out=out)


def _add_gains(means: GameMeans, table: str, choices: Choices, marked: Array, **keys: Array) -> None:
    """Compare the best marked move with the best other move, in the decisions that have both."""
    best, other = (np.where(moves, choices.chances, -1).max(axis=1) for moves in (marked, ~marked))
    both = (best >= 0) & (other >= 0)
    games, gains, keys = choices.games[both], (best - other)[both], {key: keys[key][both] for key in keys}
    means.add(table, "gain", games, gains, **keys)
    means.add(table, "chosen_rate", games, gains > 0, **keys)
