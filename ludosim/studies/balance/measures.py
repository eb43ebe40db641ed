"""The measures of one set of rules, and whether it is fair. Each bound is wrong with the chance `tail`.

The game is the sampling unit throughout. Where games were cut short, the bounds cover any way that they
could have gone on, so a bound may be infinite.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import HOPE, SQUARES, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import as_arrays
from ludosim.loop.counters import product_name
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.plan import Key, match_seed
from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, UNDEFINED, Estimate, are_many, z_quantile
from ludosim.stats.ratios import Ratio
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.skill import rate_of, skill_edge, strong_wins
from ludosim.studies.balance.wording import SHORT_NAMES, Fairness, Verdict

POWER = 0.8  # A difference is called detectable if a run would see it with this chance.
_TEST_RISK = 0.05


def fixture_to_measure(
    key: Key, rules: Rules, entries: Sequence[Entry], seed: int, max_rolls: int, with_hope: bool = False
) -> Fixture:
    """Each key has dice of its own, so any two are independent. Self-play counts what `measure` reads."""
    lineup, is_self_play = Lineup.of(tuple(entries), rules), len(entries) == 1
    further = ((SQUARES, HOPE) if with_hope else (SQUARES,)) if is_self_play else ()
    return Fixture(rules, lineup, match_seed(seed, *key), max_rolls, is_self_play, further_counts=further)


def measure(
    self_play: MatchResult, against_others: Sequence[MatchResult], clock: Clock, tail: float
) -> dict[str, Estimate]:
    """Estimate each measure that the matches allow, by its name in MEASURES."""
    games, unfinished = self_play.stats["games"], self_play.stats["unfinished"]
    sums, rules = self_play._tally.counter_sums, self_play.rules
    sides = Sides.of(rules)

    def total(name: str) -> int:
        return sums[product_name(name, "games")]

    def a_game(**weights: float) -> Estimate:
        mean = _ratio(self_play, weights, "games", tail)
        return mean._replace(high=math.inf) if unfinished else mean

    def share(part: str, whole: str) -> Estimate:
        so_far = _ratio(self_play, {part: 1}, whole, tail)
        if so_far is UNDEFINED or not are_many(unfinished, games):
            return so_far
        return so_far._replace(low=0, high=1)

    # A game with no winner may yet be a comeback, even if it has not come halfway.
    no_winner = self_play.stats["no_winner"]
    trailers = total("trailers") - total("undecided") + no_winner
    comebacks = rate_of(sides.in_wins(total("comebacks")), no_winner, trailers, tail)
    # A sample's bound is never 0, so no number of games would show that two such rules do not differ.
    cannot_wait = is_yard_unused(rules) and not total("longest_wait")
    seconds = a_game(rolls=clock.throw_seconds, choices=clock.choice_seconds, squares=clock.square_seconds)
    return {
        **dict(edges(self_play, tail)),
        "throws": a_game(rolls=1),
        "turns": a_game(turns=1),
        "median_throws": _quantile(self_play, 0.5, tail),
        "long_throws": _quantile(self_play, 0.95, tail),
        "squares": a_game(squares=1),
        "minutes": seconds.scaled(1 / 60),
        "unfinished": rate_of(unfinished, 0, games, tail),
        **dict(_skill(against_others, tail)),
        "choices": a_game(choices=1).scaled(1 / rules.players),
        "no_move_share": share("no_moves", "rolls"),
        "forced_share": share("forced_moves", "moves"),
        "longest_wait": Estimate(0.0, 0.0, 0.0) if cannot_wait else a_game(longest_wait=1),
        "captures": a_game(captures=1),
        "lead_changes": a_game(lead_changes=1),
        "comebacks": comebacks,
        **dict(_hope(self_play, tail)),
    }


def _hope(result: MatchResult, tail: float) -> Iterator[tuple[str, Estimate]]:
    if HOPE not in result._fixture.further_counts:
        return
    is_cut_short = are_many(result.stats["no_winner"], result.stats["games"])
    for name, part, whole in (
        ("hopeless_share", "hopeless_throws", "losers_throws"),
        ("decided_at", "throws_in_doubt", "watched_throws"),
    ):
        share = _ratio(result, {part: 1}, whole, tail, unit="watched")
        yield name, share._replace(low=0, high=1) if is_cut_short and share is not UNDEFINED else share


def edges(result: MatchResult, tail: float) -> Iterator[tuple[str, Estimate]]:
    even = Sides.of(result.rules).even_rate
    for key in ("order", "seat"):
        for row in result._rows[f"by_{key}"]:
            rate = rate_of(row["wins"], result.stats["no_winner"], result.stats["games"], tail)
            yield f"{key}_{row[key]}_edge", Estimate(*(each - even for each in rate))


def _skill(against_others: Sequence[MatchResult], tail: float) -> Iterator[tuple[str, Estimate]]:
    """`against_others` has the match against the weak player, and then any against the simple ones."""
    if against_simple := against_others[1:]:
        yield "skill_edge", skill_edge(against_simple, tail)
    for against_weak in against_others[:1]:
        wins, even = strong_wins(against_weak, tail), Sides.of(against_weak.rules).even_rate
        dispersion = against_weak._first_entrys_wins.dispersion or 1  # Games that never vary tell nothing.
        to_tell = (games_to_tell(rate, even) for rate in (wins.value, wins.high, wins.low))
        yield "strong_wins", wins
        yield "games_to_tell", Estimate(*to_tell).scaled(dispersion)


def _ratio(
    result: MatchResult, top: Mapping[str, float], bottom: str, tail: float, unit: str = "games"
) -> Estimate:
    """Divide a weighted total of counts by another count. Over "games" it is a mean, and else a share."""

    def sum_of(one: Mapping[str, float], other: Mapping[str, float]) -> float:
        sums = result._tally.counter_sums
        return sum(
            one[first] * other[second] * sums[product_name(first, second)]
            for first in one
            for second in other
        )

    games, below = {unit: 1}, {bottom: 1}
    products = sum_of(top, top), sum_of(top, below), sum_of(below, below)
    ratio = Ratio(sum_of(games, games), sum_of(top, games), sum_of(below, games), *products)
    highest = math.inf if bottom == "games" else 1
    if not ratio.bottom:
        return UNDEFINED
    if ratio.units < FEWEST_FOR_A_MEAN:
        return Estimate(ratio.value, 0, highest)
    return ratio.count_interval(0, tail, highest)


def _quantile(result: MatchResult, share: float, tail: float) -> Estimate:
    """Estimate a quantile of the throws in a game. Order statistics bound it under any distribution."""
    rolls, counts = as_arrays(result._tally.rolls)
    games, so_far = int(counts.sum()), np.cumsum(counts)
    spread = z_quantile(tail) * math.sqrt(games * share * (1 - share)) + 1

    def at(rank: float) -> float:
        return float(rolls[min(int(np.searchsorted(so_far, rank)), len(rolls) - 1)])

    low, high = games * share - spread, games * share + spread
    finished = games - result.stats["unfinished"]
    return Estimate(at(games * share), at(low) if low >= 1 else 0, at(high) if high <= finished else math.inf)


def games_to_tell(rate: float, even: float) -> float:
    """Count the games after which a one-sided test shows this win rate as above even, with chance POWER."""
    if rate <= even:
        return math.inf
    by_chance = z_quantile(_TEST_RISK) * math.sqrt(even * (1 - even))
    return ((by_chance + z_quantile(1 - POWER) * math.sqrt(rate * (1 - rate))) / (rate - even)) ** 2


def mode_figures(
    self_play: MatchResult, against_others: Sequence[MatchResult], clock: Clock, tail: float
) -> dict[str, Estimate]:
    """Give the measures by their names in FIGURES, which are the columns of a table of modes."""
    measured = measure(self_play, against_others, clock, tail)
    named = {SHORT_NAMES.get(name, name): estimate for name, estimate in measured.items()}
    return named | {"largest_edge": largest_edge(self_play, tail)}


def largest_edge(self_play: MatchResult, tail: float) -> Estimate:
    """Estimate the greatest distance from an even share, of any seat or any place in the order of play."""
    found = [edge for _, edge in edges(self_play, tail / (2 * self_play.rules.players))]
    if any(math.isnan(edge.value) for edge in found):
        return UNDEFINED
    return Estimate(
        max(abs(edge.value) for edge in found),
        max(max(edge.low, -edge.high, 0) for edge in found),
        max(max(edge.high, -edge.low) for edge in found),
    )


def fairness(self_plays: Sequence[MatchResult], threshold: float, tail: float) -> str:
    """The first player's self-play gives the verdict, unless another player's finds the opposite."""
    first, *others = (_fairness(largest_edge(each, tail), threshold) for each in self_plays)
    return Verdict.DEPENDS.value if {first, *others} >= set(Fairness) else first


def _fairness(largest: Estimate, threshold: float) -> str:
    if largest.high <= threshold:
        return Fairness.FAIR.value
    return Fairness.UNFAIR.value if largest.low > threshold else Verdict.NOT_KNOWN.value
