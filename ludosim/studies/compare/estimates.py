"""The figures of a comparison of a fixed length. Nothing stopped it early, so they are plain estimates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ludosim.arena.paired import each_game, paired_difference
from ludosim.arena.result import MatchResult
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, adjusted_mean, bounded_mean
from ludosim.stats.sequential import EVEN, Verdict
from ludosim.studies.compare.options import CompareOptions
from ludosim.studies.compare.output import ON_AVERAGE


def estimated_rows(results: Sequence[MatchResult], options: CompareOptions) -> list[dict[str, Any]]:
    """Make the table `comparison`: a row for each opponent, and for several a last row with their mean."""
    margin, labels = float(options.margin), [_labels(each) for each in results]
    setting = {
        "confidence": 1 - 2 * TAIL,
        "margin": margin,
        "luck_adjusted": options.luck_adjusted,
        "rules": str(results[0].rules),
        "fixed_length": True,
    }
    if options.against is None:
        share = _adjusted_share(results[0]) if options.luck_adjusted else _share(results)
        lead = Estimate(*(each - EVEN for each in share))
        row = {"verdict": _verdict(lead, margin), **_counts(results), **share.named("win_share")}
        return [{"new": labels[0][0], "old": labels[0][1], **row, **setting}]
    pairs = list(zip(results[::2], results[1::2], strict=True))
    groups = [(own[1], [pair]) for own, pair in zip(labels[::2], pairs, strict=True)]
    groups += [(ON_AVERAGE, pairs)] if len(pairs) > 1 else []
    agents = {"new": labels[0][0], "old": labels[1][0]}
    return [{**agents, "against": name, **_paired(group, margin), **setting} for name, group in groups]


def _labels(result: MatchResult) -> list[str]:
    return [entry.label for entry in result._fixture.lineup.entries]


def _paired(pairs: Sequence[tuple[MatchResult, MatchResult]], margin: float) -> dict[str, Any]:
    new, old = zip(*pairs, strict=True)
    difference = paired_difference(pairs)
    return {
        "verdict": _verdict(difference, margin),
        "pairs": sum(each._tally.games for each in new),
        **_counts([*new, *old]),
        **_share(new).named("win_share"),
        **_share(old).named("old_win_share"),
        **difference.named("difference"),
    }


def _counts(results: Sequence[MatchResult]) -> dict[str, int]:
    return {
        "games": sum(each._tally.games for each in results),
        "no_winner": sum(each._first_entrys_wins.undecided for each in results),
    }


def _share(results: Sequence[MatchResult]) -> Estimate:
    """Estimate the first entry's mean share of wins in matches that have the same dice."""
    rates = [each._first_entrys_wins.rate() for each in results]
    if len(rates) == 1:
        return rates[0]
    games = list(map(each_game, results))
    won = np.mean(
        [each.parts_won / np.maximum(each.parts_won + each.parts_lost, 1) for each in games], axis=0
    )
    in_doubt = np.mean([each.in_doubt for each in games], axis=0)
    low, high = (bounded_mean(shares, np.ones(len(won)), 0, 1) for shares in (won, won + in_doubt))
    return Estimate(float(np.mean([rate.value for rate in rates])), low.low, high.high)


def _adjusted_share(result: MatchResult) -> Estimate:
    games = each_game(result)
    if games.in_doubt.all():
        return UNDEFINED
    low, high = (adjusted_mean(shares, 0, 1) for shares in (games.result, games.result + games.in_doubt))
    return Estimate(min(max(games.share_won, 0), 1), low.low, high.high)


def _verdict(lead: Estimate, margin: float) -> str:
    if lead.low > 0:
        return Verdict.BETTER.value
    if lead.high < 0:
        return Verdict.WORSE.value
    return (Verdict.WITHIN_MARGIN if -margin < lead.low and lead.high < margin else Verdict.UNDECIDED).value
