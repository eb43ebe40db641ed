"""The change in one measure between variants, and its verdict."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from ludosim.arena.result import MatchResult
from ludosim.rules.sides import Sides
from ludosim.runs.plan import Key
from ludosim.stats.intervals import UNDEFINED, Estimate, are_many, z_quantile
from ludosim.studies.balance.measures import POWER
from ludosim.studies.balance.options import BalanceOptions
from ludosim.studies.balance.skill import player_of, skill_edge, strong_wins
from ludosim.studies.balance.wording import MEASURES, POINTS, Verdict

_DEPEND_ON_SIDES = ("skill_edge", "strong_wins", "comebacks", "hopeless_share", "decided_at")


class Played(NamedTuple):
    """One player's matches in one variant."""

    variant: str
    player: str
    self_play: MatchResult
    # These are against the weak player, then the simple ones, and then any contenders' against those.
    against_others: tuple[MatchResult, ...]

    @property
    def only_checks(self) -> bool:
        """A player that meets no others is there only to check the first player's findings."""
        return not self.against_others

    def games_cut_short(self) -> list[tuple[int, int]]:
        """For each match of this player, count the games that lack what the match measures, and all games."""
        own = self.self_play.stats
        others = (each.stats for each in self.against_others if player_of(each) == self.player)
        return [(own["unfinished"], own["games"]), *((each["no_winner"], each["games"]) for each in others)]

    def loses_to_simpler(self, tail: float) -> bool:
        """A player that loses to a simpler one shows its own faults, and not the room for skill."""
        weak, *simple = self.against_others
        if strong_wins(weak, tail).high < Sides.of(self.self_play.rules).even_rate:
            return True
        return skill_edge(simple, tail).high < 0


def gathered(results: Mapping[Key, MatchResult]) -> list[Played]:
    """Group results by variant and player. The plan puts a player's self-play before its other matches."""
    played: list[Played] = []
    for key, result in results.items():
        if len(result._fixture.lineup.entries) == 1:
            played.append(Played(*key, result, ()))
        else:
            played[-1] = played[-1]._replace(against_others=(*played[-1].against_others, result))
    return played


class Difference(NamedTuple):
    """A row of `differences`, `interactions` or `cross_checks`."""

    variant: str
    player: str
    compared_with: str
    topic: str
    measure: str
    value: float
    base_value: float
    difference: float
    difference_low: float
    difference_high: float
    real: bool
    threshold: float
    matters: bool
    detectable: float
    verdict: str
    # If other players checked the change, these are the least and the most that any player found.
    difference_least: float = math.nan
    difference_most: float = math.nan

    @property
    def question(self) -> tuple[str, str, str]:
        return self.variant, self.compared_with, self.measure


class Comparison(NamedTuple):
    """`subject` is compared with one other variant, or with what several `others` would give together."""

    subject: Played
    base: Played
    others: tuple[Played, ...]


def difference_of(
    comparison: Comparison, name: str, estimates: Sequence[Estimate], tail: float, options: BalanceOptions
) -> Difference:
    subject, base, others = comparison
    involved = [subject, *others, base] if len(others) > 1 else [subject, *others]
    cut_short = [pair for each in involved for pair in each.games_cut_short()]
    in_points = MEASURES[name].unit in POINTS
    expected, difference = _excess(
        estimates, multiply=not in_points and len(others) > 1, add_errors=any(count for count, _ in cut_short)
    )
    threshold = options.threshold / 100 if in_points else options.threshold_percent / 100 * expected
    evens = {Sides.of(each.self_play.rules).even_rate for each in involved}
    if name in _DEPEND_ON_SIDES and len(evens) > 1:
        verdict = Verdict.NOT_COMPARABLE
    elif MEASURES[name].topic == "skill" and any(each.loses_to_simpler(tail) for each in involved):
        verdict = Verdict.TOO_WEAK
    else:
        verdict = _verdict(difference, threshold, by_bounds=any(are_many(*pair) for pair in cut_short))
    return Difference(
        variant=subject.variant,
        player=subject.player,
        compared_with=" + ".join(other.variant for other in others),
        topic=MEASURES[name].topic,
        measure=name,
        value=estimates[0].value,
        base_value=expected,
        **difference.named("difference"),
        real=verdict in (Verdict.MATTERS, Verdict.SMALL),
        threshold=threshold,
        matters=verdict == Verdict.MATTERS,
        detectable=(difference.high - difference.low) / 2 * (1 + z_quantile(1 - POWER) / z_quantile(tail)),
        verdict=verdict.value,
    )


