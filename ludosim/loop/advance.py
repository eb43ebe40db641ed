"""The compiled loop that plays games, a vector of them at a time."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, Batch, zero_unused_rows
from ludosim.engine.dice import face_drawn, kinds_of_die
from ludosim.engine.moves import count_moves, generate_moves
from ludosim.engine.packed import pack, unpack
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.streams import draw, draw_below
from ludosim.engine.turn import awaits_throw, make_move, settle, throw
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import (
    LARGEST_BYTE,
    TRUE,
    Block,
    Lanes,
    Mask,
    Row,
    RowArray,
    filled,
    first_lane,
    lane_count,
    lanes_in,
    minimum,
    narrowed,
    where,
    widened,
)
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.prefetching import prefetch
from ludosim.engine.vector.records import local_copy
from ludosim.engine.vector.threads import add_atomically, count_in_warp
from ludosim.loop.counters import (
    Counters,
    LaneCounters,
    count_squares,
    count_step,
    follow_the_lead,
    load_counters,
    store_counters,
)
from ludosim.loop.decisions import Page, log_decisions
from ludosim.loop.games import ENDED, PLAYING, WAITING, Game, Games
from ludosim.loop.policy import CompiledPolicy, Policies, keep_move_of_random_piece, pick_at_random
from ludosim.loop.scoring import score_moves
from ludosim.rules.board import CORNERS
from ludosim.rules.values import MAX_DICE

# Measuring features costs several plain steps, so lanes that need it wait until more than so many quarters of
# the live ones do. A game does not notice the wait.
_QUARTERS_TO_SCORE = 3
_STEPS_PER_CARRY = 8  # a byte can hold the captures of so many steps
_ANSWER_HASH_MULTIPLIER = 1_000_003

# A GPU's threads share one queue, and count here the games that they have taken. On a CPU it is None.
Taken = NDArray[np.uint32] | None


@compiled_block
class LoadedGames(Block):
    """What each lane holds of its game besides the position. Most rows are as in a GAME record."""

    game = RowArray(1, np.uint32)  # its index among the records
    dice_stream = RowArray(2, np.uint32)
    agent_stream = RowArray(2, np.uint32)
    rolls = RowArray(1, np.uint32)
    captures = RowArray(1, np.uint32)
    recent_rolls = RowArray(1)  # the next rows count since the last carry, in bytes, which are cheaper
    recent_captures = RowArray(1)
    rolls_allowed = RowArray(1)
    entries = RowArray(CORNERS)
    faces = RowArray(MAX_DICE)
    answer = RowArray(1)
    live = RowArray(1)  # mask
    slot = Row()
    throwing = Row()  # mask
    asked = Row()
    status = Row()


@quick_kernel
def advance(
    rulebook: CompiledRules,
    policies: Policies,
    scoring: int,
    games: Games,
    counters: Counters | None,
    log: Page | None,
    queue: NDArray[np.int64],
    max_rolls: int,
    steps: int,
) -> bool:
    """Play the games in `queue` until each has ended or waits for a decider; then return True.

    After `steps` steps, return False with some still PLAYING. A step is a throw if one is due, then a move.
    With `counters` of None, numba compiles a kernel without their branches, so only counted games pay.
    The same holds for `log`, which must have room for so many steps.
    `scoring` is the address of SCORING, if any policy scores.
    """
    return play_queue(rulebook, policies, scoring, games, counters, log, queue, None, max_rolls, steps)


@inlined
def play_queue(
    rulebook: CompiledRules,
    policies: Policies,
    scoring: int | None,
    games: Games,
    counters: Counters | None,
    log: Page | None,
    queue: NDArray[np.int64],
    taken: Taken,
    max_rolls: int,
    steps: int,
) -> bool:
    """Do the work of `advance`, on a core or in one of a GPU's threads."""
    rules = local_copy(rulebook[0])
    batch, loaded, counting = Batch(), LoadedGames(), LaneCounters()
    all_random = _all_random(policies)
    place, free = -1, lanes_in(filled(TRUE))
    for step in range(1, steps + 1):
        while free and place < len(queue):
            place = _next_place(place, taken)
            if place >= len(queue):
                break
            load_lane(rules, games[queue[place]], batch, loaded, first_lane(free), max_rolls)
            loaded.game[0, first_lane(free)] = queue[place]
            if counters is not None:
                load_counters(counters, queue[place], counting, first_lane(free))
            free &= free - 1
            prefetch(games, queue[min(place + 2, len(queue) - 1)])
        if lane_count(free) == WIDTH:
            return True
        zero_unused_rows(rules, batch)
        throw_dice(rules, batch, loaded)
        generate_moves(rules, batch)
        loaded.status = filled(PLAYING)
        ready, choices = loaded.live[0], batch.move_count
        if not all_random:
            ready = consult(rules, batch, loaded, policies, rulebook, scoring, taken)
            choices = count_moves(rules, batch)
        loaded.slot = pick_at_random(rules, batch, loaded.agent_stream, ready, choices)
        if counters is not None:
            count_step(rules, batch, counting.words, loaded.throwing, ready)
            count_squares(rules, batch, counting.words, loaded.slot)
        if log is not None:
            log_decisions(rules, log, batch, loaded.game, loaded.slot, ready)
        play_move(rules, batch, loaded)
        if step % _STEPS_PER_CARRY == 0:
            _carry_counts(loaded, max_rolls)
        stopped = lanes_in(loaded.live[0] if step == steps else loaded.live[0] & (loaded.status != PLAYING))
        if counters is not None:
            follow_the_lead(rules, batch, counting, ready)
            store_counters(counting, loaded.game, counters, stopped)
        store_lanes(rules, batch, loaded, games, stopped)
        free |= stopped
    return False


