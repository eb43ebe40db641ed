"""`ludosim.imitate`, and its result."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.analysis.batches.choices import chosen_slots
from ludosim.analysis.batches.costs import MoveJudge
from ludosim.analysis.review import GRADES
from ludosim.features.move_arrays import Moves
from ludosim.learn.candidates import Candidate
from ludosim.logs.histories import Histories, Steps, replayed
from ludosim.logs.imitation.fitting import fitted_weights
from ludosim.logs.options import ImitateOptions
from ludosim.logs.review.judging import Flags, counted_decisions
from ludosim.logs.sources import chosen_games
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_whole
from ludosim.plumbing.version import VERSION, versions
from ludosim.report.parts import Column, Heading, Paragraph, Part, Table, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import Row, counted, percent, rate_with_interval, with_interval
from ludosim.rules.rules import Rules
from ludosim.stats.ratios import GroupedRatios, Ratio

Floats = NDArray[np.float64]

_HELD_OUT = 5  # one game in so many
_MOST_DECISIONS, _FEW_DECISIONS = 150_000, 2000
_AS_STRONG = 0.03  # of the chance of winning, over a game
_PLAYERS, _IMITATION = "the players", "the imitation"
_VERDICTS = {
    "as strong": f"The imitation is as strong as the players, to within {100 * _AS_STRONG:.0f} points.",
    "weaker": "The imitation is weaker than the players.",
    "stronger": "The imitation is stronger than the players.",
    "unclear": "There are too few games to say whether the imitation is as strong as the players.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Imitation(Result):
    """What `ludosim.imitate` returns. Its figures come from games that the fitting did not see.

    - `path` is the weights file, which can be named as an agent. It has the `weights`, and `epsilon`, the
      share of random moves.
    - `agreement` is how often the file picks the move that was played.
    - `gap` is the chance of winning that it gives up in a game beyond what the players do, with its 95%
      bounds `gap_low` and `gap_high`. `verdict` is "as strong", "weaker", "stronger" or "unclear".
    - `held_out` has a row for each `chooser`: the players, the imitation, and three to compare it with. Each
      has its `agreement` and its `loss` in a decision, with bounds.
    """

    path: Path
    weights: dict[str, float]
    epsilon: float
    agreement: float
    gap: float
    gap_low: float
    gap_high: float
    verdict: str
    held_out: pd.DataFrame
    warnings: tuple[str, ...]
    _sizes: str

    def _parts(self) -> Iterator[Part]:
        yield Heading(_VERDICTS[self.verdict])
        yield Paragraph(self._sizes)
        figures: dict[str, Column] = {
            "Picks their move (95%)": lambda row: _agreement_words(row) if row["chooser"] != _PLAYERS else "",
            "Loss in a decision, points (95%)": lambda row: with_interval(row, "loss", 3, scale=100),
        }
        yield Table(self.held_out, {"In the held-out games": "chooser"}, figures)
        yield Paragraph(
            f"Over a game it gives up {with_interval(vars(self), 'gap', 1, scale=100, signed=True)} points "
            f"more than they do. It makes {percent(self.epsilon, 1)} of its moves at random."
        )
        yield WhereSaved(f"Wrote {self.path}")

    def _json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in ("path", "_sizes")}
        return own | {
            "file": str(self.path),
            "held_out": self.held_out.to_dict("records"),
            "versions": versions(),
        }


def _agreement_words(row: Row) -> str:
    return rate_with_interval(row, "agreement", 1)


class _Decisions(NamedTuple):
    rules: Rules
    steps: Steps
    seats: NDArray[np.int64]  # that the players hold, by game
    costs: Floats  # by decision and slot; 0 for a move that is not legal
    at_random: Floats  # by decision and slot: the chance that a random player picks it

    @classmethod
    def of(cls, histories: Histories, held: Flags, judge: MoveJudge) -> "_Decisions":
        steps = replayed(histories)[1]
        steps = steps.where(counted_decisions(steps, held, judge))
        costs = judge.costs(steps.positions)
        legal = np.isfinite(costs)
        at_random = legal / legal.sum(axis=1, keepdims=True)
        return cls(histories.rules, steps, held.sum(axis=1), np.where(legal, costs, 0), at_random)

    def surely(self, slots: NDArray[Any]) -> Floats:
        return np.eye(self.costs.shape[1])[slots]  # type: ignore[no-any-return]

    def picks_of(self, agent: Any) -> Floats:
        return self.surely(chosen_slots(self.rules, self.steps.positions, [agent], seed=0)[0])

    def by_game(self, values: Floats | None = None) -> Floats:
        return np.bincount(self.steps.games, values, len(self.seats)).astype(np.float64)

    def losses(self, picks: Floats) -> Floats:
        return self.by_game((picks * self.costs).sum(axis=1))

    def row(self, chooser: str, picks: Floats) -> dict[str, Any]:
        agreed = self.by_game((picks * self.surely(self.steps.played)).sum(axis=1))
        losses = GroupedRatios.of(np.zeros(len(agreed), np.int64), 1, self.losses(picks), self.by_game())
        return {
            "chooser": chooser,
            **Ratio.of_counts(agreed, self.by_game()).rate_interval().named("agreement"),
            **{name: float(each[0]) for name, each in losses.of_amounts("loss", GRADES["blunder"]).items()},
        }


@public_function(ImitateOptions)
def imitate(options: ImitateOptions) -> Imitation:
    """Fit a fast player to the decisions in some games, and write it as a weights file.

    The file is an entry like any other, so a study can ask what a rule would do to these players.

        people = ludosim.imitate(ludosim.read_games("log.csv", "playgridia"), out="people.toml")
        ludosim.match([people.path, "heuristic"], "playgridia")
    """
    path = Path(options.out)
    with reserved([path], options.force), progress_bar() as on_progress:
        histories, _, warnings = chosen_games(options)
        judge = MoveJudge(histories.rules, Expectimax(depth=1))
        on_progress(0, None, "Fitting")
        seen, unseen = _split(histories, histories.seats_held_by(options.players), judge)
        candidate = _fitted(seen)
        sizes = (
            f"It was fitted to {counted(len(seen.costs), 'decision')} in {counted(len(seen.seats), 'game')}, "
            f"and tried on {len(unseen.costs):,} in {counted(len(unseen.seats), 'other game')}."
        )
        about = f"Made by ludosim {VERSION}, to imitate players under the rules: {histories.rules}"
        with explaining_write_errors(path):
            write_whole(path, candidate.as_file([about, sizes]))
    if len(seen.costs) < _FEW_DECISIONS:
        warnings += (f"With under {_FEW_DECISIONS:,} decisions to learn from, the imitation is rough.",)
    warn_caller(warnings)
    return _tried(path, candidate, unseen, warnings, sizes)


def _split(histories: Histories, held: Flags, judge: MoveJudge) -> tuple[_Decisions, _Decisions]:
    """Take games evenly from the whole log, until there are decisions enough, and hold some of them out."""
    decisions = histories.choices.lengths * held.mean(axis=1)
    games = np.flatnonzero(decisions)
    if decisions.sum() > _MOST_DECISIONS:  # A fixed stride could fall in step with a match's seatings.
        wanted = max(int(len(games) * _MOST_DECISIONS / decisions.sum()), 2)
        games = np.sort(np.random.default_rng(0).choice(games, wanted, replace=False))
    is_held_out = np.arange(len(games))[::-1] % _HELD_OUT == 0
    seen, unseen = (
        _Decisions.of(histories.take(own), held[own], judge)
        for own in (games[~is_held_out], games[is_held_out])
    )
    if not (len(seen.costs) and len(unseen.costs)):
        raise InputError("there are too few games with decisions: some are needed to fit, and others to test")
    return seen, unseen


def _fitted(seen: _Decisions) -> Candidate:
    """The weights give the likeliest move, and so many random moves are added as make the losses equal."""
    flawless = Candidate(fitted_weights(Moves.of(seen.rules, seen.steps.positions), seen.steps.played))
    picks = seen.surely(seen.steps.played), seen.picks_of(flawless.agent()), seen.at_random
    theirs, least, most = (seen.losses(each).sum() for each in picks)
    epsilon = np.clip((theirs - least) / (most - least), 0, 1) if most != least else 0
    return flawless._replace(epsilon=round(float(epsilon), 3))


def _tried(
    path: Path, candidate: Candidate, unseen: _Decisions, warnings: tuple[str, ...], sizes: str
) -> Imitation:
    flawless, epsilon = unseen.picks_of(candidate._replace(epsilon=0).agent()), candidate.epsilon
    picks = {
        _PLAYERS: unseen.surely(unseen.steps.played),
        _IMITATION: (1 - epsilon) * flawless + epsilon * unseen.at_random,
        "it, with no random moves": flawless,
        "heuristic": unseen.picks_of("heuristic"),
        "random": unseen.at_random,
    }
    rows = {chooser: unseen.row(chooser, own) for chooser, own in picks.items()}
    gap = Ratio.of_counts(unseen.losses(picks[_IMITATION] - picks[_PLAYERS]), unseen.seats).interval()
    is_near = gap.low >= -_AS_STRONG and gap.high <= _AS_STRONG
    verdict = (
        "as strong" if is_near else "weaker" if gap.low > 0 else "stronger" if gap.high < 0 else "unclear"
    )
    table, agreement = pd.DataFrame(rows.values()), rows[_IMITATION]["agreement"]
    return Imitation(
        path,
        dict(candidate.weights),
        epsilon,
        agreement,
        gap.value,
        gap.low,
        gap.high,
        verdict,
        table,
        warnings,
        sizes,
    )