def _excess(estimates: Sequence[Estimate], multiply: bool, add_errors: bool) -> tuple[float, Estimate]:
    """Return what the others' changes to the base would make together, and the subject's excess over that.

    The errors of independent estimates add in squares (Zou's MOVER), but what unfinished games hide does not.
    """
    if multiply:
        if not all(0 < each.value < math.inf for each in estimates):
            return math.nan, UNDEFINED
        logs = [Estimate(*(math.log(end) if end else -math.inf for end in each)) for each in estimates]
        expected, excess = _excess(logs, False, add_errors)
        return math.exp(expected), Estimate(*map(math.expm1, excess)).scaled(math.exp(expected))
    subject, base, *others = estimates
    added = [subject, base.scaled(len(others) - 1)] if len(others) > 1 else [subject]
    expected = math.fsum(each.value for each in others) - sum(each.value for each in added[1:])
    below = [each.value - each.low for each in added] + [each.high - each.value for each in others]
    above = [each.high - each.value for each in added] + [each.value - each.low for each in others]
    down, up = (sum(errors) if add_errors else math.hypot(*errors) for errors in (below, above))
    difference = subject.value - expected
    return expected, Estimate(difference, difference - down, difference + up)


def _verdict(difference: Estimate, threshold: float, by_bounds: bool) -> Verdict:
    """Where many games were cut short, the estimate may be far out, so the bounds must show the size too."""
    within = -threshold <= difference.low and difference.high <= threshold
    if not (difference.low > 0 or difference.high < 0):
        return Verdict.NO_DIFFERENCE if within else Verdict.NOT_KNOWN
    if not by_bounds:
        return Verdict.MATTERS if abs(difference.value) >= threshold else Verdict.SMALL
    if difference.low >= threshold or difference.high <= -threshold:
        return Verdict.MATTERS
    return Verdict.SMALL if within else Verdict.NOT_KNOWN


def cross_checked(found: Difference, checks: Sequence[Difference]) -> Difference:
    """Add the range over all the players, and change the verdict if two of them disagree."""
    changes = [_as_change_of(found, each) for each in (found, *checks) if not math.isnan(each.difference)]
    if not checks or math.isnan(found.difference) or found.verdict == Verdict.NOT_COMPARABLE:
        return found
    values = [change.value for change in changes]
    found = found._replace(difference_least=min(values), difference_most=max(values))
    if any(_disagree(*pair, found.threshold) for pair in combinations(changes, 2)):
        return found._replace(verdict=Verdict.DEPENDS.value, matters=False)
    return found


def _as_change_of(found: Difference, row: Difference) -> Estimate:
    """Players' games differ in length, so a change that counts in per cent is scaled to the same base."""
    change = Estimate(row.difference, row.difference_low, row.difference_high)
    if MEASURES[row.measure].unit in POINTS or not (found.base_value > 0 and row.base_value > 0):
        return change
    return change.scaled(found.base_value / row.base_value)


def _disagree(one: Estimate, other: Estimate, threshold: float) -> bool:
    """Changes disagree if they are clearly apart, by a size that matters, and lead to other conclusions."""
    lower, higher = sorted((one, other))
    gap = higher.value - lower.value
    is_clear = gap > math.hypot(higher.value - higher.low, lower.high - lower.value)
    both_matter_alike = lower.value >= threshold or higher.value <= -threshold
    neither_matters = -threshold < lower.value and higher.value < threshold
    return is_clear and gap >= threshold and not (both_matter_alike or neither_matters)
