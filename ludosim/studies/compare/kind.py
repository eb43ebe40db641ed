"""The kind `compare`. The two agents share a table, or each meets the same opponents by itself."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import EACH_GAME, Fixture, describe_fixture
from ludosim.arena.lineup import Lineup, checked_opponents
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.version import versions
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.kind import Kind, Play
from ludosim.runs.plan import AgentLoader, Key
from ludosim.runs.study import StudyResult, play_study
from ludosim.studies.compare.estimates import estimated_rows
from ludosim.studies.compare.judge import comparison_figures, figures_to_warn_of, opponents_in
from ludosim.studies.compare.options import CompareOptions
from ludosim.studies.compare.output import comparison_parts
from ludosim.studies.compare.play import play_to_a_verdict

if TYPE_CHECKING:  # A comparison is often over sooner than pandas is imported.
    import pandas as pd

    from ludosim.runs.store.tables import Tables

_NEW, _OLD = 0, 1


def comparison_matches(
    options: CompareOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    """Plan one match, or for each table of opponents one for each of the two agents, all on the same dice."""
    options.check_length()
    rules, entries = variants[BASE].rules, agents.load([options.new, options.old])
    if len(entries) != 2:
        raise InputError(f"a comparison takes two agents, the new and the old, not {len(entries)}")
    if options.against is None:
        lineups = [_shared_table(entries, rules)]
    else:
        with located("against"):
            opponents = _labelled_apart(agents.load(options.against), entries)
            tables = [(each,) for each in opponents] if options.games and opponents else [opponents]
            tables = [checked_opponents(table, rules) for table in tables]
        lineups = [Lineup.of((entry, *table), rules) for table in tables for entry in entries]
    games, matches, counts = options.games or _whole_rounds(options.max_games, lineups), {}, (EACH_GAME,)
    for lineup in lineups:
        fixture = Fixture(
            rules, lineup, seed, options.max_rolls, further_counts=counts, luck_adjusted=options.luck_adjusted
        )
        name = " vs ".join(entry.label for entry in lineup.entries)
        matches[Key(BASE, name)] = Match(fixture, games)
    return matches


def _whole_rounds(max_games: int, lineups: Sequence[Lineup]) -> int:
    seatings = len(lineups[0].seatings)
    if not (rounds := max_games // (seatings * len(lineups))):
        raise InputError(f"max_games: must be at least {seatings * len(lineups)}, one round of the seatings")
    return rounds * seatings


def _shared_table(entries: Sequence[Entry], rules: Rules) -> Lineup:
    """Share the seats in every way that is as even as can be, so that equal agents win half each."""
    sides = Sides.of(rules)
    orders = [
        order for order in product((_NEW, _OLD), repeat=sides.count) if abs(2 * sum(order) - sides.count) <= 1
    ]
    return Lineup(tuple(entries), tuple(map(sides.seating, orders)))


def _labelled_apart(opponents: Sequence[Entry], compared: Sequence[Entry]) -> tuple[Entry, ...]:
    entries = list(compared)
    for label, agent in opponents:
        entries.append(Entry(unique_label(label, [entry.label for entry in entries]), agent))
    return tuple(entries[len(compared) :])


def _tables(results: Mapping[Key, MatchResult], options: CompareOptions) -> "Tables":
    import pandas as pd

    return {"comparison": pd.DataFrame(_rows([*results.values()], options))}


def _rows(results: Sequence[MatchResult], options: CompareOptions) -> list[dict[str, Any]]:
    return estimated_rows(results, options) if options.games else [comparison_figures(results, options)]


def _own_play(options: CompareOptions) -> Play | None:
    return None if options.games else partial(play_to_a_verdict, options)


KIND = Kind(comparison_matches, _tables, _own_play)


@dataclass(frozen=True, repr=False, eq=False)
class ComparisonResult(StudyResult):
    """What `ludosim.compare` returns.

    - `verdict` is "better", "worse", "within the margin" or "undecided".
    - `games` is the number of games that it took.
    - `win_share` is the new agent's share of the games that had a winner. Equal agents win half each.
    - `win_share_low` and `win_share_high` bound the true share. They hold though the test stopped early, and
      whoever would have won the games that had no winner.
    - `confidence` is the level of those bounds: 1 less the larger of `alpha` and `beta`.

    With `against`, `win_share` is the new agent's in its own games, and `old_win_share` with its bounds is
    the old one's. The verdict is on their `difference`, which has the bounds `difference_low` and
    `difference_high`. `games` counts the games of both.

    With `luck_adjusted`, the luck is taken out of the figure that the verdict is on. With either, `saving`
    is the variance of a plain game over that of these games, or NaN where they cannot tell. The test saves
    less than that. A figure that does not apply is None.

    With `games`, the bounds are ordinary 95% intervals, and the verdict says where they lie. `table` then has
    a row for each opponent. With several, a last row has their mean, and gives the figures above.
    """

    verdict: str
    games: int
    win_share: float
    win_share_low: float
    win_share_high: float
    confidence: float
    _rows: list[dict[str, Any]]
    _setting: dict[str, Any]  # Only the JSON shows this.
    old_win_share: float | None = None
    old_win_share_low: float | None = None
    old_win_share_high: float | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    saving: float | None = None

    @property
    def _exit_status(self) -> int:
        return {"worse": 3, "undecided": 4}.get(self.verdict, 0)

    def _own_parts(self) -> Iterable[Part]:
        return comparison_parts(self._rows)

    @property
    def table(self) -> "pd.DataFrame":
        """The figures as a table, like comparison.csv in a run folder."""
        import pandas as pd

        return pd.DataFrame(self._rows)

    def _json(self) -> dict[str, Any]:
        common = {"seed": self.seed, "warnings": self.warnings, "folder": self.folder and str(self.folder)}
        return self._rows[-1] | {"table": self._rows} | self._setting | common


@public_function(CompareOptions)
def compare(options: CompareOptions) -> ComparisonResult:
    """Play `new` against `old` until a sequential test says whether `new` is better.

    Each is one agent, given as in `match`. They share the seats evenly. With `against`, the test judges the
    paired difference of their shares of wins. With `games`, there is no early stop, so the figures are fair
    estimates, and `against` may list several opponents for one table.

        result = ludosim.compare("heuristic", "fast", seed=1)
        assert result.verdict == "better"
    """
    played = play_study(options)
    results = [*played.results.values()]
    rows, is_paired = _rows(results, options), len(results) > 1
    figures, described = rows[-1], [describe_fixture(each._fixture) for each in results]
    lineups = "; ".join(each.lineup for each in results)
    setting = described[0] | {"lineup": figures.get("lineup", lineups), "versions": versions()}
    if is_paired:
        agents = {label: identity for each in described for label, identity in each["agents"].items()}
        setting |= {
            "against": [label for each in results[::2] for label in opponents_in(each)],
            "agents": agents,
        }
    warnings = tuple(result_warnings(figures_to_warn_of(each, is_paired) for each in results))
    warn_caller(warnings)
    return ComparisonResult(
        **{each.name: figures[each.name] for each in fields(ComparisonResult) if each.name in figures},
        _rows=rows,
        _setting=setting,
        seed=played.plan.seed,
        warnings=warnings,
        folder=played.folder,
    )
