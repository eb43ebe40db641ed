"""The kind `balance`. In each variant a player meets itself, a weak player and the simple players.

With few variants the learned player does so, and two others play themselves to check its findings.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ludosim.agents.builtin.baselines import RACER, SIMPLE_PLAYERS
from ludosim.agents.builtin.expectimax import Expectimax2
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.match import Match, default_games
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of, unique_label
from ludosim.plumbing.options import public_function
from ludosim.rules.rules import Rules
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.plan import AgentLoader, Key, most_games
from ludosim.runs.run import run_study
from ludosim.studies.balance.measures import fixture_to_measure
from ludosim.studies.balance.options import BalanceOptions
from ludosim.studies.balance.skill import contenders
from ludosim.studies.balance.tables import balance_tables
from ludosim.studies.balance.variants import balance_variants, reference_rules
from ludosim.studies.balance.wording import LEARNED

FITTED = "fitted heuristic"
_LEARNING_TO_CHECK, _LEARNING_TO_RETUNE = 2, 4  # The heuristic fits itself to each variant with this effort.
# A few variants can afford more than the usual games. Of many, the base gets them: it is in every comparison.
_FEW_VARIANTS, _MORE_GAMES = 4, 4
_LEARNED_GAMES_BY_DICE = {1: 160_000, 2: 40_000, 3: 12_000}
_SKILL_SHARE, _SKILL_SHARE_AMONG_MANY = 4, 10  # A match that measures only skill gets one game in so many.

Planned = Iterator[tuple[Key, Match]]


def balance_matches(
    options: BalanceOptions, named: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    variants, planner = balance_variants(options, named), _Planner(options, seed, agents)
    is_few = len(variants) <= _FEW_VARIANTS
    cross_checks = is_few and not (options.agent or options.retune)
    player, weak = _players(options, agents, LEARNED if cross_checks else "heuristic")
    confirmed, matches = _confirmed(options, variants), dict[Key, Match]()
    for label, rules in variants.items():
        if cross_checks:
            matches.update(planner.cross_checked(label, rules, player, weak))
        else:
            matches.update(planner.of_one_player(label, rules, player, weak, is_few or label == BASE))
    (strong,) = agents.load({unique_label("expectimax", [player.label, weak.label]): "expectimax"})
    for label in confirmed:
        matches.update(planner.confirming(label, variants[label], strong, weak))
    return matches


@dataclass
class _Planner:
    options: BalanceOptions
    seed: int
    agents: AgentLoader

    def cross_checked(self, variant: str, rules: Rules, player: Entry, weak: Entry) -> Planned:
        games = _LEARNED_GAMES_BY_DICE[rules.dice]
        yield self._match(variant, rules, [player], games)
        yield self._match(variant, rules, [player, weak], games // _SKILL_SHARE)
        yield from self._for_skill(variant, rules, player, weak, games // _SKILL_SHARE)
        (racer,) = self.agents.load({RACER: SIMPLE_PLAYERS[RACER]})
        heuristic = Entry(FITTED, Heuristic(learning=_LEARNING_TO_CHECK))
        for checker in (heuristic, racer):
            yield self._match(variant, rules, [checker], _LEARNED_GAMES_BY_DICE[1] // rules.dice)

    def of_one_player(
        self, variant: str, rules: Rules, player: Entry, weak: Entry, gets_more: bool
    ) -> Planned:
        for entries in ([player], [player, weak]):
            games = default_games(self._fixture(variant, rules, entries)) * (_MORE_GAMES if gets_more else 1)
            yield self._match(variant, rules, entries, games)
        share = _SKILL_SHARE if gets_more else _SKILL_SHARE_AMONG_MANY
        yield from self._for_skill(variant, rules, player, weak, games // share)

    def confirming(self, variant: str, rules: Rules, player: Entry, weak: Entry) -> Planned:
        opponents = (weak, *self._simple_players(player, weak))
        for entries in ([player], *([player, opponent] for opponent in opponents)):
            fixture = self._fixture(variant, rules, entries)
            yield _key(variant, entries), Match(fixture, self.options.games_to_confirm())

    def _for_skill(self, variant: str, rules: Rules, player: Entry, weak: Entry, games: int) -> Planned:
        """Only the learned player has contenders, since any other was named to show its own edge."""
        simple_players = self._simple_players(player, weak)
        for opponent in simple_players:
            yield self._match(variant, rules, [player, opponent], games)
        if player.label != LEARNED:
            return
        to_the_win = rules.replace(play_on=False)  # The winners are the same, and the games are shorter.
        for entry, own_games in contenders(rules, self._games(games)).items():
            (contender,) = self.agents.load({entry: entry})
            for opponent in simple_players:
                key, match = self._match(variant, to_the_win, [contender, opponent], games)
                yield key, match._replace(games=own_games, is_screening=True)

    def _simple_players(self, *others: Entry) -> tuple[Entry, ...]:
        taken = [entry.label for entry in others]
        return self.agents.load({unique_label(name, taken): entry for name, entry in SIMPLE_PLAYERS.items()})

    def _games(self, usual: int) -> int:
        return self.options.games or (most_games(self.options.precision) if self.options.precision else usual)

    def _match(self, variant: str, rules: Rules, entries: Sequence[Entry], usual: int) -> tuple[Key, Match]:
        fixture = self._fixture(variant, rules, entries)
        return _key(variant, entries), Match(fixture, self._games(usual), precision=self.options.precision)

    def _fixture(self, variant: str, rules: Rules, entries: Sequence[Entry]) -> Fixture:
        """Hope needs an evaluator that knows the rules, which only a player that learns them has at hand."""
        key, with_hope = _key(variant, entries), isinstance(entries[0].agent, Expectimax2)
        with located(f"{key.match}, in the variant {variant!r}"):
            return fixture_to_measure(key, rules, entries, self.seed, self.options.max_rolls, with_hope)


def _key(variant: str, entries: Sequence[Entry]) -> Key:
    return Key(variant, " vs ".join(entry.label for entry in entries))


def _players(options: BalanceOptions, agents: AgentLoader, usual: str) -> tuple[Entry, Entry]:
    if len(options.agent) > 2:
        raise InputError("agent: name one, which plays itself, or two, of which the second is the weak one")
    with located("agent"):
        player, weak, *_ = agents.load([*(options.agent or [usual]), "random"])
    if options.retune:
        if not isinstance(player.agent, Heuristic1):
            raise InputError(
                f"`retune` fits the weights of heuristic, and cannot fit {player.label}; drop one"
            )
        player = Entry(player.label, Heuristic(learning=_LEARNING_TO_RETUNE, epsilon=player.agent.epsilon))
    return player, weak


def _confirmed(options: BalanceOptions, variants: Mapping[str, Rules]) -> list[str]:
    """List the variants that the strong player plays: the chosen ones, and what they are compared with."""
    if not isinstance(options.confirm, list):
        return list(variants) if options.confirm else []
    with located("confirm"):
        chosen = [name if name in variants else one_of("variant", name, variants) for name in options.confirm]
    needed = {reference_rules(variants[BASE], variants[label]) for label in chosen}
    return [label for label, rules in variants.items() if label in (BASE, *chosen) or rules in needed]


KIND = Kind(balance_matches, balance_tables)


@public_function(BalanceOptions)
def balance(options: BalanceOptions) -> Run:
    """Judge a house rule against its base, and return the `Run`. Its `differences` has the verdicts.

    `set`, `base` and `sweep` are dicts by field. An `agent` is a name, a file or a command, not an object.

        run = ludosim.balance("classic", set={"pairs": "walls"}, base={"players": 2}, games=10_000, seed=1)
        run.differences
    """
    return run_study(options)
