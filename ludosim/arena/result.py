"""The result of a match."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ludosim.arena.fixture import Fixture, describe_fixture
from ludosim.arena.options import CPU
from ludosim.arena.replay import Fingerprints, replay
from ludosim.arena.result_tables import (
    by_order_table,
    by_seat_table,
    mean_of_games,
    standings_table,
    start_words,
    stats_table,
)
from ludosim.arena.result_warnings import MatchFigures, result_warnings, seating_warnings
from ludosim.arena.standings import game_stats, standings, wins_by_order, wins_by_seat
from ludosim.arena.tally import Outcomes, Tally
from ludosim.game.record import Record
from ludosim.loop.games import Summaries
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import whole_number
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Detail, Heading, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import rate_with_interval, shared_first_words
from ludosim.rules.rules import Rules
from ludosim.rules.sides import reported_ranking
from ludosim.stats.intervals import Trials, are_many

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd


class MatchResult(Result):
    """What `ludosim.match` returns. docs/tasks/play-a-match.md defines every column."""

    def __init__(
        self,
        fixture: Fixture,
        tally: Tally,
        seconds: float,
        summaries: Summaries | None = None,
        fingerprints: Fingerprints | None = None,
        gpu: str = "",
    ) -> None:
        self._fixture, self._tally, self._seconds = fixture, tally, seconds
        self._summaries, self._fingerprints, self._gpu = summaries, fingerprints, gpu

    @property
    def rules(self) -> Rules:
        """The rules of the games."""
        return self._fixture.rules

    @property
    def seed(self) -> int:
        """The seed, given or drawn."""
        return self._fixture.seed

    @property
    def lineup(self) -> str:
        """Who played whom, in words."""
        return self._fixture.lineup.describe(self.rules)

    @cached_property
    def _rows(self) -> dict[str, list[Any]]:
        """Each table's rows, without timings."""
        fixture, tally = self._fixture, self._tally
        signature = f"s{tally.signature:016x}"  # the letter keeps it text in a spreadsheet
        return {
            "standings": standings(fixture, tally),
            "stats": [{**game_stats(fixture, tally), "seed": self.seed, "signature": signature}],
            "by_order": wins_by_order(fixture, tally),
            "by_seat": wins_by_seat(fixture, tally),
        }

    @cached_property
    def _first_entrys_wins(self) -> Trials:
        outcomes = Outcomes.of(self._tally, self._fixture)
        return outcomes.wins(outcomes.won_by(0))

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._rows[name])

    @cached_property
    def standings(self) -> "pd.DataFrame":
        """A row for each entry, in the order given."""
        return self._table("standings")

    @cached_property
    def by_seat(self) -> "pd.DataFrame":
        """Wins by seat."""
        return self._table("by_seat")

    @cached_property
    def by_order(self) -> "pd.DataFrame":
        """Wins by order of play; order 1 threw first."""
        return self._table("by_order")

    @cached_property
    def stats(self) -> Mapping[str, Any]:
        """The length, captures and signature of the games, how long they took, and on what device."""
        speed = self._tally.games / self._seconds if self._seconds else float("nan")
        return {
            **self._rows["stats"][0],
            "seconds": self._seconds,
            "games_per_second": speed,
            "device": self._gpu or CPU,
        }

    @cached_property
    def games(self) -> "pd.DataFrame | None":
        """With `keep_games`, a row for each game."""
        return None if self._summaries is None else game_rows(self._fixture, 0, self._summaries)

    @property
    def _figures(self) -> MatchFigures:
        rows, fixture = self._rows, self._fixture
        return MatchFigures(
            rows["stats"][0], rows["standings"], fixture.max_rolls, fixture.agent_warnings, rows["by_order"]
        )

    @property
    def _faults(self) -> list[str]:
        return result_warnings([self._figures])

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the figures must know."""
        return (*self._faults, *seating_warnings(self._fixture.lineup.seatings))

    def replay(self, game: int) -> Record:
        """Game number `game`, from 0, played again. Raises AgentError if an agent now plays otherwise."""
        with located("game"):
            game = whole_number(game, 0, self._tally.games - 1)
        return replay(self._fixture, game, self._fingerprints.block_of(game) if self._fingerprints else None)

    def _parts(self) -> Iterator[Part]:
        stats, rows = self.stats, self._rows
        yield Heading(self.lineup)
        yield f"Rules: {self.rules}"
        if "start" in stats:
            yield start_words(stats["start"])
        for label, agent in self._fixture.lineup.entries:
            if basis := agent.basis(self.rules):
                yield f"{label} uses the {basis}"
        place = f" on the {self._gpu}" if self._gpu else ""
        yield f"Seed {self.seed}; {stats['games']:,} games in {self._seconds:.2f} s{place}"
        yield standings_table(rows["standings"])._replace(title="")
        side_by_side: dict[str, Column] = {
            "Order of play": lambda pair: pair[0]["order"],
            "Win rate (95%)": lambda pair: rate_with_interval(pair[0]),
            "Seat": lambda pair: pair[1]["seat"],
            "Win rate of the seat (95%)": lambda pair: rate_with_interval(pair[1]),
        }
        yield Table(list(zip(rows["by_order"], rows["by_seat"], strict=True)), {}, side_by_side)
        spread = "; median {median_rolls:,}; 90% of games take {rolls_p05:,} to {rolls_p95:,}"
        spread = "" if are_many(stats["unfinished"], stats["games"]) else spread.format_map(stats)
        yield f"Throws a game:   {mean_of_games(stats, 'mean_rolls', 1)}{spread}"
        yield f"Captures a game: {mean_of_games(stats, 'mean_captures')}"
        yield f"Unfinished:      {stats['unfinished']:,}"
        if stats.get("shared_first"):
            yield shared_first_words(stats["shared_first"], stats["games"])
        yield Detail(stats_table(rows["stats"]))
        yield Detail(by_order_table(rows["by_order"]))
        yield Detail(by_seat_table(rows["by_seat"]))

    def _json(self) -> dict[str, Any]:
        own = {"stats": self.stats, "warnings": self.warnings, "seed": self.seed}
        return {**self._rows, **own, **describe_fixture(self._fixture), "versions": versions()}


def game_rows(fixture: Fixture, start: int, summaries: Summaries) -> "pd.DataFrame":
    import pandas as pd

    seats = range(fixture.rules.players)
    entries = np.array(fixture.lineup.seatings, np.int8)[summaries["seating"]]
    labels = pd.Index([entry.label for entry in fixture.lineup.entries])
    rows = pd.DataFrame(
        {
            "game": np.arange(start, start + len(summaries)),
            **{name: summaries[name].astype(np.int64) for name in ("first", "rolls", "captures")},
            **{f"agent_{seat}": pd.Categorical.from_codes(entries[:, seat], labels) for seat in seats},
            **{f"place_{seat}": summaries["places"][:, seat].astype(np.int64) for seat in seats},
        }
    )
    if ranking := reported_ranking(fixture.rules):
        for seat in seats:
            rows[f"{ranking}_{seat}"] = summaries["figures"][:, seat].astype(np.int64)
    return rows
