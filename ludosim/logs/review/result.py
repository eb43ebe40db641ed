"""`ludosim.review_games`, and its result."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from ludosim.agents.loading.evaluators import expectimax
from ludosim.agents.solver.sizes import MOST_PIECES
from ludosim.analysis.batches.costs import MoveJudge
from ludosim.analysis.endgames import cached_table
from ludosim.analysis.position import estimate_words
from ludosim.analysis.review import GRADES
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.comparison import comparison_marks
from ludosim.game.drawing.marks import svg
from ludosim.game.narration import move_words
from ludosim.game.route import route_of
from ludosim.game.state import State
from ludosim.logs.options import ReviewGamesOptions
from ludosim.logs.review.judging import judged, second_opinion
from ludosim.logs.review.tables import Tables, ratings_of
from ludosim.logs.sources import chosen_games
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_whole
from ludosim.plumbing.version import versions
from ludosim.report.html import part_as_html
from ludosim.report.parts import (
    Column,
    Detail,
    Excerpt,
    Heading,
    Paragraph,
    Part,
    Picture,
    Table,
    WhereSaved,
    in_full,
)
from ludosim.report.result import Result
from ludosim.report.templating import template
from ludosim.report.wording import Row, counted, number, printable, quoted, with_interval
from ludosim.rules.rules import Rules
from ludosim.stats.crowd_ratings import FEWEST_GAMES
from ludosim.stats.ratios import GroupedRatios

_SHOWN_PLAYERS = 20
_MOST_SHOWN_APART = 6  # With more players than this, the summary adds their mistakes up.
_SHOWN_KINDS = 5


class GamesReview(Result):
    """What `ludosim.review_games` returns. Every figure is a chance of winning, from 0 to 1, or a rating.

    - `players` has a row for each `player`: `games`, `decisions`, the `loss` in a decision, the `luck` in a
      game, and the `rating`, which is NaN with too few games. These three have 95% bounds, like `loss_low`.
    - `mistakes` has a row for each `player` and `kind`, dearest first: the `count`, and the `loss_per_game`
      with its bounds. `example` is the notation of a position, with the moves `played` and `better`, the
      `example_cost` and the `example_game`.
    - `kinds` is the same for all the players together.
    - `judge_error` is the loss in a decision that the judge's own error could explain.
    - `games` counts the games, and `rules`, `evaluator` and `depth` say what judged them. If `uses_a_table`,
      a solved game's table took the evaluator's place in the positions that it holds.
    """

    games: int
    players: pd.DataFrame
    judge_error: float
    rules: Rules
    evaluator: str
    depth: int
    uses_a_table: bool

    def __init__(self, options: ReviewGamesOptions) -> None:
        histories, ids, warnings = chosen_games(options, options.jobs)
        searcher = expectimax(options.depth, options.evaluator)
        table = cached_table(histories.rules, searcher)
        judge, self.uses_a_table = MoveJudge(histories.rules, searcher, table), table is not None
        ratings, held = ratings_of(histories), histories.seats_held_by(options.players)
        games = np.flatnonzero(held.any(axis=1))
        histories, held, ids = histories.take(games), held[games], [ids[game] for game in games.tolist()]
        with progress_bar() as on_progress:
            jobs = options.jobs if options.evaluator is None else 1  # A user's model may not bear threads.
            self._tables = Tables(histories, ids, held, judged(histories, held, judge, jobs, on_progress))
            self._other_depth, gaps, decisions = second_opinion(histories, held, judge)
        error = GroupedRatios.of(np.zeros(len(gaps), np.int64), 1, gaps, decisions)
        self._error = {
            name: float(each[0]) for name, each in error.of_amounts("gap", GRADES["blunder"]).items()
        }
        self.games, self._not_won, self.rules = len(games), histories.not_won, histories.rules
        self.players, self.judge_error = self._tables.players(ratings), self._error["gap"]
        self.evaluator, self.depth = judge.of_the_win.evaluator, judge.of_the_win.depth
        self._warnings, self._page = (*warnings, *judge.of_the_win.warnings), options.html

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the figures must know."""
        return self._warnings

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """A row for each player and kind of mistake, dearest first."""
        return self._tables.with_examples(self._tables.by_player)

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """A row for each kind of mistake, over all the players, dearest first."""
        return self._tables.with_examples(self._tables.of_everyone)

    def _parts(self) -> Iterator[Part]:
        yield Heading(f"Review of {counted(self.games, 'game')}")
        yield f"Rules: {self.rules}"
        if self._not_won:
            yield f"Nobody won {self._not_won:,} of them. They count for loss and luck, and not for ratings."
        yield self._players_table()
        if len(self.players) > _SHOWN_PLAYERS:
            yield f"Of {len(self.players):,} players, those have the most games. The JSON has them all."
        yield Paragraph(
            "A loss is the chance of winning that a move gave up, and luck is the chance that the dice gave. "
            f"Both are in percentage points. A rating needs {FEWEST_GAMES} games with a winner."
        )
        is_exact = self.uses_a_table and self.rules.pieces <= MOST_PIECES
        if not is_exact:
            yield Paragraph(self._error_words())
        if len(self.players) > _MOST_SHOWN_APART:
            yield from _mistake_parts("The mistakes of all players", self.kinds)
        else:
            for name in self.players.sort_values("loss", ascending=False)["player"]:
                own = self.mistakes[self.mistakes["player"] == name]
                yield from _mistake_parts(f"The mistakes of {quoted(printable(name))}", own)
        table = " The solved table in the cache judged the positions that it holds, exactly."
        estimates = estimate_words(self.depth, self.evaluator) + table * self.uses_a_table
        yield Paragraph(
            "Each move's cost is exact, by the solved table in the cache." if is_exact else estimates
        )
        if self._page:
            yield WhereSaved(f"Wrote {self._page}, which draws an example of each kind")

    def _players_table(self) -> Table:
        figures: dict[str, Column] = {
            "Games": "games",
            "Decisions": "decisions",
            "Loss in a decision (95%)": lambda row: with_interval(row, "loss", 3, scale=100),
            "Luck in a game (95%)": lambda row: with_interval(row, "luck", 1, scale=100, signed=True),
            "Rating (95%)": lambda row: "" if math.isnan(row["rating"]) else with_interval(row, "rating", 0),
        }
        shown = self.players.nlargest(_SHOWN_PLAYERS, "games").sort_values("loss", kind="stable")
        return Table(shown, {"Player": lambda row: printable(row["player"])}, figures)

    def _error_words(self) -> str:
        if math.isnan(self.judge_error):
            return "Nobody had a choice between two moves."
        return (
            f"The judge errs too: it and a search of depth {self._other_depth} differ by "
            f"{with_interval(self._error, 'gap', 3, scale=100)} points in a decision. A loss of that size, "
            "or such a gap between two players, could be the judge's own error."
        )

    def _json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("players", "kinds", "mistakes")}
        about = {
            name: getattr(self, name)
            for name in ("games", "judge_error", "evaluator", "depth", "uses_a_table", "warnings")
        }
        return about | tables | {"rules": dict(self.rules), "versions": versions()}


