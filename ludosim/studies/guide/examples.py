"""The rules of thumb: choosing them, the edge that they keep, and a typical position that each decides."""

import math
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.rules_of_thumb import LAST_RESORT, MOST_RULES, RULES_OF_THUMB, Thumb, merits_of
from ludosim.analysis.rollouts import roll_out
from ludosim.arena.luck.estimator import UNIT, WinEstimator, positions_of
from ludosim.arena.workers import on_threads
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import TURN, TURNS_LEFT, flag, pieces_of
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.merits import CompiledMerits, Slots, first_choices
from ludosim.features.move_arrays import longest_throw
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.loop.game_loop import Cancelled
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners
from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, TAIL, UNDEFINED, Estimate, Trials
from ludosim.stats.ratios import Ratio
from ludosim.studies.guide.self_play import Choices, SelfPlay
from ludosim.studies.guide.text import shelters
from ludosim.studies.guide.trails import Array

_GAMES_TO_CHOOSE_BY = 400
_SEED = 0  # The list depends on the rules alone, so a run can be extended with more games.
_LEAST_HELP = 0.02  # A rule must cut the loss by this share to be worth remembering.

_MOST_GAMES, _MOST_ROLLOUTS = 1000, 4000  # These are for one die.
_ROLLOUTS_FOR_A_GAME = 2
_MOST_TRIED = 3  # So many positions are tried for one rule.
_TYPICAL = (0.25, 0.75)  # A typical case lies between these quantiles.
_FEWEST_CASES = 8  # Of fewer cases, none can be called typical.
_ROLLOUTS_FOR_A_POINT = 8000  # So many show a gain of one point, and twice the gain takes a quarter.
_FEWEST_ROLLOUTS = 250


