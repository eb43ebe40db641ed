"""A comparison's figures."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import MatchFigures
from ludosim.arena.rows import EntryFaults, GameCounts
from ludosim.arena.tally import Outcomes
from ludosim.report.wording import listed
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import Estimate
from ludosim.stats.sequential import EVEN
from ludosim.stats.sequential_lead import Leads, LeadTest
from ludosim.studies.compare.leads import Judge
from ludosim.studies.compare.options import CompareOptions
from ludosim.studies.compare.output import verdict_sentence

_FEWEST_FOR_A_SAVING = 100  # games; a ratio of two variances is too rough with fewer


def comparison_figures(results: Sequence[MatchResult], options: CompareOptions) -> dict[str, Any]:
    """The one row of the table `comparison`."""
    fixtures = [each._fixture for each in results]
    judge, fixture, is_paired = Judge(fixtures, options), fixtures[0], len(results) > 1
    judge.read([each._tally for each in results], is_counted=True)
    games, may_share = judge.games * len(results), Sides.of(fixture.rules).may_share_a_win
    figures = {
        "verdict": judge.verdict.value,
        "new": fixture.lineup.entries[0].label,
        "old": fixtures[-1].lineup.entries[0 if is_paired else 1].label,
        **judge.score(0)._replace(games=games)._asdict(),
        "no_winner": games - sum(judge.score(each).decided for each in range(len(results))),
        **({"shared_first": sum(each.stats["shared_first"] for each in results)} if may_share else {}),
        **_plain_share(judge, 0).named("win_share"),
        "confidence": judge.test.confidence,
        **asdict(judge.test),
        "rules": str(fixture.rules),
        "lineup": f"The two share the seats evenly, in {len(fixture.lineup.seatings)} seatings",
    }
    if leads := judge.leads:
        figures |= _paired(judge, leads, results[0]) if is_paired else _adjusted(judge, leads)
        # Plain wins that may be shared vary less than `_saving` takes them to.
        figures |= {
            "luck_adjusted": fixture.luck_adjusted,
            "saving": math.nan if may_share else _saving(judge, leads),
        }
    return {"sentence": verdict_sentence(figures), **figures}


def _plain_share(judge: Judge, fixture: int) -> Estimate:
    score = judge.score(fixture)
    return Estimate(score.wins / score.decided if score.decided else math.nan, *judge.test.interval(score))


def _share(judge: Judge, fixture: int) -> float:
    """The share of the games that had a winner, with any luck taken out."""
    decided = judge.score(fixture).decided
    return judge.results[fixture] / decided if decided else math.nan


def _adjusted(judge: Judge, leads: Leads) -> dict[str, Any]:
    low, high = (EVEN + bound for bound in LeadTest(judge.test).interval(leads))
    clipped = Estimate(*(min(max(each, 0.0), 1.0) for each in (_share(judge, 0), low, high)))
    return {"plain_win_share": _plain_share(judge, 0).value, **clipped.named("win_share")}


def _paired(judge: Judge, leads: Leads, new: MatchResult) -> dict[str, Any]:
    lead = _share(judge, 0) - _share(judge, 1)
    difference = Estimate(min(max(lead, -1.0), 1.0), *LeadTest(judge.test).interval(leads))
    return {
        "against": listed(opponents_in(new)),
        "pairs": judge.games,
        "old_wins": judge.score(1).wins,
        **_plain_share(judge, 1).named("old_win_share"),
        **difference.named("difference"),
        "lineup": f"Both have the same dice and seats: {new.lineup}",
    }


def opponents_in(result: MatchResult) -> list[str]:
    return [entry.label for entry in result._fixture.lineup.entries[1:]]


def _saving(judge: Judge, leads: Leads) -> float:
    """The variance of plain wins, in games with dice of their own, over that of the leads."""
    rates = [judge.score(each).wins / judge.games for each in range(len(judge.results))]
    plain = sum(rate * (1 - rate) for rate in rates)
    variance = leads.own_squares / leads.games - (leads.own / leads.games) ** 2
    is_known = leads.games >= _FEWEST_FOR_A_SAVING and plain > 0 and variance > 1e-9
    return plain / variance if is_known else math.nan


def figures_to_warn_of(result: MatchResult, is_paired: bool) -> MatchFigures:
    """Only winners count here, so a game that was cut short after it had one is as good as finished."""
    fixture, tally = result._fixture, result._tally
    outcomes, standings = Outcomes.of(tally, fixture), []
    for entry, (label, _) in enumerate(fixture.lineup.entries):
        worst, best = (each.value for each in outcomes.wins(outcomes.won_by(entry)).extremes())
        standings.append(
            EntryFaults(agent=label, timeouts=tally.timeouts[entry], win_rate_worst=worst, win_rate_best=best)
        )
    stats = GameCounts(games=tally.games, unfinished=0, no_winner=result._first_entrys_wins.undecided)
    name = f"The games of {fixture.lineup.entries[0].label}" if is_paired else ""
    return MatchFigures(stats, standings, fixture.max_rolls, fixture.agent_warnings, name=name)