def _mistake_parts(title: str, kinds: pd.DataFrame) -> Iterator[Part]:
    if kinds.empty:
        yield Heading(f"{title}: none that the judge can see")
        return
    figures: dict[str, Column] = {
        "Times": "count",
        "Loss in a game (95%)": lambda row: with_interval(row, "loss_per_game", 1, scale=100),
    }
    table = Table(kinds, {"Kind": "kind"}, figures, title=title)
    yield from (Detail(table), Excerpt(table._replace(rows=kinds[:_SHOWN_KINDS])))
    dearest, *others = map(_example, kinds.to_dict("records"))
    yield dearest
    yield from map(Detail, others)


def _example(row: Row) -> Picture:
    state = State.parse(row["example"])
    played, better = ({str(move): move for move in state.moves}[row[each]] for each in ("played", "better"))
    rules, colour = state.rules, seat_colour(state.rules, state.turn).name
    routes = route_of(state, better), route_of(state, played)
    game = printable(str(row["example_game"]))
    caption = (
        f"In game {game}, seat {state.turn} ({colour}) {row['kind']}. It moved {move_words(state, played)}. "
        f"It was {number(100 * row['example_cost'], 1)} points better to move {move_words(state, better)}."
    )
    drawing = svg(
        rules, [*comparison_marks(rules, state.pieces, *routes), *state._turn_marks()], row["example"]
    )
    return Picture(caption, drawing, state.picture(), "The dotted move was played; the gold one is better.")


def _page(review: GamesReview) -> bytes:
    title, *parts = (part for part in in_full(review._parts()) if not isinstance(part, WhereSaved))
    body = [Markup(part_as_html(part)) for part in parts]  # type: ignore[arg-type]
    of_players = next(at for at, part in enumerate(parts) if isinstance(part, Table))
    body[of_players] = Markup('<div class="wide">{}</div>').format(body[of_players])
    return (
        template("ludosim.logs.review", "page.html")
        .render(title=title, warnings=review.warnings, parts=body)
        .encode()
    )


@public_function(ReviewGamesOptions)
def review_games(options: ReviewGamesOptions) -> GamesReview:
    """Judge many games: what each player gives up, by which kinds of mistake, and with what luck.

    For example:

        ludosim.review_games(ludosim.match(["mixed", "heuristic"], games=200, seed=1)).mistakes
    """
    pages = [Path(options.html)] if options.html else []
    with reserved(pages, options.force):
        review = GamesReview(options)
        for path in pages:
            with explaining_write_errors(path):
                write_whole(path, _page(review))
    warn_caller(review.warnings)
    return review
