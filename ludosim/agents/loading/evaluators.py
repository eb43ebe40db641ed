"""From what a user names as `evaluator` to the search that judges by it."""

import os
from pathlib import Path
from typing import Any

from ludosim.agents.builtin.expectimax import AnyExpectimax, Expectimax, TrainedExpectimax
from ludosim.agents.loading.entries import load_entry
from ludosim.agents.loading.loaded import Loaded, installed_agents
from ludosim.agents.loading.objects import has_evaluator
from ludosim.agents.plugins.evaluator import EvaluatorPlugIn
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError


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
            return TrainedExpectimax.read(Path(text), "")
    label, agent = load_entry([given])
    searcher = agent.agent if isinstance(agent, Loaded) else agent
    if not isinstance(searcher, EvaluatorPlugIn):
        raise InputError(
            f"{label} is no evaluator; give a file from `ludosim train`, or a plug-in whose only way to "
            "play is evaluate_batch(observations)"
        )
    return searcher.replace(label=label)
