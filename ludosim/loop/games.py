"""Games in progress as records: how they are dealt, and what is kept of them once they end."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT
from ludosim.engine.ending import write_places
from ludosim.engine.packed import PIECE_ROWS, POSITION, PackedPosition, PackedPositions
from ludosim.engine.positions import figures_in
from ludosim.engine.rulebook import CompiledRules, Rulebook, compiled_rules
from ludosim.engine.streams import (
    AGENT_STREAM,
    DICE_STREAM,
    draw_first_seat,
    next_draw,
    seeded,
    splitmix,
)
from ludosim.engine.vector.compiling import inlined, kernel, quick_kernel
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules
from ludosim.rules.sides import reported_ranking
from ludosim.rules.values import MAX_DICE

PLAYING, WAITING, ENDED = range(3)

GAME = np.dtype(
    (
        np.record,
        [
            ("position", POSITION),
            ("dice_stream", np.uint32, 2),
            ("agent_stream", np.uint32, 2),
            ("rolls", np.uint32),
            ("captures", np.uint32),
            ("answers_hash", np.uint32),  # of the slots that deciders chose
            ("entries", np.uint8, CORNERS),  # who sits at each corner
            ("faces", np.uint8, MAX_DICE),  # thrown in the last step, or zeros
            ("slot", np.uint8),  # played in the last step, or NO_SLOT
            ("first", np.uint8),
            ("status", np.uint8),
            ("asked", np.uint8),  # the entry that a WAITING game waits for
            ("answer", np.uint8),  # the slot that the decider chose, or NO_SLOT
        ],
    )
)

SUMMARY = np.dtype(
    (
        np.record,
        [
            ("fingerprint", np.uint64),  # a hash of the game's number and of how it went
            ("rolls", np.uint32),
            ("captures", np.uint32),
            ("places", np.uint8, CORNERS),  # by seat
            ("outcome", np.uint16),  # seating, first seat and places in one number: see `Outcomes`
            ("first", np.uint8),
            ("seating", np.uint8),
        ],
    )
)
# Rules with a `reported_ranking` add each seat's points, distance or score to the summary.
SUMMARY_WITH_FIGURES = np.dtype((np.record, [*SUMMARY.descr, ("figures", np.uint16, CORNERS)]))
PLACE_VALUES = CORNERS + 1

Game: TypeAlias = Any  # one GAME record
Games: TypeAlias = NDArray[Any]
Summaries: TypeAlias = NDArray[Any]

MAX_PLAYOUT_ROLLS = 2_000
_PLAYOUT_KEY = 1  # the games' own streams come from output 0 of the match's seed

Numbers = NDArray[np.int64]


def deal(
    rulebook: CompiledRules,
    openings: PackedPositions,
    seatings: NDArray[np.uint8],
    seed: int,
    start: int,
    count: int,
) -> Games:
    """Deal games `start` to `start + count`. `openings` is indexed by the seat that begins."""
    games = np.zeros(count, GAME)
    _deal(rulebook, openings, seatings, seed, start, games)
    return games


@quick_kernel
def _deal(
    rulebook: CompiledRules,
    openings: PackedPositions,
    seatings: NDArray[np.uint8],
    seed: int,
    start: int,
    games: Games,
) -> None:
    for index in range(len(games)):
        deal_game(rulebook[0], openings, seatings, seed, start + index, games[index])


@inlined
def deal_game(
    rules: Rulebook,
    openings: PackedPositions,
    seatings: NDArray[np.uint8],
    seed: int,
    number: int,
    game: Game,
) -> None:
    """Deal game `number` into a record that holds only zeros."""
    first, low, high = draw_first_seat(rules, *seeded(seed, number, DICE_STREAM))
    game.dice_stream[0], game.dice_stream[1] = low, high
    game.agent_stream[0], game.agent_stream[1] = seeded(seed, number, AGENT_STREAM)
    game.position = openings[first]
    game.first, game.answer = first, NO_SLOT
    seating = number % len(seatings)
    for seat in range(rules.players):
        game.entries[seat * rules.corner_stride] = seatings[seating, seat]


@quick_kernel
def list_waiting(
    games: Games, queue: NDArray[np.int64], entry: int, waiting: NDArray[np.int64], positions: PackedPositions
) -> int:
    """Write the index and position of each game in the queue that waits for the entry, and count them."""
    count = 0
    for place in range(len(queue)):
        game, waiting[count] = games[queue[place]], queue[place]
        count += (game.status == WAITING) & (game.asked == entry)
    for row in range(count):
        positions[row] = games[waiting[row]].position
    return count


def summarise(rules: Rules, games: Games, seating_count: int, start: int) -> Summaries:
    rulebook, summaries = compiled_rules(rules), np.zeros(len(games), SUMMARY)
    _summarise(rulebook, games, seating_count, start, summaries)
    if not reported_ranking(rules):
        return summaries
    extended = np.empty(len(games), SUMMARY_WITH_FIGURES)
    extended[list(SUMMARY.names or ())] = summaries
    extended["figures"] = figures_in(rulebook, games["position"])
    return extended


@quick_kernel
def _summarise(
    rulebook: CompiledRules, games: Games, seating_count: int, start: int, summaries: Summaries
) -> None:
    for index in range(len(games)):
        summarise_game(rulebook[0], games[index], seating_count, start + index, summaries[index])


@inlined
def summarise_game(rules: Rulebook, game: Game, seating_count: int, number: int, summary: Any) -> None:
    """Write a game's summary into a record that holds only zeros."""
    write_places(rules, game.position, summary.places)
    seating = number % seating_count
    outcome = seating * CORNERS + int(game.first)
    for seat in range(CORNERS):
        outcome = outcome * PLACE_VALUES + int(summary.places[seat])
    summary.rolls, summary.captures, summary.first = game.rolls, game.captures, game.first
    summary.seating, summary.outcome = seating, outcome
    summary.fingerprint = _fingerprint(game, number, outcome)


