"""Random numbers. Each game has its own streams, so it does not depend on how games are spread out.

A stream is xoroshiro64* (Blackman and Vigna), seeded by SplitMix64 (Steele, Lea and Flood).
"""

from typing import TypeVar

import numpy as np

from ludosim.engine.rulebook import HIGHEST_ROLL, RANDOM, Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, Mask, Rows, narrowed, where

Words = TypeVar("Words", int, Lanes)

DICE_STREAM, AGENT_STREAM, STREAMS_PER_GAME = 0, 1, 2
DRAW_BITS = 27  # leaves room in a word to multiply by 32; an outcome's chance is off by under 2^-27

_WORD = 0xFFFFFFFF
_XOROSHIRO_MULTIPLIER = 0x9E3779BB
_SPLITMIX_STEP = np.uint64(0x9E3779B97F4A7C15)
_SPLITMIX_MULTIPLIERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inlined
def splitmix(seed: np.uint64, index: int) -> np.uint64:
    """Output number `index`, from 0, of SplitMix64."""
    bits = np.add(seed, np.multiply(np.uint64(index + 1), _SPLITMIX_STEP))
    bits = np.multiply(bits ^ bits >> np.uint64(30), _SPLITMIX_MULTIPLIERS[0])
    bits = np.multiply(bits ^ bits >> np.uint64(27), _SPLITMIX_MULTIPLIERS[1])
    return np.uint64(bits ^ bits >> np.uint64(31))


@inlined
def seeded(seed: int, game: int, stream: int) -> tuple[int, int]:
    """The two words of a game's stream. The seed is mixed first, so that near seeds share no games."""
    bits = splitmix(splitmix(np.uint64(seed), 0), STREAMS_PER_GAME * game + stream)
    bits = max(bits, np.uint64(1))  # a state of zero would stay zero
    return int(np.int64(bits & np.uint64(_WORD))), int(np.int64(bits >> np.uint64(32)))


@inlined
def next_draw(low: Words, high: Words) -> tuple[Words, Words, Words]:
    """A uniform number of DRAW_BITS bits, and the stream's next two words. For one game or for lanes."""
    draw = (low * _XOROSHIRO_MULTIPLIER & _WORD) >> (32 - DRAW_BITS)
    high ^= low
    return draw, ((low << 26 | low >> 6) ^ high ^ high << 9) & _WORD, (high << 13 | high >> 19) & _WORD


@inlined
def draw(stream: Rows, lanes: Mask) -> Lanes:
    """The next draw of each lane's stream. Only the streams of `lanes` move on."""
    drawn, low, high = next_draw(stream[0], stream[1])
    stream[0] = where(lanes, low, stream[0])
    stream[1] = where(lanes, high, stream[1])
    return drawn


@inlined
def draw_below(stream: Rows, lanes: Mask, limit: Lanes | int) -> Lanes:
    return narrowed(draw(stream, lanes) * limit >> DRAW_BITS)


@inlined
def draw_first_seat(rules: Rulebook, low: int, high: int) -> tuple[int, int, int]:
    """The seat that begins, and the dice stream after it is drawn."""
    if rules.first_player == RANDOM:
        drawn, low, high = next_draw(low, high)
        return drawn * int(rules.players) >> DRAW_BITS, low, high
    first = 0
    contenders = (1 << rules.players) - 1 if rules.first_player == HIGHEST_ROLL else 0
    while contenders & (contenders - 1):
        best, leaders = -1, 0
        for seat in range(rules.players):
            if contenders >> seat & 1:
                drawn, low, high = next_draw(low, high)
                face = drawn * 6 >> DRAW_BITS
                if face > best:
                    first, best, leaders = seat, face, 0
                leaders |= (face == best) << seat
        contenders = leaders
    return first, low, high
