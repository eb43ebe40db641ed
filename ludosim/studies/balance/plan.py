"""The matches of a balance study: in each variant, a player against itself and against a weak one."""

import json
from collections.abc import Mapping
from dataclasses import replace

from ludosim.agents.builtin.heuristic import Heuristic
from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, default_games
from ludosim.cache import cache_root, read_cached, write_cached
from ludosim.errors import InputError, located
from ludosim.inputs import one_of, unique_label
from ludosim.learn.weights.candidates import Candidate, Opponents, win_rate
from ludosim.learn.weights.tuning import TuningOptions, fit_weights
from ludosim.notices import log
from ludosim.rules.rules import Rules
from ludosim.rules.stored import stored_fields
from ludosim.storage import text_hash
from ludosim.studies.balance.config import BalanceConfig
from ludosim.studies.balance.variants import balance_variants, reference_rules
from ludosim.studies.config.variants import BASE, Variant
from ludosim.studies.plan import AgentLoader, Key, match_seed
from ludosim.studies.precision import most_games
from ludosim.version import VERSION

# A few variants can afford more than the usual games. Of many, the base gets them: it is in every comparison.
_FEW_VARIANTS, _MORE_GAMES = 4, 4
# The seed is fixed, so that a rule has the same player in every run.
RETUNING = TuningOptions(games=4_000, generations=20, population=16, final_games=50_000, seed=0)


def balance_matches(
    config: BalanceConfig, named: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    variants = balance_variants(config, named)
    player, weak = _players(config, agents)
    confirmed = _confirmed(config, variants)
    matches = {}
    for label, rules in variants.items():
        own = _retuned(player, label, rules, config.max_rolls, agents.jobs) if config.retune else player
        times = _MORE_GAMES if label == BASE or len(variants) <= _FEW_VARIANTS else 1
        for key, fixture in _fixtures(label, rules, own, weak, seed, config.max_rolls).items():
            usual = most_games(config.precision) if config.precision else times * default_games(fixture)
            matches[key] = Match(fixture, config.games or usual, precision=config.precision)
    (strong,) = agents.load({unique_label("expectimax", [player.label, weak.label]): "expectimax"})
    for label in confirmed:
        for key, fixture in _fixtures(label, variants[label], strong, weak, seed, config.max_rolls).items():
            matches[key] = Match(fixture, config.games_to_confirm())
    return matches


def _players(config: BalanceConfig, agents: AgentLoader) -> tuple[Entry, Entry]:
    if len(config.agents) > 2:
        raise InputError("agents: name one, which plays itself, or two, of which the second is the weak one")
    with located("agents"):
        player, weak, *_ = agents.load([*(config.agents or ["heuristic"]), "random"])
    if config.retune and not isinstance(player.agent, Heuristic):
        raise InputError(f"retune fits the weights of heuristic, and cannot fit {player.label}; drop one")
    return player, weak


def _confirmed(config: BalanceConfig, variants: Mapping[str, Rules]) -> list[str]:
    """The variants that the strong player plays: those chosen, and what they are compared with."""
    if not isinstance(config.confirm, list):
        return list(variants) if config.confirm else []
    with located("confirm"):
        chosen = [name if name in variants else one_of("variant", name, variants) for name in config.confirm]
    needed = {reference_rules(variants[BASE], variants[label]) for label in chosen}
    return [label for label, rules in variants.items() if label in (BASE, *chosen) or rules in needed]


def _fixtures(
    variant: str, rules: Rules, player: Entry, weak: Entry, seed: int, max_rolls: int
) -> dict[Key, Fixture]:
    """Each has dice of its own, so that any two are independent."""
    fixtures = {}
    for entries in ((player,), (player, weak)):
        key = Key(variant, " vs ".join(entry.label for entry in entries))
        with located(f"{key.match}, in the variant {variant!r}"):
            fixture = Fixture(rules, Lineup.of(entries, rules), match_seed(seed, *key), max_rolls)
        fixtures[key] = replace(fixture, counted=len(entries) == 1)
    return fixtures


def _retuned(player: Entry, variant: str, rules: Rules, max_rolls: int, jobs: int | None) -> Entry:
    """The weights are cached, so that resuming a run does not fit them again."""
    policy = player.agent.policy(rules)
    start = dict(policy.weights)
    recipe = json.dumps([VERSION, stored_fields(rules), start, dict(RETUNING), max_rolls])
    path = cache_root() / "retuned" / text_hash(recipe.encode())[:16]
    if cached := read_cached(path):
        weights = json.loads(cached)
    else:
        log.info("Tuning the player for %s.", variant)
        weights = _fit(rules, start, max_rolls, jobs)
        write_cached(path, json.dumps(weights).encode())
    return Entry(player.label, Candidate(weights, policy.epsilon).agent())


def _fit(rules: Rules, start: dict[str, float], max_rolls: int, jobs: int | None) -> dict[str, float]:
    """The new weights if they beat the old on fresh dice, and else the old."""
    rules = rules.replace(play_on=False)  # the winners are the same, and it is faster
    opponents = Opponents.of([Candidate(start).agent()], rules, jobs=jobs, max_rolls=max_rolls)
    tuned = fit_weights(opponents, start, RETUNING)
    return tuned.weights if win_rate(tuned.after[0]) > win_rate(tuned.before[0]) else start
