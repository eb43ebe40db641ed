"""The four stages through which a candidate may go: the matches of each, and the figures that they give."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ludosim.agents.builtin.baselines import RACER, SIMPLE_PLAYERS
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.rules import Rules
from ludosim.runs.plan import AgentLoader, Key
from ludosim.stats.intervals import TAIL, Estimate
from ludosim.studies.balance.measures import fixture_to_measure, mode_figures
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.skill import CONTENDERS, UNLEARNED, best_player, contenders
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
_NAMED = "the named agent"
_OPPONENTS = ("random", *SIMPLE_PLAYERS)
_OPPONENTS_IN_SCREENING = ("random", "fast", "mixed", RACER)

_TIMES_THE_SCREEN_GAMES = {Stage.SCREENING: 1, Stage.SECOND_SCREENING: 4, Stage.TRIAL: 10}
_TIMES_FOR_FAIRNESS = 6  # An edge is small beside the noise of a win rate.
_LONGEST_IN_SCREENING = 3_000  # A game is cut at so many throws, so an endless mode costs little.
_FINAL_SELF_PLAY_THROWS_BY_DICE = {1: 20_000_000, 2: 4_000_000, 3: 1_000_000}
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
        if self.options.agent:
            with located("agent"):
                self._entries[_NAMED], *others = self.agents.load(self.options.agent)
                if others:
                    raise InputError("name only one, which takes every seat")
                if "hope" in self._topics:
                    raise InputError(
                        "hope is measured only among strong players; drop that wish, or the agent"
                    )

    def before_the_final(self, stage: Stage, variant: str, rules: Rules) -> Iterator[tuple[Key, Match]]:
        games = self.options.screen_games * _TIMES_THE_SCREEN_GAMES[stage]
        games, is_trial = max(games // rules.dice, 30), stage == Stage.TRIAL
        player = "learned" if is_trial else "unlearned"
        more = _TIMES_FOR_FAIRNESS if "fairness" in self._topics else 1
        yield self._match(stage, variant, rules, [self._in_self_play(player)], games * more)
        if "skill" in self._topics:
            for opponent in _OPPONENTS if is_trial else _OPPONENTS_IN_SCREENING:
                yield self._match(stage, variant, rules, [player, opponent], games)
            # Any other contender would have to search or be fitted, which is left to the final.
            if is_trial and UNLEARNED in contenders(rules, games):
                for opponent in SIMPLE_PLAYERS:
                    yield self._match(stage, variant, rules, [UNLEARNED, opponent], games)

    def final(self, variant: str, rules: Rules, length: Estimate) -> Iterator[tuple[Key, Match]]:
        """`length` is in throws, as an earlier stage found it. With no upper bound, games may never end."""
        is_long = length.value > _LONGEST_IN_SCREENING / 2
        throws = min(length.high, self.options.max_rolls) if is_long else length.value
        affordable = round(_FINAL_SELF_PLAY_THROWS_BY_DICE[rules.dice] / max(throws, 1), -2)
        games = self.options.games or int(min(max(affordable, _FINAL_GAMES[0]), _FINAL_GAMES[-1]))
        match = partial(self._match, Stage.FINAL, variant, rules)
        yield match([self._in_self_play("learned")], games)
        for_skill = self.options.games or games // _SHARE_FOR_SKILL
        yield from (match(["learned", opponent], for_skill) for opponent in _OPPONENTS)
        for entry, own_games in contenders(rules, for_skill).items():
            yield from (match([entry, opponent], own_games) for opponent in SIMPLE_PLAYERS)
        yield from (match([style], self.options.games or games // _SHARE_FOR_A_STYLE) for style in STYLES)

    def _in_self_play(self, usual: str) -> str:
        return _NAMED if self.options.agent else usual

    def _match(
        self, stage: Stage, variant: str, rules: Rules, players: Sequence[str], games: int
    ) -> tuple[Key, Match]:
        """The stage is part of the match's name, so no stage sees the dice of another."""
        key, is_final = Key(variant, f"{stage}: {' vs '.join(players)}"), stage == Stage.FINAL
        entries, is_contender = [self._entries[label] for label in players], players[0] in CONTENDERS
        with_hope = players[0] not in (*STYLES, _NAMED) and (is_final or "hope" in self._topics)
        rules = rules if len(players) == 1 else rules.replace(play_on=False)  # The winners are the same.
        max_rolls = self.options.max_rolls if is_final else min(self.options.max_rolls, _LONGEST_IN_SCREENING)
        fixture = fixture_to_measure(key, rules, entries, self.seed, max_rolls, with_hope)
        is_shown = is_final and not is_contender
        return key, Match(fixture, games, self.options.keep_games and is_shown, is_screening=not is_shown)


@dataclass
class Measured:
    """One candidate's matches in one stage."""

    variant: str
    stage: Stage
    self_play: MatchResult
    against_others: list[MatchResult] = field(default_factory=list)
    styles: dict[str, MatchResult] = field(default_factory=dict)

    def figures(self, clock: Clock, tail: float = TAIL) -> dict[str, Estimate]:
        return mode_figures(self.self_play, self.against_others, clock, tail)

    def skill_player(self) -> str:
        return _ENTRIES[best_player(self.against_others[1:])]


def latest_stages(results: Mapping[Key, MatchResult]) -> dict[str, Measured]:
    """Gather each variant's matches in its latest stage. A stage begins with its player's self-play."""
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
