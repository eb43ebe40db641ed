"""The shipped evaluators: which suits some rules best, and what it did not learn of them."""

from functools import cache
from pathlib import Path

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import Rules, changes_between, fields_that_bear, pieces_needed

SHIPPED = Path(__file__).with_name("shipped")

# The rules that each family learned, but for the number of players.
_LEARNED = {
    "classic": Rules(),
    "playgridia": Rules.preset("playgridia"),
    "playgridia-quick": Rules.preset("playgridia-quick"),
    "parchis": Rules.preset("parchis"),
    "two-pieces": Rules(pieces=2),
    "one-spare": Rules(pieces_to_win=3),
    "two-spare": Rules(pieces_to_win=2),
    "three-spare": Rules(pieces_to_win=1),
}


def nearest_shipped(rules: Rules, players: int) -> Evaluator:
    """The shipped evaluator for so many players whose rules are most like these."""
    return _shipped(f"{_family(rules, players)}-{'teams' if rules.teams else players}")


def unlearned_fields(rules: Rules, at_least: Bearing = Bearing.OPENING) -> list[str]:
    """Those in which these rules differ from the ones that their nearest evaluator learned."""
    learned = _LEARNED[_family(rules, rules.players)]
    known = {"players", "teams"}  # a family has a network for each
    if _spare_pieces(rules) == _spare_pieces(learned):
        known.add("pieces_to_win")
    changed = changes_between(learned, rules).keys() - known
    return [field for field in fields_that_bear(rules, at_least) if field in changed]


def _family(rules: Rules, players: int) -> str:
    """What ends the game comes first: a network that mistakes that can play worse than at random."""
    if rules.board == "parchis":
        return "parchis"
    spare = _spare_pieces(rules)
    if spare == 2:
        return "two-spare" if rules.teams and rules.partner_moves else "playgridia-quick"
    if spare:
        return "one-spare" if spare == 1 else "three-spare"
    if rules.teams:
        return "classic" if rules.partner_moves else "playgridia"
    if rules.pieces <= 2 and players == 2:
        return "two-pieces"
    return "classic" if rules.pairs == "exposed" else "playgridia"


def _spare_pieces(rules: Rules) -> int:
    """Those that need not get home. A network sees absent pieces as home, so only this number matters."""
    return rules.pieces - pieces_needed(rules)


@cache
def _shipped(name: str) -> Evaluator:
    return Evaluator.read(SHIPPED / f"{name}.npz")
