"""The tests of an audit. Each gives the chance that fair dice would look at least so odd."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, bdtrc, betaincinv, chdtrc

from ludosim.rules.rules import FACES

SIX, FAIR = FACES[-1], 1 / len(FACES)
_LEAST_EXPECTED = 10  # in each cell, for a chi-squared test to hold far out in its tail
_SHORT_WAITS = 8  # longer ones share a cell

Faces = NDArray[np.int64]


class Finding(NamedTuple):
    topic: str
    words: str
    p_value: float


def findings(faces: Faces, is_in_order: bool) -> Iterator[Finding]:
    """Which tests there are depends only on how many throws there are."""
    yield from _faces(faces)
    if is_in_order and len(faces) > 1:
        yield from _dependence(faces)
        yield from _waits(faces)


def _faces(faces: Faces) -> Iterator[Finding]:
    counts, throws = np.bincount(faces, minlength=SIX + 1)[1:], len(faces)
    for face, count in zip(FACES, counts.tolist(), strict=True):
        words = f"the {face} came up in {count:,} of {throws:,} throws, {_expected(throws)}"
        yield Finding("faces", words, _two_sided(count, throws))
    if throws >= _LEAST_EXPECTED / FAIR:
        words = f"the faces 1 to 6 came up {', '.join(map(str, counts))} times, {_expected(throws)} each"
        yield Finding("faces", words, float(chdtrc(len(FACES) - 1, _chi_squared(counts, throws * FAIR))))


def _dependence(faces: Faces) -> Iterator[Finding]:
    before, after = faces[:-1], faces[1:]
    repeats = int((before == after).sum())
    words = f"{repeats:,} of {len(after):,} throws repeated the one before, {_expected(len(after))}"
    yield Finding("dependence", words, _two_sided(repeats, len(after)))
    sixes, again = int((before == SIX).sum()), int((after[before == SIX] == SIX).sum())
    words = f"{again:,} of {sixes:,} throws after a 6 were a 6 again, {_expected(sixes)}"
    yield Finding("dependence", words, _two_sided(again, sixes))
    if len(after) >= _LEAST_EXPECTED / FAIR**2:
        pairs = np.bincount((before - 1) * SIX + after - 1, minlength=SIX**2).reshape(SIX, SIX)
        expected = pairs.sum(axis=1, keepdims=True) * pairs.sum(axis=0) / len(after)
        first, second = np.unravel_index(np.argmax(_excess(pairs, expected)), pairs.shape)
        words = (
            f"of all pairs of faces, a {first + 1} and then a {second + 1} strayed most, with "
            f"{pairs[first, second]:,} where about {expected[first, second]:,.0f} are expected"
        )
        yield Finding("dependence", words, float(chdtrc((SIX - 1) ** 2, _chi_squared(pairs, expected))))


def _waits(faces: Faces) -> Iterator[Finding]:
    runs = np.diff(np.flatnonzero(faces == SIX), prepend=-1, append=len(faces)) - 1
    longest, throws = int(runs.max()), len(faces)
    # So long a run begins with the first throw, or after one of the sixes.
    at_most = (1 - FAIR) ** longest * (1 + (throws - longest) * FAIR)
    yield Finding("waits", f"the longest run without a 6 had {longest:,} throws", min(at_most, 1))
    chances = np.append(FAIR * (1 - FAIR) ** np.arange(_SHORT_WAITS), (1 - FAIR) ** _SHORT_WAITS)
    if throws * FAIR * chances.min() >= _LEAST_EXPECTED:
        counts = np.bincount(np.minimum(runs[:-1], _SHORT_WAITS), minlength=len(chances))
        expected = chances * counts.sum()
        wait = int(np.argmax(_excess(counts, expected)))
        length = f"{wait + 1} or more" if wait == _SHORT_WAITS else f"exactly {wait + 1}"
        usual = f"where about {expected[wait]:,.0f} are expected"
        words = f"{counts[wait]:,} waits for a 6 took {length} throws, {usual}"
        yield Finding("waits", words, float(chdtrc(_SHORT_WAITS, _chi_squared(counts, expected))))


def _expected(throws: int) -> str:
    return f"where about {throws * FAIR:,.{0 if throws >= 60 else 1}f} are expected"


def _two_sided(hits: int, throws: int) -> float:
    if not throws:
        return 1
    return min(2 * float(min(bdtr(hits, throws, FAIR), bdtrc(hits - 1, throws, FAIR))), 1)


def _excess(counts: Faces, expected: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """Nothing is counted where nothing is expected."""
    return (counts - expected) ** 2 / np.maximum(expected, 1e-12)


def _chi_squared(counts: Faces, expected: NDArray[np.float64] | float) -> float:
    return float(_excess(counts, expected).sum())


def rate_sure_to_show(throws: int, level: float, power: float) -> float:
    """The least rate of one face that its own test would call at this level, with the chance `power`."""
    enough = bisect_left(
        range(throws + 1), -level / 2, key=lambda hits: -float(bdtrc(hits - 1, throws, FAIR))
    )
    return float(betaincinv(enough, throws - enough + 1, power)) if enough <= throws else math.nan
