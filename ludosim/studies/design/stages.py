"""The four stages through which a candidate may go: the matches of each, and the figures that they give."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ludosim.agents.builtin.baselines import RACER, SIMPLE_PLAYERS
from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import HOPE, SQUARES, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.rules.rules import Rules
from ludosim.runs.plan import AgentLoader, Key, match_seed
from ludosim.stats.intervals import TAIL, Estimate
from ludosim.studies.balance.measures import measure, mode_figures
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.skill import CONTENDERS, UNLEARNED, best_player, contenders, contenders_games
from ludosim.studies.balance.wording import LEARNED
from ludosim.studies.design.options import DesignOptions, Stage
from ludosim.studies.design.wishes import wishes_of

STYLES = (RACER, "fast", "aggressive", "random")
_ENTRIES = {
    "unlearned": UNLEARNED,
    "learned": LEARNED,
    "random": "random",
    **SIMPLE_PLAYERS,
    **{entry: entry for entry in CONTENDERS},
}
_OPPONENTS = ("random", *SIMPLE_PLAYERS)
_OPPONENTS_IN_SCREENING = ("random", "fast", "mixed", RACER)

_TIMES_THE_SCREEN_GAMES = {Stage.SCREENING: 1, Stage.SECOND_SCREENING: 4, Stage.TRIAL: 10}
_TIMES_FOR_FAIRNESS = 6  # an edge is small beside the noise of a win rate
_LONGEST_IN_SCREENING = 3_000  # throws, so that a mode whose games never end costs little
_FINAL_THROWS = {1: 20_000_000, 2: 4_000_000, 3: 1_000_000}  # of self-play, by the number of dice
_FINAL_GAMES = range(500, 160_001)
_SHARE_FOR_SKILL, _SHARE_FOR_A_STYLE = 4, 8


@dataclass
class Planner:
    options: DesignOptions
    seed: int
    agents: AgentLoader

    def __post_init__(self) -> None:
        self._entries = {entry.label: entry for entry in self.agents.load(_ENTRIES)}
        self._topics = wishes_of(self.options).topics

    def before_the_final(self, stage: Stage, variant: str, rules: Rules) -> Iterator[tuple[Key, Match]]:
        games = self.options.screen_games * _TIMES_THE_SCREEN_GAMES[stage]
        games, is_trial = max(games // rules.dice, 30), stage == Stage.TRIAL
        player = "learned" if is_trial else "unlearned"
        more = _TIMES_FOR_FAIRNESS if "fairness" in self._topics else 1
        yield self._match(stage, variant, rules, [player], games * more)
        if "skill" in self._topics:
            for opponent in _OPPONENTS if is_trial else _OPPONENTS_IN_SCREENING:
                yield self._match(stage, variant, rules, [player, opponent], games)
            if is_trial and UNLEARNED in contenders(rules):  # the others would have to search or be fitted
                yield from self._of_a_contender(stage, variant, rules, UNLEARNED, games)

    def final(self, variant: str, rules: Rules, length: Estimate) -> Iterator[tuple[Key, Match]]:
        """`length` is in throws, as an earlier stage found it. With no upper bound, games may never end."""
        is_long = length.value > _LONGEST_IN_SCREENING / 2
        throws = min(length.high, self.options.max_rolls) if is_long else length.value
        affordable = round(_FINAL_THROWS[rules.dice] / max(throws, 1), -2)
        games = self.options.games or int(min(max(affordable, _FINAL_GAMES[0]), _FINAL_GAMES[-1]))
        yield self._match(Stage.FINAL, variant, rules, ["learned"], games)
        share = self.options.games or games // _SHARE_FOR_SKILL
        for opponent in _OPPONENTS:
            yield self._match(Stage.FINAL, variant, rules, ["learned", opponent], share)
        for entry in contenders(rules):
            yield from self._of_a_contender(Stage.FINAL, variant, rules, entry, share)
        for style in STYLES:
            yield self._match(
                Stage.FINAL, variant, rules, [style], self.options.games or games // _SHARE_FOR_A_STYLE
            )

    def _of_a_contender(
        self, stage: Stage, variant: str, rules: Rules, entry: str, games: int
    ) -> Iterator[tuple[Key, Match]]:
        for opponent in SIMPLE_PLAYERS:
            key, match = self._match(
                stage, variant, rules, [entry, opponent], contenders_games(entry, rules, games)
            )
            yield key, match._replace(keep_games=False, is_screening=True)

    def _match(
        self, stage: Stage, variant: str, rules: Rules, players: Sequence[str], games: int
    ) -> tuple[Key, Match]:
        """Each has dice of its own, so no stage sees those of another."""
        key, is_final = Key(variant, f"{stage}: {' vs '.join(players)}"), stage == Stage.FINAL
        entries: tuple[Entry, ...] = tuple(self._entries[label] for label in players)
        is_self_play, further = len(players) == 1, [SQUARES]
        if players[0] not in STYLES and (is_final or "hope" in self._topics):
            further.append(HOPE)
        rules = rules if is_self_play else rules.replace(play_on=False)  # the winners are the same
        fixture = Fixture(
            rules,
            Lineup.of(entries, rules),
            match_seed(self.seed, *key),
            self.options.max_rolls if is_final else min(self.options.max_rolls, _LONGEST_IN_SCREENING),
            counted=is_self_play,
            further_counts=tuple(further) if is_self_play else (),
        )
        return key, Match(fixture, games, self.options.keep_games and is_final, is_screening=not is_final)


@dataclass
class Measured:
    """One candidate's matches in one stage."""

    variant: str
    stage: Stage
    self_play: MatchResult
    against_others: list[MatchResult] = field(default_factory=list)
    styles: dict[str, MatchResult] = field(default_factory=dict)

    def figures(self, clock: Clock, tail: float = TAIL) -> dict[str, Estimate]:
        return mode_figures(measure(self.self_play, self.against_others, clock, tail), self.self_play, tail)

    def skill_player(self) -> str:
        return _ENTRIES[best_player(self.against_others[1:])]

    def figures_of(self, style: str, clock: Clock) -> dict[str, Estimate]:
        return mode_figures(measure(self.styles[style], (), clock, TAIL), self.styles[style], TAIL)


def latest_stages(results: Mapping[Key, MatchResult]) -> dict[str, Measured]:
    """By variant. A stage begins with its player's self-play."""
    found: dict[str, Measured] = {}
    for (variant, match), result in results.items():
        stage, _, players = match.partition(": ")
        if players in STYLES:
            found[variant].styles[players] = result
        elif " vs " in players:
            found[variant].against_others.append(result)
        else:
            found[variant] = Measured(variant, Stage(stage), result)
    return found
