"""Which shipped small evaluator suits some rules best, and what an evaluator did not learn of them."""

from functools import cache
from pathlib import Path

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import Rules, changes_between, fields_that_bear, pieces_needed

SHIPPED = Path(__file__).with_name("shipped")
_SHORT_GAME_TURNS = 30


def nearest_shipped(rules: Rules, players: int) -> Evaluator:
    """The shipped evaluator for so many players whose rules are most like these."""
    return _shipped(f"{_family(rules, players)}-{'teams' if rules.teams else players}")


def unlearned_fields(rules: Rules, learned: Rules, at_least: Bearing = Bearing.OPENING) -> list[str]:
    """Those in which these rules differ from what a player `learned`."""
    changed = changes_between(learned, rules).keys() - {"pieces_to_win"}
    if _spare_pieces(rules) != _spare_pieces(learned):
        changed.add("pieces_to_win")
    return [field for field in fields_that_bear(rules, at_least) if field in changed]


def _family(rules: Rules, players: int) -> str:
    """What ends the game comes first: a network that mistakes that can play worse than at random."""
    if rules.board == "parchis":
        return "parchis"
    if rules.board == "german" and rules.home_square == "goal":
        return "german"
    if _is_short_race_for_points(rules):
        return "points"
    spare = _spare_pieces(rules)
    if rules.board == "ludo" and rules.jumps and rules.repel and spare <= 1:
        return "danish"
    if spare == 2:
        return "two-spare" if rules.teams and rules.partner_moves else "playgridia-quick"
    if spare:
        return "one-spare" if spare == 1 else "three-spare"
    if rules.teams:
        return "classic" if rules.partner_moves else "playgridia"
    if rules.pieces <= 2 and players == 2:
        return "two-pieces"
    return "classic" if rules.pairs == "exposed" else "playgridia"


def _is_short_race_for_points(rules: Rules) -> bool:
    """In a longer one, the networks that race to bring every piece home do better."""
    is_short = rules.turn_limit != "off" and rules.turn_limit <= _SHORT_GAME_TURNS
    return is_short and rules.start_out == rules.pieces and rules.captured_to == "start"


def _spare_pieces(rules: Rules) -> int:
    """Those that need not get home. A network sees absent pieces as home, so only this number matters."""
    return rules.pieces - pieces_needed(rules)


@cache
def _shipped(name: str) -> Evaluator:
    return Evaluator.read(SHIPPED / f"{name}.npz")
