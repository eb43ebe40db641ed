"""Reading a comparison's games with a sequential test, and the figures at which the test stopped."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.fixture import Fixture
from ludosim.arena.paired import EachGame
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import MatchFigures
from ludosim.arena.rows import EntryFaults, GameCounts
from ludosim.arena.tally import Outcomes, Tally
from ludosim.report.wording import listed
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import Estimate
from ludosim.stats.sequential import EVEN, Score, SequentialTest, Verdict
from ludosim.stats.sequential_lead import Leads, LeadTest, running_leads
from ludosim.studies.compare.options import CompareOptions
from ludosim.studies.compare.output import verdict_sentence

_GAMES_AT_ONCE = 1 << 16

_FEWEST_FOR_A_SAVING = 100  # With fewer games, a ratio of two variances is too rough.


class Judge:
    """A judge reads the games in order, and looks for a verdict after every round of the seatings.

    Plain wins at one table are judged by their count, and any other games by the new agent's leads.
    """

    def __init__(self, fixtures: Sequence[Fixture], options: CompareOptions) -> None:
        self.test = SequentialTest(float(options.margin), float(options.alpha), float(options.beta))
        self.verdict, self.games = Verdict.UNDECIDED, 0
        self.leads = Leads(0, 0, 0, 0, 0) if len(fixtures) > 1 or options.luck_adjusted else None
        self.results = [0.0] * len(fixtures)  # Each is the sum of a fixture's results.
        self._parts = np.zeros((len(fixtures), 2), np.int64)  # Each fixture has its parts won and lost.
        self._sides, self._round = Sides.of(fixtures[0].rules), len(fixtures[0].lineup.seatings)

    def score(self, fixture: int) -> Score:
        return Score(self.games, *map(self._sides.in_wins, self._parts[fixture].tolist()))

    def read(self, tallies: Sequence[Tally], is_counted: bool = False) -> None:
        """Go through each fixture's next games, up to a verdict.

        Games that are counted already end at the verdict if there is one, so only their end needs a look.
        """
        count = min(len(tally.parts_won) for tally in tallies)
        for start in range(0, count, _GAMES_AT_ONCE):
            stop = min(start + _GAMES_AT_ONCE, count)
            games = [EachGame.of(tally, self._sides, start, stop) for tally in tallies]
            looks = np.arange((-self.games - 1) % self._round, stop - start, self._round)
            if is_counted:
                looks = looks[looks == count - start - 1]
            self._read(games, looks)
            if self.verdict is not Verdict.UNDECIDED:
                return

    def _read(self, games: Sequence[EachGame], looks: NDArray[np.int64]) -> None:
        """`looks` are the indices of the games after which the test may stop."""
        sums = (
            running_leads(self.leads, *_least_leads(games)) if self.leads else self._running_scores(games[0])
        )
        count = len(sums)
        if len(looks):
            self.verdict, look = (LeadTest(self.test) if self.leads else self.test).first_verdict(sums[looks])
            if self.verdict is not Verdict.UNDECIDED:
                count = int(look.games) - self.games
        if self.leads:
            self.leads = Leads(*sums[count - 1].tolist())
        for fixture, own in enumerate(games):
            self._parts[fixture] += own.parts_won[:count].sum(), own.parts_lost[:count].sum()
            self.results[fixture] += float(own.result[:count].sum())
        self.games += count

    def _running_scores(self, games: EachGame) -> NDArray[np.float64]:
        """Return a row with the fields of `Score` after each further game."""
        whole = self._sides.win_parts
        parts = np.column_stack([np.full(len(games.result), whole), games.parts_won, games.parts_lost])
        return self._sides.in_wins(parts.cumsum(axis=0) + np.array([self.games * whole, *self._parts[0]]))  # type: ignore[no-any-return]


def _least_leads(games: Sequence[EachGame]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the least that the new agent led by in each game, and the least that the old one did."""
    new, old = games[0], games[-1]
    if len(games) == 1:
        return new.result - EVEN, EVEN - new.result - new.in_doubt
    return new.result - old.result - old.in_doubt, old.result - new.result - new.in_doubt


def comparison_figures(results: Sequence[MatchResult], options: CompareOptions) -> dict[str, Any]:
    """Make the one row of the table `comparison`."""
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
    """Return the share won of the games that had a winner, with any luck taken out."""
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
    """Divide the variance of plain wins, in games with dice of their own, by that of the leads."""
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
    name = (
        f"The games of {fixture.lineup.entries[0].label} against {listed(opponents_in(result))}"
        if is_paired
        else ""
    )
    return MatchFigures(stats, standings, fixture.max_rolls, fixture.agent_warnings, name=name)
