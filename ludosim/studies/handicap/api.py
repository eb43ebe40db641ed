"""`ludosim.handicap`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ludosim.agents.loading.entries import load_entries
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import DEFAULT_GAMES_IF_SLOW, MatchOptions, draw_seed
from ludosim.arena.result_warnings import result_warnings
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.report.parts import Heading, Paragraph, Part
from ludosim.report.result import Result
from ludosim.report.wording import counted, percent, quoted, rate_with_interval
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import TAIL, Estimate
from ludosim.studies.balance.rates import strong_wins
from ludosim.studies.handicap.search import Pairing, best_head_start

_GAMES = {1: 20_000, 2: 4_000, 3: 2_000}  # by the number of dice
_EVEN_WITHIN = 0.02
_EVEN, _NOT_EVEN, _NOT_KNOWN = "even", "not even", "not known yet"


@dataclass(frozen=True, repr=False, eq=False)
class HandicapResult(Result):
    """What `ludosim.handicap` returns. Each rate has its 95% bounds as `_low` and `_high`.

    - `start` is the position to begin in, with `strong` in seat 0, or in that seat's team.
    - `head_start` says in words what it gives, and `given_to` has the label of who gets it.
    - If no head start is clearly nearer to even than none, `head_start` is "none", `start` and `given_to`
      are None, and `win_rate` is `win_rate_before`.
    - `win_rate` is that of `strong` from `start`, in `games` games on fresh dice.
    - `win_rate_before` is that with no handicap, and `even_rate` is what equals would win.
    - `verdict` is "even" if `win_rate` is surely within 2 points of that, "not even" if it is surely not,
      and else "not known yet".
    - `strong` and `weak` are the players' labels. `seed` and `warnings` are as in a match.
    """

    start: State | None
    head_start: str
    given_to: str | None
    verdict: str
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    win_rate_before: float
    win_rate_before_low: float
    win_rate_before_high: float
    even_rate: float
    games: int
    strong: str
    weak: str
    seed: int
    warnings: tuple[str, ...]

    def _parts(self) -> Iterator[Part]:
        strong = quoted(self.strong)
        before, after = (rate_with_interval(vars(self), name, 1) for name in ("win_rate_before", "win_rate"))
        yield Heading(self._advice())
        yield Paragraph(
            f"With no handicap, {strong} wins {before}. Equals would win {percent(self.even_rate, 1)}."
        )
        if self.start:
            yield Paragraph(f"With this one it wins {after}, in {counted(self.games, 'game')} on fresh dice.")
        within = f"within {100 * _EVEN_WITHIN:g} points"
        yield {
            _EVEN: f"That is even, {within}.",
            _NOT_EVEN: f"That is not even {within}, but no head start that was tried came clearly nearer.",
            _NOT_KNOWN: f"Whether that is even {within} is not known yet; play more games.",
        }[self.verdict]
        if self.start:
            yield Paragraph(
                f"To play it, begin in this position, with {strong} in seat 0 and the seats fixed:"
            )
            yield f"  {self.start}"
        yield f"Brackets give 95% intervals. Seed {self.seed}."

    def _advice(self) -> str:
        if self.start is None:
            games = counted(self.games, "game")
            return f"Give no handicap: in {games}, no head start is clearly nearer to even."
        rules = self.start.rules
        each = "each seat of " if rules.teams or (self.given_to == self.weak and rules.players > 2) else ""
        return f"Give {each}{quoted(self.given_to)} {self.head_start}."

    def _json(self) -> dict[str, Any]:
        return vars(self) | {"start": self.start and str(self.start)}


def handicap(
    strong: Any,
    weak: Any,
    *,
    rules: Rules | str = "classic",
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> HandicapResult:
    """Find the simplest head start that makes two players most nearly even, and confirm it on fresh dice.

    There is none unless one is clearly nearer to even than playing without.
    `strong` and `weak` are one agent each, given as in `match`. `weak` has all the other seats, or the other
    team. `games` confirm the choice (20,000; fewer with several dice or a plug-in), and the search takes
    about twelve times as many. The other arguments are those of `compare`.

        ludosim.handicap("heuristic", "fast", rules=ludosim.Rules(players=2), seed=1).start
    """
    rules = as_rules(rules)
    options = MatchOptions(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls)
    entries, seed = load_entries([strong, weak]), draw_seed() if options.seed is None else options.seed
    executor = Executor(options.jobs or default_jobs(entries), options.device)
    pairing = Pairing(entries, rules, seed, options.max_rolls, executor)
    is_slow = any(agent.is_plug_in and agent.asks(rules) for _, agent in entries)
    games = options.games or (DEFAULT_GAMES_IF_SLOW if is_slow else _GAMES[rules.dice])
    (unaided,) = pairing.play("no handicap", [None], games)
    before, even = strong_wins(unaided, TAIL), Sides.of(rules).even_rate
    if math.isnan(before.value):
        raise InputError(f"no game had a winner within max_rolls ({options.max_rolls:,} throws); raise it")
    weaker, labels = 0 if before.value < even else 1, [entry.label for entry in entries]
    played, start, words, after = [unaided], None, "none", before
    if not before.low <= even <= before.high:  # or else no head start could be clearly nearer
        head_start, position = best_head_start(pairing, weaker, games)
        (confirming,) = pairing.play("confirming", [position], games)
        if _is_clearly_nearer(aided := strong_wins(confirming, TAIL), before, even):
            played, start, words, after = [unaided, confirming], position, head_start.words(rules), aided
    warnings = result_warnings(each._figures for each in played)
    if start and not weaker:
        warnings.append(f"{quoted(labels[0])} is the weaker of the two, so it gets the head start.")
    warn_caller(warnings)
    return HandicapResult(
        start,
        words,
        labels[weaker] if start else None,
        _verdict(after, even),
        *after,
        *before,
        even,
        games,
        strong=labels[0],
        weak=labels[1],
        seed=seed,
        warnings=tuple(warnings),
    )


def _is_clearly_nearer(rate: Estimate, other: Estimate, even: float) -> bool:
    """By more than the 95% margin of the difference of two rates from separate games."""
    margin = math.hypot(rate.high - rate.low, other.high - other.low) / 2
    return abs(other.value - even) - abs(rate.value - even) > margin


def _verdict(rate: Estimate, even: float) -> str:
    if even - _EVEN_WITHIN <= rate.low and rate.high <= even + _EVEN_WITHIN:
        return _EVEN
    return _NOT_EVEN if rate.high < even - _EVEN_WITHIN or rate.low > even + _EVEN_WITHIN else _NOT_KNOWN