@lru_cache(maxsize=16)
def choose_order(rules: Rules, player: AnyExpectimax) -> str:
    """Insert, one by one, the rule that most cuts the chances lost against the strong player's moves."""
    play = SelfPlay(rules, _GAMES_TO_CHOOSE_BY // rules.dice**2, np.random.default_rng(_SEED), player)
    choices, rulebook = play.choices(), compiled_rules(play.rules)
    losses = choices.chances.max(axis=1, keepdims=True) - choices.chances

    def loss(order: list[str]) -> float:
        slots = first_choices(rulebook, merits_of(order, longest_throw(rules)), choices.positions)
        return float(losses[np.arange(len(slots)), slots].sum())

    names = _rules_worth_naming(rules)
    order: list[str] = []
    while len(order) < MOST_RULES:
        unused = [name for name in names if name not in order]
        best = min(
            ([*order[:at], name, *order[at:]] for name in unused for at in range(len(order) + 1)), key=loss
        )
        if loss(best) >= (1 - _LEAST_HELP) * loss(order):
            break
        order = best
    return "+".join(order) or "none"


def _rules_worth_naming(rules: Rules) -> list[str]:
    """Leave out rules about jumps or shelter where there are none, since other rules then say it better."""
    needs = {"jump": rules.jumps, "shelter": shelters(rules), "stay": shelters(rules)}
    return [name for name in RULES_OF_THUMB if needs.get(name, True)]


def edge_kept(thumb: Trials, strong: Trials, even: float) -> Estimate:
    """Estimate the ratio of two independent edges, whoever would have won the games with no winner."""
    cases = [_edge_ratio(*rates, even) for rates in product(thumb.extremes(), strong.extremes())]
    if UNDEFINED in (*cases, thumb.rate()):
        return UNDEFINED
    kept = (thumb.rate().value - even) / (strong.rate().value - even)
    return Estimate(kept, min(case.low for case in cases), max(case.high for case in cases))


def _edge_ratio(thumb: Estimate, strong: Estimate, even: float) -> Estimate:
    """Compute Fieller's interval from the longer side of each rate's. The strong edge must be certain."""
    kept, whole = thumb.value - even, strong.value - even
    kept_margin, whole_margin = (max(rate - low, high - rate) for rate, low, high in (thumb, strong))
    if not whole > whole_margin:
        return UNDEFINED
    scale = whole**2 - whole_margin**2
    spread = math.sqrt(kept**2 * whole_margin**2 + kept_margin**2 * scale)
    return Estimate(kept / whole, (kept * whole - spread) / scale, (kept * whole + spread) / scale)


class Example(NamedTuple):
    """A row of `examples`."""

    order: int
    position: str
    move: str
    other_move: str
    cost: float
    cost_low: float
    cost_high: float
    rollouts: int


class Case(NamedTuple):
    state: State
    move: Move
    other_move: Move
    gain: float  # This is the evaluator's estimate.


def examples_table(
    rules: Rules, thumb: Thumb, player: AnyExpectimax, games: int, seed: int, cores: int = 1
) -> pd.DataFrame:
    """The evaluator proposes positions, and one is shown only if rollouts confirm that the rule gains."""
    effort, rng = rules.dice**2, np.random.default_rng([seed, 2])
    play = SelfPlay(rules, max(min(games, _MOST_GAMES) // effort, 1), rng, player)
    most_rollouts = max(min(_ROLLOUTS_FOR_A_GAME * games, _MOST_ROLLOUTS) // effort, FEWEST_FOR_A_MEAN)

    def first_confirmed(task: tuple[int, list[Case]], cancel: threading.Event) -> Example | None:
        order, cases = task
        for tried, case in enumerate(cases):
            needed = math.ceil(_ROLLOUTS_FOR_A_POINT / (100 * case.gain) ** 2)
            if most_rollouts < needed / 2:  # Only luck could confirm it, and would overstate the cost.
                return None
            rollouts = min(max(needed, _FEWEST_ROLLOUTS), most_rollouts)
            cost = _cost(case, player, rollouts, seed ^ (order * _MOST_TRIED + tried), cancel)
            if cost.low > 0:
                state, move, other_move, _ = case
                return Example(order, str(state), str(move), str(other_move), *cost, rollouts)
        return None

    tasks = list(enumerate(typical_cases(play.rules, play.choices(), thumb), 1))
    return pd.DataFrame(
        list(filter(None, on_threads(first_confirmed, tasks, cores))), columns=Example._fields
    )


def _cost(case: Case, player: AnyExpectimax, rollouts: int, seed: int, cancel: threading.Event) -> Estimate:
    """Roll out the cost of the other move. The interval allows for all the positions that may be tried."""

    def stop_if_cancelled(*_: object) -> None:
        if cancel.is_set():
            raise Cancelled

    state = case.state
    starts = positions_of([state.play(case.move), state.play(case.other_move)])
    results, _ = roll_out(
        player, WinEstimator(state.rules, player), starts, rollouts, seed, stop_if_cancelled
    )
    costs = (results[0] - results[1])[:, state.turn]
    return Ratio.of_counts(costs, np.full(rollouts, UNIT)).interval(TAIL / _MOST_TRIED)


def typical_cases(rules: Rules, choices: Choices, thumb: Thumb) -> Iterator[list[Case]]:
    """For each rule, list cases to try, the clearest first. Seat 0 moves, and the strong player agrees."""
    rows, chances = np.arange(len(choices.games)), choices.chances
    chosen = _slots(rules, choices, merits_of(thumb.names, thumb.reach))
    chance = chances[rows, chosen]
    fits = (flag(choices.positions["flags"], TURN) == corners(rules)[0]) & (chance == chances.max(axis=1))
    progress = Geometry.of(rules).distance[pieces_of(choices.positions)].sum(axis=(1, 2))
    turns_left = flag(choices.positions["flags"], TURNS_LEFT)
    for other, is_plain in _other_moves(rules, choices, thumb, chosen):
        gains = chance - chances[rows, other]
        found = _typical(gains > 0, gains, chance, progress, turns_left) & fits & is_plain
        clearest = sorted(np.flatnonzero(found).tolist(), key=lambda row: -gains[row])[:_MOST_TRIED]
        yield [_case(rules, choices, row, chosen[row], other[row], gains[row]) for row in clearest]


def _other_moves(
    rules: Rules, choices: Choices, thumb: Thumb, chosen: Slots
) -> Iterator[tuple[Slots, Array]]:
    """For each rule, yield the list's move without it, and whether the chosen move is the rule's own.

    The two differ where an earlier rule has struck out a move that would follow this rule better.
    """
    names, reach = thumb.names, thumb.reach
    for name in names:
        others = [each for each in names if each != name]
        without, if_first = (
            _slots(rules, choices, merits_of(each, reach)) for each in (others, [name, *others])
        )
        yield without, if_first == chosen
    geometry = Geometry.of(rules)
    come = np.where(
        np.isin(choices.pieces, [*geometry.homes, geometry.home]), -1, geometry.distance[choices.pieces]
    )
    moves_the_foremost = come[np.arange(len(chosen)), chosen % PIECES] == come.max(axis=1)
    backwards = merits_of(names, reach, LAST_RESORT.merit._replace(is_reversed=True))
    yield _slots(rules, choices, backwards), moves_the_foremost


def _slots(rules: Rules, choices: Choices, merits: CompiledMerits) -> Slots:
    return first_choices(compiled_rules(rules), merits, choices.positions)


def _typical(among: Array, *measures: Array) -> Array:
    """Flag the cases that lie in the middle half by every measure."""
    kept = among & (np.count_nonzero(among) >= _FEWEST_CASES)
    for measure in measures if kept.any() else ():
        low, high = np.quantile(measure[among], _TYPICAL)
        kept &= (low <= measure) & (measure <= high)
    return kept


def _case(rules: Rules, choices: Choices, row: int, slot: int, other_slot: int, gain: float) -> Case:
    state = State._at(rules, choices.positions[row : row + 1])
    by_slot = {slot: move for move, slot in state._slots_by_move().items()}
    return Case(state, by_slot[slot], by_slot[other_slot], gain)
