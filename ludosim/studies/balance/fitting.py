"""The heuristic, fitted to a variant. The weights are cached, so that a resumed run need not fit them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ludosim.agents.loading.entries import Entry
from ludosim.cache import cache_root, read_cached, write_cached
from ludosim.learn.weights.candidates import Candidate, Opponents, win_rate
from ludosim.learn.weights.tuning import TuningOptions, fit_weights
from ludosim.notices import log
from ludosim.rules.rules import Rules
from ludosim.storage import text_hash
from ludosim.version import VERSION


class Fitting(NamedTuple):
    options: TuningOptions  # with a fixed seed, so that a rule has the same player in every run
    other_opponents: Sequence[str] = ()  # beside the weights that it starts from
    most_rolls: int | None = None
    separable: bool = False


RETUNING = Fitting(TuningOptions(games=4_000, generations=20, population=16, final_games=50_000, seed=0))
# Most studies have this one, so it is short, and is the same on every machine.
FOR_A_CROSS_CHECK = Fitting(
    TuningOptions(games=2_000, generations=20, population=14, final_games=20_000, seed=0),
    other_opponents=["fast@1"],
    most_rolls=2_000,
    separable=True,
)


def fitted(
    player: Entry, variant: str, rules: Rules, fitting: Fitting, max_rolls: int, jobs: int | None
) -> Entry:
    policy, max_rolls = player.agent.policy(rules), min(max_rolls, fitting.most_rolls or max_rolls)
    start = dict(policy.weights)
    rules = rules.replace(play_on=False)  # the winners are the same, and it is faster
    recipe = json.dumps([VERSION, rules.model_dump(), start, dict(fitting.options), *fitting[1:], max_rolls])
    path = cache_root() / "retuned" / text_hash(recipe.encode())[:16]
    if cached := read_cached(path):
        weights = json.loads(cached)
    else:
        log.info("Fitting the heuristic to %s.", variant)
        weights = _fit(rules, start, fitting, max_rolls, jobs)
        write_cached(path, json.dumps(weights).encode())
    return Entry(player.label, Candidate(weights, policy.epsilon).agent())


def _fit(
    rules: Rules, start: dict[str, float], fitting: Fitting, max_rolls: int, jobs: int | None
) -> dict[str, float]:
    """The new weights if they beat the old on fresh dice, and else the old."""
    against = [Candidate(start).agent(), *fitting.other_opponents]
    opponents = Opponents.of(against, rules, jobs=jobs, max_rolls=max_rolls)
    tuned = fit_weights(opponents, start, fitting.options, separable=fitting.separable)
    return tuned.weights if sum(map(win_rate, tuned.after)) > sum(map(win_rate, tuned.before)) else start
