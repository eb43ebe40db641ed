"""What a deterministic agent gives up against perfect play: exactly, with no sampling."""

from typing import TypedDict

import joblib
import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.contract import Questions
from ludosim.agents.loading.entries import Entry
from ludosim.agents.solver.graph import WIN, Chooser, Values, solve_graph
from ludosim.agents.solver.solution import check_memory
from ludosim.agents.solver.space import Space
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.policy import compiled_policies
from ludosim.loop.scored_slots import scored_slots
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.rules.rules import Rules


class ExactRates(TypedDict):
    agent: str
    throwing_first: float
    throwing_second: float
    win_rate: float
    gives_up: float  # how far the win rate lies below a half


def opening_chances(rules: Rules, values: Values) -> list[float]:
    """The chance of whoever throws first, by the seat that does."""
    return (values[Space(rules).numbers(openings(rules))] / WIN).tolist()  # type: ignore[no-any-return]


def check_deterministic(entry: Entry, rules: Rules) -> None:
    policy = entry.agent.policy(rules)
    is_fixed = isinstance(entry.agent, AnyExpectimax | Perfect) if policy.asks else not policy.random_ties
    if policy.epsilon or not is_fixed:
        raise InputError(
            f"{entry.label} may choose at random, so it has no exact figure; use `ludosim match`"
        )


def against_perfect(
    entry: Entry, rules: Rules, jobs: int | None = None, on_progress: OnProgress = no_progress
) -> ExactRates:
    """The agent's chance of beating `perfect`, averaged over the two seats."""
    check_deterministic(entry, rules)
    check_memory(rules)
    players = [_chooser(entry, rules), _chooser(Entry("perfect", Perfect()), rules)]
    own, perfects = solve_graph(rules, players, jobs or joblib.cpu_count(), on_progress)
    first, second = np.mean(opening_chances(rules, own)), 1 - np.mean(opening_chances(rules, perfects))
    mean = float(first + second) / 2
    return {
        "agent": entry.label,
        "throwing_first": float(first),
        "throwing_second": float(second),
        "win_rate": mean,
        "gives_up": 0.5 - mean,
    }


def _chooser(entry: Entry, rules: Rules) -> Chooser:
    decider = entry.agent.decider(rules, 0)
    if decider:
        return lambda positions: decider.decide(Questions(positions, np.zeros(len(positions), np.int64)))
    rulebook, policies = compiled_rules(rules), compiled_policies([entry.agent.policy(rules)])
    return lambda positions: scored_slots(rulebook, policies, positions)
