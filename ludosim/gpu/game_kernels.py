"""What one thread does for games. Each kernel takes the thread's number and the rulebook first."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.ending import colour_of, figure_of
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.records import local_copy
from ludosim.engine.vector.threads import add_atomically
from ludosim.gpu.kernel import Count, Games, Numbers, Positions
from ludosim.loop.advance import play_queue
from ludosim.loop.counters import new_counters
from ludosim.loop.games import PLAYING, SUMMARY, Game, deal_game, summarise_game
from ludosim.loop.policy import compiled_policies
from ludosim.rules.board import CORNERS

AS_DRAWN = -1  # in place of a first seat

# The rows of a table that counts the games with each value. Figures have a row for each entry.
OUTCOMES, ROLLS, CAPTURES, FIGURES = range(4)
VALUES = 1 << 16  # in a row of the table; the last also counts all larger values
TABLE = np.empty((0, VALUES), np.uint32)
SIGNATURE_PARTS = 1024  # threads that add to one number would wait for each other

_BLANK_SUMMARY = np.zeros(1, SUMMARY)


def deal(
    thread: int,
    rulebook: CompiledRules,
    games: Games,
    openings: Positions,
    seatings: Annotated[NDArray[np.uint8], np.empty((0, CORNERS), np.uint8)],
    starts: Positions,
    seed: int,
    start: int,
    first_seat: int,
) -> None:
    """`starts` is empty, or has a position for each game."""
    game = games[thread]
    deal_game(rulebook[0], openings, seatings, seed, start + thread, game)
    if first_seat != AS_DRAWN:
        game.first = first_seat
    if len(starts):
        game.position = starts[thread]


def list_playing(thread: int, rulebook: CompiledRules, games: Games, queue: Numbers, count: Count) -> None:
    if games[thread].status == PLAYING:
        queue[add_atomically(count, 0, 1)] = thread


def play(
    thread: int,
    rulebook: CompiledRules,
    policies: Annotated[NDArray[Any], compiled_policies([])],
    scoring: int,
    games: Games,
    counters: Annotated[NDArray[np.uint32], new_counters(0)],
    queue: Numbers,
    taken: Count,
    max_rolls: int,
    steps: int,
) -> None:
    """The kernel is compiled without `scoring` if no policy scores, and without unwanted `counters`."""
    play_queue(rulebook, policies, scoring, games, counters, None, queue, taken, max_rolls, steps)


def tally(
    thread: int,
    rulebook: CompiledRules,
    games: Games,
    table: Annotated[NDArray[np.uint32], TABLE],
    signature: Numbers,
    seating_count: int,
    start: int,
    first_counted: int,
) -> None:
    """`start` is the number of the array's first game, and `first_counted` that of thread 0's game."""
    number = first_counted + thread
    rules, game, summary = rulebook[0], games[number - start], local_copy(_BLANK_SUMMARY[0])
    summarise_game(rules, game, seating_count, number, summary)
    add_atomically(signature, thread % SIGNATURE_PARTS, summary.fingerprint)
    add_atomically(table[OUTCOMES], summary.outcome, 1)
    add_atomically(table[ROLLS], min(summary.rolls, VALUES - 1), 1)
    add_atomically(table[CAPTURES], min(summary.captures, VALUES - 1), 1)
    has_winner = False
    for seat in range(rules.players):
        has_winner |= summary.places[seat] == 1
    if has_winner:
        for row in range(FIGURES, len(table)):
            add_atomically(table[row], _figure_of_entry(rules, game, row - FIGURES), 1)


@inlined
def _figure_of_entry(rules: Rulebook, game: Game, entry: int) -> int:
    total = 0
    for seat in range(rules.players):
        if game.entries[seat * rules.corner_stride] == entry:
            total += figure_of(rules, game.position, colour_of(rules, game.position, seat))
    return total