@inlined
def _next_place(place: int, taken: Taken) -> int:
    if taken is None:
        return place + 1
    return add_atomically(taken, 0, 1)


@inlined
def _count_in_step(mask: Mask, taken: Taken) -> int:
    """Count a mask over the games that step together: the lanes of a vector, or the threads of a warp."""
    if taken is None:
        return lane_count(lanes_in(mask))
    return count_in_warp(mask)


@inlined
def _all_random(policies: Policies) -> bool:
    for index in range(len(policies)):  # noqa: SIM110 (numba has no generators)
        if _narrows_choice(policies[index]):
            return False
    return True


@inlined
def _narrows_choice(policy: CompiledPolicy) -> bool:
    return bool(policy.scores or policy.asks or policy.draws_pieces)


@inlined
def throw_dice(rules: Rulebook, batch: Batch, loaded: LoadedGames) -> None:
    loaded.throwing = awaits_throw(batch) & loaded.live[0]
    for die in range(rules.dice):
        if rules.has_unfair_dice:
            drawn = draw(loaded.dice_stream, loaded.throwing)
            loaded.faces[die] = face_drawn(rules, kinds_of_die(rules, batch), drawn)
        else:
            loaded.faces[die] = draw_below(loaded.dice_stream, loaded.throwing, 6) + 1
    loaded.recent_rolls[0] -= loaded.throwing  # true is -1
    throw(rules, batch, loaded.faces, loaded.throwing)


@inlined
def play_move(rules: Rulebook, batch: Batch, loaded: LoadedGames) -> None:
    loaded.recent_captures[0] += make_move(rules, batch, loaded.slot)
    settle(rules, batch, batch.move_count == 0)
    out_of_throws = awaits_throw(batch) & (loaded.recent_rolls[0] == loaded.rolls_allowed[0])
    loaded.status = where(batch.over | out_of_throws, ENDED, loaded.status)


@inlined
def _carry_counts(loaded: LoadedGames, max_rolls: int) -> None:
    loaded.rolls[0] += widened(loaded.recent_rolls[0])
    loaded.captures[0] += widened(loaded.recent_captures[0])
    loaded.recent_rolls[0] = loaded.recent_captures[0] = filled(0)
    loaded.rolls_allowed[0] = narrowed(minimum(max_rolls - loaded.rolls[0], LARGEST_BYTE))


