"""`ludosim.compare`."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.plumbing.notices import log, warn_caller
from ludosim.plumbing.progress import progress_bar
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.rules.rules import Rules, as_rules
from ludosim.stats.sequential import SequentialTest
from ludosim.studies.compare.data import comparison_data
from ludosim.studies.compare.fixtures import DEFAULT_MAX_GAMES, ComparisonOptions, comparison_fixtures
from ludosim.studies.compare.output import comparison_parts
from ludosim.studies.compare.play import play_comparison

_DEFAULT_TEST = SequentialTest()


@dataclass(frozen=True, repr=False, eq=False)
class ComparisonResult(Result):
    """What `ludosim.compare` returns.

    - `verdict` is "better", "worse", "within the margin" or "undecided".
    - `games` is the number of games that it took.
    - `win_share` is the new agent's share of the games that had a winner. Equal agents win half each.
    - `win_share_low` and `win_share_high` bound the true share. They hold though the test stopped early, and
      whoever would have won the games that had no winner.
    - `confidence` is the level of those bounds: 1 less the larger of `alpha` and `beta`.
    - `seed` is the seed, given or drawn.
    - `warnings` says what a reader of the figures must know.

    With `against`, `win_share` is the new agent's in its own games, and `old_win_share` with its bounds is
    the old one's. The verdict is on their `difference`, which has the bounds `difference_low` and
    `difference_high`. `games` counts the games of both.

    With `luck_adjusted`, the luck is taken out of the figure that the verdict is on. With either, `saving`
    is the variance of a plain game over that of these games, or NaN where they cannot tell. The test saves
    less than that. A figure that does not apply is None.
    """

    verdict: str
    games: int
    win_share: float
    win_share_low: float
    win_share_high: float
    confidence: float
    seed: int
    warnings: tuple[str, ...]
    _data: dict[str, Any]
    old_win_share: float | None = None
    old_win_share_low: float | None = None
    old_win_share_high: float | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    saving: float | None = None

    def _parts(self) -> Iterable[Part]:
        return comparison_parts(self._data)

    def _json(self) -> dict[str, Any]:
        return self._data


def compare(
    new: Any,
    old: Any,
    *,
    rules: Rules | str = "classic",
    against: Any = None,
    luck_adjusted: bool = False,
    margin: float | str = _DEFAULT_TEST.margin,
    max_games: int = DEFAULT_MAX_GAMES,
    alpha: float | str = _DEFAULT_TEST.alpha,
    beta: float | str = _DEFAULT_TEST.beta,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> ComparisonResult:
    """Play `new` against `old` until a sequential test says whether `new` is better.

    - `new` and `old` are one agent each, given as in `match`. They share the seats evenly.
    - `rules` is a `Rules` or a preset's name.
    - `against` is a common opponent, or a list with one for each other seat. `new` and `old` then each play
      it on the same dice and seats, and the test judges the paired difference of their shares of wins.
    - `luck_adjusted` takes the luck of the dice out of each game, so that fewer are needed.
    - `margin` is how near to a half a share of wins must be to count as even, such as 0.01 or "1%". With
      `against`, it is how near to each other the two shares must be.
    - `max_games` is the number of games after which the verdict is "undecided".
    - `alpha` is the most chance of a wrong "better" or "worse", and `beta` of a wrong "within the margin".
    - `seed` is drawn if none is given. The same seed gives the same result for any `jobs`.
    - `jobs` is the number of cores: all by default, but one if an agent is a Python object, since other
      processes would play with copies of it.
    - `device` is "auto", "cpu" or "gpu", as in `match`.
    - `max_rolls` is the number of throws after which a game is unfinished.

    Example:

        result = ludosim.compare("heuristic", "fast", seed=1)
        assert result.verdict == "better"
    """
    test = _DEFAULT_TEST.replace(margin=margin, alpha=alpha, beta=beta)
    options = ComparisonOptions(
        max_games=max_games,
        seed=seed,
        jobs=jobs,
        device=device,
        max_rolls=max_rolls,
        luck_adjusted=luck_adjusted,
    )
    fixtures = comparison_fixtures(new, old, against, as_rules(rules), options)
    if seed is None:
        log.info("Drew the seed %s.", fixtures[0].seed)
    with progress_bar() as on_progress:
        data = comparison_data(play_comparison(fixtures, test, options, on_progress))
    warn_caller(data["warnings"])
    names = [field.name for field in fields(ComparisonResult) if field.name in data]
    return ComparisonResult(**{name: data[name] for name in names}, _data=data)
