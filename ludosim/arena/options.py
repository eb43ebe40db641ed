"""The options that many commands share, and those of `match`."""

import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from ludosim.plumbing.inputs import one_of
from ludosim.plumbing.notices import log
from ludosim.plumbing.options import Option, Options, Purpose, switch, whole

if TYPE_CHECKING:
    from ludosim.game.state import State
    from ludosim.rules.rules import Rules

MAX_GAMES, MAX_SEED = 10**12, 2**63 - 1
DEFAULT_MAX_ROLLS = 20_000
AUTO, CPU, GPU = "auto", "cpu", "gpu"


def game_count(meaning: str) -> Option:
    return Option(meaning, "N", whole(1, MAX_GAMES))


def checked_rules(given: object) -> "Rules":
    from ludosim.rules.rules import as_rules  # It imports pydantic, which would double the time of --help.

    return as_rules(given)


def as_device(given: object) -> str:
    return one_of("value", given, (AUTO, CPU, GPU))


def draw_seed() -> int:
    """The seed is short enough to type, and exact in JSON and in spreadsheets."""
    return secrets.randbelow(10**12)


def given_or_drawn(seed: int | None) -> int:
    """A drawn seed is told at once, so that work that is interrupted can be repeated."""
    if seed is None:
        seed = draw_seed()
        log.info("Drew the seed %d.", seed)
    return seed


RULES = Option(
    "The rules: a preset, perhaps with changes. `ludosim rules` lists them.", "PRESET", checked_rules
)
SEED = Option("The seed of the dice. Without it, one is drawn and shown.", "N", whole(0, MAX_SEED))
JOBS = Option(
    "The cores to use, which changes no result. By default all, but one for a Python object.",
    "N",
    whole(1, 1024),
)
MAX_ROLLS = Option("The throws after which a game is unfinished.", "N", whole(1, 1_000_000))
DEVICE = Option(
    "Where to play, which changes no result. Auto takes a GPU if that pays.", "auto|cpu|gpu", as_device
)
START = Option("Begin every game in this position. In fixed seats, it is a handicap.", "NOTATION")
LINEUP = Option(
    "An agent for each seat; or one that plays itself; or two, of which the second takes all the seats but "
    "one. Each is such as heuristic, expectimax:depth=2, my/bot.py or LABEL=random.",
    "AGENTS",
    is_argument=True,
    repeats=True,
)

AnyRules = Annotated["Rules | str", RULES]
Seed = Annotated[int | None, SEED]
Jobs = Annotated[int | None, JOBS]
MaxRolls = Annotated[int, MAX_ROLLS]
Device = Annotated[str, DEVICE]
Force = Annotated[bool, switch("Replace a file that exists.")]
MatchRules = Annotated[
    "Rules | str | None", RULES._replace(meaning=f"{RULES.meaning} By default, those of `start`, or classic.")
]
MatchGames = Annotated[
    int | None, game_count("The games to play: 100,000, or 2,000 with slow agents or the luck adjusted.")
]
Rotate = Annotated[bool, switch("Let the agents take turns in the seats.")]
LuckAdjusted = Annotated[
    bool, switch("Take the luck of the dice out of the win rates, so that fewer games do.")
]
Start = Annotated["State | str | None", START]


@dataclass(kw_only=True)
class PlayOptions(Options):
    seed: Seed = None
    jobs: Jobs = None
    device: Device = AUTO
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS


@dataclass
class MatchOptions(Options):
    """Play agents against each other."""

    purpose = Purpose.BOTS

    agents: Annotated[Any, LINEUP]
    rules: MatchRules = None
    games: MatchGames = None
    seed: Seed = None
    jobs: Jobs = None
    keep_games: Annotated[bool, switch("Keep a row for each game.")._replace(flags=())] = False
    rotate: Rotate = True
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    luck_adjusted: LuckAdjusted = False
    start: Start = None
    device: Device = AUTO