@inlined
def consult(
    rules: Rulebook,
    batch: Batch,
    loaded: LoadedGames,
    policies: Policies,
    rulebook: CompiledRules,
    address: int | None,
    taken: Taken,
) -> Mask:
    """Let each lane's agent strike out the moves that it would not play. Return the lanes that are ready."""
    loaded.asked = _entry_to_decide(batch, loaded)
    live, answered = loaded.live[0], loaded.answer[0] != NO_SLOT
    deciding = live & (batch.move_count > 1) & ~answered
    for slot in range(rules.slots):
        batch.targets[slot] &= ~answered | (loaded.answer[0] == slot)
    loaded.answer[0] = filled(NO_SLOT)

    scoring = filled(0)
    for entry in range(len(policies)):
        if policies[entry].scores:
            scoring |= deciding & (loaded.asked == entry)
    scores_now = 4 * _count_in_step(scoring, taken) > _QUARTERS_TO_SCORE * _count_in_step(live, taken)
    held_back = filled(0) if scores_now else scoring

    for entry in range(len(policies)):
        policy, lanes = policies[entry], deciding & ~held_back & (loaded.asked == entry)
        if policy.epsilon and _narrows_choice(policy):
            at_random = lanes & (draw(loaded.agent_stream, lanes) < policy.epsilon)
            lanes, scoring = lanes & ~at_random, scoring & ~at_random
        if policy.draws_pieces:
            keep_move_of_random_piece(rules, batch, loaded.agent_stream, lanes)
        if policy.asks:
            loaded.status = where(lanes, WAITING, loaded.status)
    if scores_now:  # passing `rules` in place of `rulebook` would force them out of the registers
        score_moves(address, (rulebook, batch, policies, loaded.asked, scoring))
    return live & ~held_back & (loaded.status == PLAYING)


@inlined
def _entry_to_decide(batch: Batch, loaded: LoadedGames) -> Lanes:
    entry = filled(0)
    for corner in range(CORNERS):
        entry |= loaded.entries[corner] & (batch.turn == corner)
    return entry


@inlined
def load_lane(
    rules: Rulebook, game: Game, batch: Batch, loaded: LoadedGames, lane: int, max_rolls: int
) -> None:
    unpack(rules, game.position, batch, lane)
    for word in range(2):
        loaded.dice_stream[word, lane] = game.dice_stream[word]
        loaded.agent_stream[word, lane] = game.agent_stream[word]
    for corner in range(CORNERS):
        loaded.entries[corner, lane] = game.entries[corner]
    loaded.rolls[0, lane], loaded.captures[0, lane] = game.rolls, game.captures
    loaded.recent_rolls[0, lane] = loaded.recent_captures[0, lane] = 0
    loaded.rolls_allowed[0, lane] = min(max_rolls - int(game.rolls), LARGEST_BYTE)
    loaded.answer[0, lane], loaded.live[0, lane] = game.answer, TRUE
    if game.answer != NO_SLOT:
        game.answers_hash = (int(game.answers_hash) * _ANSWER_HASH_MULTIPLIER + int(game.answer)) & 0xFFFFFFFF
        game.answer = NO_SLOT


@inlined
def store_lanes(rules: Rulebook, batch: Batch, loaded: LoadedGames, games: Games, lanes: int) -> None:
    while lanes:
        lane = first_lane(lanes)
        _store(rules, batch, loaded, lane, games[loaded.game[0, lane]])
        loaded.live[0, lane] = 0
        lanes &= lanes - 1


@inlined
def _store(rules: Rulebook, batch: Batch, loaded: LoadedGames, lane: int, game: Game) -> None:
    pack(rules, batch, lane, game.position)
    for word in range(2):
        game.dice_stream[word] = loaded.dice_stream[word, lane]
        game.agent_stream[word] = loaded.agent_stream[word, lane]
    for die in range(MAX_DICE):
        game.faces[die] = loaded.faces[die, lane] & loaded.throwing[lane]
    game.rolls = loaded.rolls[0, lane] + loaded.recent_rolls[0, lane]
    game.captures = loaded.captures[0, lane] + loaded.recent_captures[0, lane]
    game.slot, game.status, game.asked = loaded.slot[lane], loaded.status[lane], loaded.asked[lane]
