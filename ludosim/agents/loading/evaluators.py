"""From what a user names as `evaluator` to the search that judges by it."""

import operator
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax, Expectimax, TrainedExpectimax
from ludosim.agents.contract import Agent
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import Chances
from ludosim.agents.loading.entries import load_entry
from ludosim.agents.loading.loaded import Loaded, installed_agents
from ludosim.agents.loading.objects import has_evaluator
from ludosim.agents.plugins.evaluator import EvaluatorPlugIn
from ludosim.agents.plugins.user_code import watched
from ludosim.agents.plugins.worker_pool import Kept, WorkerDied, in_a_worker
from ludosim.agents.search.search import Evaluates
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.rules.rules import Rules


def expectimax(depth: int | None, evaluator: Any = None) -> AnyExpectimax:
    """`evaluator` is a file from `train`, or a plug-in as in a match. Without it, the strong player."""
    searcher = Expectimax() if evaluator is None else _searcher_of(evaluator)
    return searcher if depth is None else searcher.replace(depth=depth)


def _searcher_of(given: Any) -> AnyExpectimax:
    if has_evaluator(given) and not isinstance(given, type):
        return EvaluatorPlugIn.of(given).replace(label=type(given).__name__)
    if isinstance(given, str | os.PathLike):
        text = os.fspath(given)
        name = AgentSpec.parse(text).name
        if Path(name).suffix.lower() != ".py" and name not in installed_agents():
            return TrainedExpectimax.of(Evaluator.read(Path(text)), Path(text), "")
    label, agent = load_entry([given])
    if isinstance(agent, Loaded):
        return _LoadedEvaluator(model=agent, depth=agent.ask(_depth, label), label=label)
    return _as_evaluator(agent, label)


def _as_evaluator(agent: Agent, label: str) -> EvaluatorPlugIn:
    if not isinstance(agent, EvaluatorPlugIn):
        raise InputError(
            f"{label} is no evaluator; give a file from `ludosim train`, or a plug-in whose only way to "
            "play is evaluate_batch(observations)"
        )
    return agent.replace(label=label)


def _depth(loaded: Loaded, label: str) -> int | None:
    return _as_evaluator(loaded.agent, label).depth


class _LoadedEvaluator(EvaluatorPlugIn):
    """The search runs here, and a worker judges its positions by the `Loaded` agent that is its model."""

    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluates:
        return _InAWorker(Kept(partial(_judge, self.model, self.label, rules)), self.label)


def _judge(loaded: Loaded, label: str, rules: Rules) -> Callable[[bytes], Chances]:
    """Positions travel as bytes, since their type takes long to pickle."""
    evaluator, rulebook = _as_evaluator(loaded.agent, label).evaluator_for(rules), compiled_rules(rules)
    evaluator.chances(rulebook, np.empty(0, POSITION))  # Compiling must not count as a hang.
    return lambda positions: watched(
        f"the evaluator {label}",
        lambda: evaluator.chances(rulebook, np.frombuffer(positions, POSITION).copy()),
    )


class _InAWorker(NamedTuple):
    judge: Kept[Callable[[bytes], Chances]]
    label: str

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        try:
            chances: Chances = in_a_worker(self.judge.apply, operator.call, positions.tobytes())
        except WorkerDied as death:
            raise AgentError(f"the evaluator {self.label} was deciding when {death}") from None
        return chances
