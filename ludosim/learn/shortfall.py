"""What a deterministic agent gives up against perfect play: exactly, with no sampling."""

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.base import Questions
from ludosim.agents.entries import Entry
from ludosim.agents.exact.graph import WIN, Chooser, Values, solve_graph
from ludosim.agents.exact.perfect import Perfect
from ludosim.agents.exact.solution import check_memory
from ludosim.agents.exact.space import Space
from ludosim.agents.expectimax import Expectimax
from ludosim.agents.features import Features, measure_moves
from ludosim.agents.policy import compiled_policies, keep_best_moves, pick_at_random
from ludosim.agents.surroundings import Rivals
from ludosim.arena.loop import Policies, Seats
from ludosim.engine.batch import Batch
from ludosim.engine.compiling import WIDTH, kernel
from ludosim.engine.lanes import TRUE, filled, local_copy
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import Positions, unpack
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.errors import InputError
from ludosim.game.layout import openings
from ludosim.progress import OnProgress, no_progress
from ludosim.rules.rules import Rules


def opening_chances(rules: Rules, values: Values) -> list[float]:
    """The chance of whoever throws first, by the seat that does."""
    return (values[Space(rules).numbers(openings(rules))] / WIN).tolist()  # type: ignore[no-any-return]


def check_deterministic(entry: Entry, rules: Rules) -> None:
    policy = entry.agent.policy(rules)
    is_fixed = isinstance(entry.agent, Expectimax | Perfect) if policy.asks else not policy.random_ties
    if policy.epsilon or not is_fixed:
        raise InputError(
            f"{entry.label} may choose at random, so it has no exact figure; use `ludosim match`"
        )


def against_perfect(
    entry: Entry, rules: Rules, jobs: int | None = None, on_progress: OnProgress = no_progress
) -> dict[str, float]:
    """The agent's chance of beating `perfect`, averaged over the two seats."""
    check_deterministic(entry, rules)
    check_memory(rules)
    players = [_chooser(entry, rules), _chooser(Entry("perfect", Perfect()), rules)]
    own, perfects = solve_graph(rules, players, jobs or joblib.cpu_count(), on_progress)
    first, second = np.mean(opening_chances(rules, own)), 1 - np.mean(opening_chances(rules, perfects))
    mean = float(first + second) / 2
    return {
        "throwing_first": float(first),
        "throwing_second": float(second),
        "win_rate": mean,
        "gives_up": 0.5 - mean,
    }


def _chooser(entry: Entry, rules: Rules) -> Chooser:
    decider = entry.agent.decider(rules, 0, entry.label)
    if decider:
        return lambda positions: decider.decide(Questions(positions, np.zeros(len(positions), np.int64)))
    rulebook, policies = compiled_rules(rules), compiled_policies([entry.agent.policy(rules)])
    return lambda positions: _scored_slots(rulebook, policies, positions)


@kernel
def _scored_slots(rulebook: CompiledRules, policies: Policies, positions: Positions) -> NDArray[np.uint8]:
    """What a policy that scores moves would choose in the loop."""
    rules, everyone = local_copy(rulebook[0]), filled(TRUE)
    batch, seats, features, rivals = Batch(), Seats(), Features(), Rivals()
    slots = np.empty(len(positions), np.uint8)
    for start in range(0, len(positions), WIDTH):
        count = min(WIDTH, len(positions) - start)
        for lane in range(count):
            unpack(positions[start + lane], batch, lane)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, everyone, True)
        keep_best_moves(rules, batch, features, seats.scores, policies[0], everyone)
        seats.slot = pick_at_random(rules, batch, seats.agent_stream, everyone)  # only one is left
        for lane in range(count):
            slots[start + lane] = seats.slot[lane]
    return slots