@inlined
def _fingerprint(game: Game, number: int, outcome: int) -> np.uint64:
    counts = splitmix(np.uint64(number), int(np.int64(game.captures) << 24 | np.int64(game.rolls)))
    return splitmix(counts, int(np.int64(game.answers_hash) << 16 | outcome))


@kernel
def playout_seeds(seed: int, games: Numbers, positions: PackedPositions) -> Numbers:
    """Hash the match's seed, the game's number and the position, so that the real dice play no part."""
    seeds = np.empty(len(positions), np.int64)
    for index in range(len(positions)):
        seeds[index] = position_seed(seed, games[index], positions[index])
    return seeds


@inlined
def position_seed(seed: int, game: int, position: PackedPosition) -> int:
    key = splitmix(splitmix(np.uint64(seed), _PLAYOUT_KEY), game)
    key = splitmix(key, position["flags"])
    for row in range(PIECE_ROWS):
        key = splitmix(key, np.int64(position.pieces[row]))  # type: ignore[arg-type]
    return int(np.int64(key >> np.uint64(1)))


@kernel
def deal_playouts(starts: PackedPositions, seeds: Numbers, playouts: int) -> Games:
    """Deal games from each start. Starts with equal seeds get the same dice, playout by playout."""
    games = np.zeros(len(starts) * playouts, GAME)
    for start in range(len(starts)):
        for playout in range(playouts):
            game = games[start * playouts + playout]
            game.dice_stream[0], game.dice_stream[1] = seeded(seeds[start], playout, DICE_STREAM)
            game.agent_stream[0], game.agent_stream[1] = seeded(seeds[start], playout, AGENT_STREAM)
            game.position, game.answer = starts[start], NO_SLOT
    return games


@kernel
def coming_draws(games: Games, rows: Numbers, throws: Numbers, dice: int) -> Numbers:
    """Return the draws for so many coming throws of some games, without moving their streams on."""
    draws, throw = np.empty((throws.sum(), dice), np.int64), 0
    for index in range(len(rows)):
        stream = games[rows[index]].dice_stream
        low, high = int(np.int64(stream[0])), int(np.int64(stream[1]))
        for _ in range(throws[index]):
            for die in range(dice):
                draws[throw, die], low, high = next_draw(low, high)
            throw += 1
    return draws
