"""A comparison's figures, as data for JSON."""

import math
from typing import Any

from ludosim.arena.fixture import describe_fixture
from ludosim.arena.result_warnings import MatchFigures, result_warnings
from ludosim.arena.rows import EntryFaults, GameCounts
from ludosim.plumbing.version import versions
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import Estimate
from ludosim.stats.sequential import EVEN, SequentialTest
from ludosim.stats.sequential_lead import Leads, LeadTest
from ludosim.studies.compare.output import verdict_sentence
from ludosim.studies.compare.play import Comparison, Totals

_FEWEST_FOR_A_SAVING = 100  # games; a ratio of two variances is too rough with fewer


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    test, totals = comparison.test, comparison.totals
    fixture, score = totals[0].fixture, totals[0].score
    games = sum(each.games for each in totals)
    shared = {"shared_first": sum(each.shared_first for each in totals)}
    data = {
        "verdict": comparison.verdict.value,
        "new": fixture.lineup.entries[0].label,
        "old": totals[-1].fixture.lineup.entries[1 if len(totals) == 1 else 0].label,
        **score._replace(games=games)._asdict(),
        "no_winner": games - sum(each.score.decided for each in totals),
        **(shared if Sides.of(fixture.rules).may_share_a_win else {}),
        **_plain_share(test, totals[0]).named("win_share"),
        "confidence": test.confidence,
        **dict(test),
        "warnings": tuple(result_warnings(_figures(each, len(totals) > 1) for each in totals)),
        "seed": fixture.seed,
        **describe_fixture(fixture),
        "lineup": f"The two share the seats evenly, in {len(fixture.lineup.seatings)} seatings",
        "versions": versions(),
    }
    if leads := comparison.leads:
        data |= _adjusted(test, totals[0], leads) if len(totals) == 1 else _paired(test, totals, leads)
        data |= {"luck_adjusted": fixture.luck_adjusted, "saving": _saving(totals, leads)}
    return {"sentence": verdict_sentence(data), **data}


def _plain_share(test: SequentialTest, totals: Totals) -> Estimate:
    score = totals.score
    return Estimate(score.wins / score.decided if score.decided else math.nan, *test.interval(score))


def _share(totals: Totals) -> float:
    """Of the games that had a winner, and with any luck taken out."""
    return totals.results / totals.score.decided if totals.score.decided else math.nan


def _adjusted(test: SequentialTest, totals: Totals, leads: Leads) -> dict[str, Any]:
    low, high = (EVEN + bound for bound in LeadTest(test).interval(leads))
    share = Estimate(_share(totals), low, high)
    clipped = Estimate(*(min(max(each, 0.0), 1.0) for each in share))
    return {"plain_win_share": _plain_share(test, totals).value, **clipped.named("win_share")}


def _paired(test: SequentialTest, totals: tuple[Totals, ...], leads: Leads) -> dict[str, Any]:
    new, old = totals
    rules, (_, *opponents) = new.fixture.rules, new.fixture.lineup.entries
    lead = _share(new) - _share(old)
    difference = Estimate(min(max(lead, -1.0), 1.0), *LeadTest(test).interval(leads))
    return {
        "against": [entry.label for entry in opponents],
        "pairs": new.games,
        "old_wins": old.score.wins,
        **_plain_share(test, old).named("old_win_share"),
        **difference.named("difference"),
        "agents": {
            label: agent.identity(rules) for each in totals for label, agent in each.fixture.lineup.entries
        },
        "lineup": f"Both have the same dice and seats: {new.fixture.lineup.describe(rules)}",
    }


def _saving(totals: tuple[Totals, ...], leads: Leads) -> float:
    """The variance of plain wins, in games with dice of their own, over that of the leads."""
    rates = [each.score.wins / each.games for each in totals]
    plain = sum(rate * (1 - rate) for rate in rates)
    variance = leads.own_squares / leads.games - (leads.own / leads.games) ** 2
    may_share = Sides.of(totals[0].fixture.rules).may_share_a_win  # then plain wins vary less than that
    is_known = leads.games >= _FEWEST_FOR_A_SAVING and plain > 0 and variance > 1e-9 and not may_share
    return plain / variance if is_known else math.nan


def _figures(totals: Totals, is_paired: bool) -> MatchFigures:
    fixture, games = totals.fixture, totals.games
    no_winner = games - totals.score.decided
    standings: list[EntryFaults] = [
        {
            "agent": label,
            "timeouts": totals.timeouts[entry],
            "win_rate_worst": totals.wins_of(entry) / games,
            "win_rate_best": (totals.wins_of(entry) + no_winner) / games,
        }
        for entry, (label, _) in enumerate(fixture.lineup.entries)
    ]
    # Only winners count here, so a game that was cut short after it had one is as good as finished.
    stats = GameCounts(games=games, unfinished=0, no_winner=no_winner)
    name = f"The games of {fixture.lineup.entries[0].label}" if is_paired else ""
    return MatchFigures(stats, standings, fixture.max_rolls, fixture.agent_warnings, name=name)
