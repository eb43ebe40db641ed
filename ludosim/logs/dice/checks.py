"""The tests of an audit. Each gives the chance that the die would look at least so odd."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaincinv, chdtrc

from ludosim.logs.dice.throws import SIX, Die, Faces
from ludosim.report.wording import counted
from ludosim.rules.values import FACES

_LEAST_EXPECTED = 10  # in each cell, for a chi-squared test to hold far out in its tail
_SHORT_WAITS = 8  # longer waits share one cell of the chi-squared test
_LONG_WAIT = 11  # throws without a 6; apps that help a player out mostly do so sooner
_LONGEST_EXACT = 200  # a run that only a loaded die makes; the exact chance of a longer one is too slow
_NEAR_CERTAIN = 0.01  # if a longer run is rarer than this, the chance of having none is taken as 1

Events = NDArray[np.bool_]


class Finding(NamedTuple):
    topic: str
    words: str
    p_value: float


def of_counts(counts: Faces, die: Die) -> Iterator[Finding]:
    """Test the counts of the faces. In this module, no outcome decides which tests run."""
    throws = int(counts.sum())
    for face, count, chance in zip(FACES, counts.tolist(), die.chances, strict=True):
        words = f"the {face} came up in {count:,} of {throws:,} throws, {_expected(throws, chance)}"
        yield Finding("faces", words, _two_sided(count, throws, chance))
    if throws >= _LEAST_EXPECTED / min(die.chances):
        expected = throws * np.array(die.chances)
        usual = f"where about {', '.join(f'{each:,.0f}' for each in expected)} are expected"
        usual = f"{where_expected(expected[0])} each" if die.is_fair else usual
        words = f"the faces 1 to 6 came up {', '.join(map(str, counts))} times, {usual}"
        yield Finding("faces", words, float(chdtrc(len(FACES) - 1, _chi_squared(counts, expected))))


def of_order(faces: Faces, die: Die) -> Iterator[Finding]:
    if len(faces) > 1:
        yield from _dependence(faces, die)
        yield from of_runs([faces], die)
        yield from _lengths_of_waits(faces, die.six)


def of_runs(lists: Sequence[Faces], die: Die) -> Iterator[Finding]:
    """Test the runs within each list, pooled, so that a trick that is played on every player shows."""
    yield _longest("waits", "without a 6", [faces != SIX for faces in lists], 1 - die.six)
    yield _long_waits(lists, die.six)
    yield _longest("runs", "of sixes", [faces == SIX for faces in lists], die.six)
    if die.is_fair:  # or else the chance of a repeat depends on the face
        repeats = [faces[1:] == faces[:-1] for faces in lists]
        yield _longest("runs", "of one face", repeats, die.six, before_the_run=1)
    yield _sixes_after(2, lists, die.six)


def _dependence(faces: Faces, die: Die) -> Iterator[Finding]:
    before, after = faces[:-1], faces[1:]
    if die.is_fair:
        repeats, trials = int((before == after).sum()), len(after)
        words = f"{repeats:,} of {trials:,} throws repeated the one before, {_expected(trials, die.six)}"
        yield Finding("dependence", words, _two_sided(repeats, trials, die.six))
    yield _sixes_after(1, [faces], die.six)
    if len(after) >= _LEAST_EXPECTED / min(die.chances) ** 2:
        pairs = np.bincount((before - 1) * SIX + after - 1, minlength=SIX**2).reshape(SIX, SIX)
        expected = pairs.sum(axis=1, keepdims=True) * pairs.sum(axis=0) / len(after)
        first, second = np.unravel_index(np.argmax(_excess(pairs, expected)), pairs.shape)
        words = (
            f"of all pairs of faces, a {first + 1} and then a {second + 1} strayed most, with "
            f"{pairs[first, second]:,} where about {expected[first, second]:,.0f} are expected"
        )
        yield Finding("dependence", words, float(chdtrc((SIX - 1) ** 2, _chi_squared(pairs, expected))))


def _sixes_after(sixes: int, lists: Sequence[Faces], six: float) -> Finding:
    chances = again = 0
    for faces in lists:
        runs = run_lengths(faces == SIX)
        again += int(np.maximum(runs - sixes, 0).sum())
        chances += int((runs[:-1] >= sixes).sum())
    chances += again
    topic, before = ("dependence", "a 6") if sixes == 1 else ("runs", f"{sixes} sixes in a row")
    words = f"{again:,} of {chances:,} throws after {before} were a 6 again, {_expected(chances, six)}"
    return Finding(topic, words, _two_sided(again, chances, six))


def _longest(
    topic: str, kind: str, lists: Sequence[Events], chance: float, before_the_run: int = 0
) -> Finding:
    longest, trials = max(int(run_lengths(each).max()) for each in lists), [len(each) for each in lists]
    so_long = chance_of_one_so_long(longest, trials, chance)
    so_short = chance_of_none_longer(longest, trials, chance)
    throws = f"{'only ' if so_short < so_long else ''}{counted(longest + before_the_run, 'throw')}"
    return Finding(topic, f"the longest run {kind} had {throws}", min(2 * so_long, 2 * so_short, 1))


def _long_waits(lists: Sequence[Faces], six: float) -> Finding:
    """The wait at the end of a list counts if it is long already."""
    waits = long = 0
    for faces in lists:
        is_long = run_lengths(faces != SIX) >= _LONG_WAIT
        waits += len(is_long) - int(not is_long[-1])
        long += int(is_long.sum())
    chance = (1 - six) ** _LONG_WAIT
    words = f"{long:,} of {waits:,} waits for a 6 took over {_LONG_WAIT} throws, {_expected(waits, chance)}"
    return Finding("waits", words, _two_sided(long, waits, chance))


def _lengths_of_waits(faces: Faces, six: float) -> Iterator[Finding]:
    runs, throws = run_lengths(faces != SIX), len(faces)
    chances = np.append(six * (1 - six) ** np.arange(_SHORT_WAITS), (1 - six) ** _SHORT_WAITS)
    if throws * six * chances.min() >= _LEAST_EXPECTED:
        counts = np.bincount(np.minimum(runs[:-1], _SHORT_WAITS), minlength=len(chances))
        expected = chances * counts.sum()
        wait = int(np.argmax(_excess(counts, expected)))
        length = f"{wait + 1} or more" if wait == _SHORT_WAITS else f"exactly {wait + 1}"
        usual = f"where about {expected[wait]:,.0f} are expected"
        words = f"{counts[wait]:,} waits for a 6 took {length} throws, {usual}"
        yield Finding("waits", words, float(chdtrc(_SHORT_WAITS, _chi_squared(counts, expected))))


def _expected(trials: int, chance: float) -> str:
    return where_expected(trials * chance)


def where_expected(count: float) -> str:
    return f"where about {count:,.{0 if count >= 10 else 1}f} are expected"


def _at_least(hits: int, trials: int, chance: float) -> float:
    return float(betainc(hits, trials - hits + 1, chance)) if hits else 1


def _two_sided(hits: int, trials: int, chance: float) -> float:
    return min(2 * _at_least(hits, trials, chance), 2 * _at_least(trials - hits, trials, 1 - chance), 1)


def _excess(counts: Faces, expected: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """Return each cell's term of chi-squared. A cell in which nothing is expected has a count of 0."""
    return (counts - expected) ** 2 / np.maximum(expected, 1e-12)


