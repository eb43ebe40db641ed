"""The options of `skill`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ludosim.arena.options import game_count
from ludosim.plumbing.options import Purpose
from ludosim.runs.config.keys import BaseRules, StudyOptions


@dataclass
class SkillOptions(StudyOptions):
    """Is it skill or chance? Measure how far each decides a game."""

    kind, purpose = "skill", Purpose.RULES

    rules: BaseRules = "classic"
    _: KW_ONLY
    games: Annotated[
        int | None,
        game_count(
            "The games against each weaker player, and for the ratings: 40,000, or fewer with several dice."
        ),
    ] = None