def _chi_squared(counts: Faces, expected: NDArray[np.float64] | float) -> float:
    return float(_excess(counts, expected).sum())


def rate_sure_to_show(throws: int, chance: float, level: float, power: float) -> float:
    """Find the least rate of one face that its own test flags at this level with the chance `power`."""
    enough = bisect_left(range(throws + 1), -level / 2, key=lambda hits: -_at_least(hits, throws, chance))
    return float(betaincinv(enough, throws - enough + 1, power)) if enough <= throws else math.nan


def run_lengths(events: Events) -> NDArray[np.int64]:
    """Count the events in a row before each throw that is no event, and then those at the end."""
    return np.diff(np.flatnonzero(~events), prepend=-1, append=len(events)) - 1


def chance_of_one_so_long(length: int, trials: Sequence[int], chance: float) -> float:
    """Bound the chance of a run so long in lists of so many trials. A run begins a list or follows a miss."""
    starts = sum(1 + (count - length) * (1 - chance) for count in trials if count >= length)
    return min(chance**length * starts, 1)


def chance_of_none_longer(length: int, trials: Sequence[int], chance: float) -> float:
    if chance_of_one_so_long(length + 1, trials, chance) < _NEAR_CERTAIN:
        return 1
    return math.prod(_none_longer(length, count, chance) for count in trials)


@lru_cache(maxsize=4096)
def _none_longer(length: int, trials: int, chance: float) -> float:
    """Compute the exact chance of no longer run, by a Markov chain over the length of the current run."""
    if length > _LONGEST_EXACT:  # a bound: none of the stretches of length + 1 trials is one run
        return (1 - chance ** (length + 1)) ** (trials // (length + 1))
    step = np.diag(np.full(length, chance), k=1)
    step[:, 0] = 1 - chance
    return float(np.linalg.matrix_power(step, trials)[0].sum())
