"""Every rule that can be set, with its plain explanation and its metadata (see fields.py)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import (
    one_of,
    read_settings,
)
from ludosim.plumbing.models import Model
from ludosim.rules.board import BOARDS, CORNERS, LONGEST_ARM, SHORTEST_ARM, USUAL_ARM, Board, cross
from ludosim.rules.fields import Bearing, Need, RuleField, choice, number, switch
from ludosim.rules.presets import PRESETS
from ludosim.rules.values import (
    FACES,
    FAIR_DIE,
    MAX_BONUS,
    MAX_DICE,
    MAX_MISSES,
    MAX_PIECES,
    MAX_TURNS,
    PAST_A_START,
    THIRD_SIX,
    read_count_or_all,
    read_count_or_off,
    read_die_weights,
    read_entry_faces,
    read_jump_squares,
    read_length_or_next,
    read_seconds_or_off,
    read_stars,
    read_three_sixes,
)


class RefusedCombination(InputError):
    """Fields that are each valid but cannot be played together."""


_WITH_SEVERAL_DICE = Need("dice", (2, 3))
_WITH_POINTS = Need("ranking", ("points",))
_WITH_A_TURN_LIMIT = Need("turn_limit", (24, *range(1, MAX_TURNS + 1)))
_FOR_GOAL_SQUARES = (Need("stacking", ("never",)), Need("finish", ("exact",)))
_HOME_SQUARE = choice(
    "centre", "lane_end", "goal", tried_with=lambda value: _FOR_GOAL_SQUARES if value == "goal" else ()
)
_HOME_POINTS = number(
    0,
    100,
    survey=(0, 56),
    needs=_WITH_POINTS,
    bearing=Bearing.NONE,
    tried_with=lambda _: (_WITH_A_TURN_LIMIT, _WITH_POINTS),
)
_ENTRY = RuleField(read_entry_faces, survey=((6,), (5,), (1, 6), FACES))
_PIECES_TO_WIN = RuleField(read_count_or_all, survey=(1, 2, 3, "all"), bearing=Bearing.TACTICS)
_WITH_JUMPS = Need("jumps", ((4, 11), *combinations(PAST_A_START, 1), *combinations(PAST_A_START, 2)))
_WITH_A_SURE_SIX = Need("sure_six_after", (5, *range(1, MAX_MISSES + 1)))
_ARM = number(
    SHORTEST_ARM, LONGEST_ARM, survey=(4, USUAL_ARM), needs=Need("board", ("ludo",)), bearing=Bearing.TACTICS
)
_STARS = RuleField(
    read_stars, survey=("usual", (4,)), needs=Need("safe_stars", (True,)), bearing=Bearing.TACTICS
)
_DIE_WEIGHTS = RuleField(read_die_weights, survey=(FAIR_DIE, (2, 2, 2, 2, 2, 3)))
_SURE_SIX_AFTER = RuleField(partial(read_count_or_off, most=MAX_MISSES), survey=("off", 5, 10))
_SURE_SIX_WHEN = choice("always", "idle", needs=_WITH_A_SURE_SIX, is_one_rule_with_its_need=True)
_JUMP_LENGTH = RuleField(
    read_length_or_next,
    survey=("next", 4),
    needs=_WITH_JUMPS,
    bearing=Bearing.TACTICS,
    is_one_rule_with_its_need=True,
)
_JUMPS = RuleField(read_jump_squares, survey=((), (4, 11)), bearing=Bearing.TACTICS)
_TURN_LIMIT = RuleField(
    partial(read_count_or_off, most=MAX_TURNS), survey=("off", 24), bearing=Bearing.TACTICS
)
_TURN_SECONDS = RuleField(read_seconds_or_off, survey=("off", 30), bearing=Bearing.NONE)


def _rule(default: Any, meaning: str) -> Any:
    return Field(default, description=meaning)


class Rules(Model):
    """The rules of a game: classic, with the changes given. Frozen and hashable."""

    board: Annotated[str, choice(*BOARDS, bearing=Bearing.TACTICS)] = _rule(
        "ludo", "The board: ludo (a loop of 52 squares), parchis (68), mini (36) or german (40)."
    )
    arm: Annotated[int, _ARM] = _rule(USUAL_ARM, "The length of each arm of the ludo board, 3 to 8 squares.")
    stars: Annotated[tuple[int, ...] | Literal["usual"], _STARS] = _rule(
        "usual", "One or two squares past each start, such as 4,8, that have a star; or usual."
    )
    players: Annotated[int, number(2, CORNERS)] = _rule(4, "How many play, 2 to 4.")
    seating: Annotated[str, choice("opposite", "adjacent", needs=Need("players", (2,)))] = _rule(
        "opposite", "Where two players sit: opposite or adjacent."
    )
    pieces: Annotated[int, number(1, MAX_PIECES)] = _rule(4, "Pieces for each player, 1 to 4.")
    pieces_to_win: Annotated[int | Literal["all"], _PIECES_TO_WIN] = _rule(
        "all", "Pieces that must get home for a player to finish: a number, or all."
    )
    start_out: Annotated[int, number(0, MAX_PIECES, survey=(0, 1, 2), bearing=Bearing.OPENING)] = _rule(
        0, "Pieces that begin on the start square."
    )
    first_player: Annotated[str, choice("random", "highest_roll", "host", bearing=Bearing.NONE)] = _rule(
        "random", "Who begins: drawn at random, by the highest_roll, or the host (seat 0)."
    )
    dice: Annotated[int, number(1, MAX_DICE)] = _rule(1, "Dice in a throw, 1 to 3.")
    combine_dice: Annotated[bool, switch(needs=_WITH_SEVERAL_DICE)] = _rule(
        True, "Several dice may be added into one move."
    )
    die_weights: Annotated[tuple[int, ...], _DIE_WEIGHTS] = _rule(
        FAIR_DIE, "Six weights from 1 to 100. Each face comes with a chance in proportion to its weight."
    )
    sure_six_after: Annotated[int | Literal["off"], _SURE_SIX_AFTER] = _rule(
        "off", "After so many throws without a 6, 1 to 15, a seat's next throw is a 6; or off."
    )
    sure_six_when: Annotated[str, _SURE_SIX_WHEN] = _rule(
        "always",
        "The misses count always, or only while the colour can do nothing but bring a piece out (idle).",
    )
    entry: Annotated[tuple[int, ...], _ENTRY] = _rule(
        (6,), "The faces that bring a piece out of the yard, such as 1,6 or any."
    )
    entry_tries: Annotated[int, number(1, 4, survey=(1, 3))] = _rule(
        1, "Throws in a turn, 1 to 4, for a colour that can only move by bringing a piece out."
    )
    must_enter: Annotated[bool, switch()] = _rule(
        False, "A piece must be brought out whenever that is legal."
    )
    clear_start: Annotated[bool, switch()] = _rule(
        False, "While the yard holds a piece, one on the start square must move if it can."
    )
    must_capture: Annotated[bool, switch()] = _rule(
        False, "A move that captures must be made, if there is one."
    )
    six_rolls_again: Annotated[bool, switch()] = _rule(True, "A 6 earns another throw.")
    unplayable_six_rolls_again: Annotated[bool, switch()] = _rule(
        True, "A 6 or a double earns its throw even if it allows no move."
    )
    six_counts_seven: Annotated[bool, switch()] = _rule(
        False, "A 6 moves seven squares once the yard is empty."
    )
    three_sixes: Annotated[str, RuleField(read_three_sixes, THIRD_SIX)] = _rule(
        "lose_turn",
        "The third 6 in a row ends the turn (lose_turn), also sends the piece last moved to the yard "
        "(send_back), is like any other (off), or never comes (impossible).",
    )
    capture_rolls_again: Annotated[bool, switch()] = _rule(True, "A capture earns another throw.")
    home_rolls_again: Annotated[bool, switch()] = _rule(True, "Bringing a piece home earns another throw.")
    doubles_roll_again: Annotated[bool, switch(needs=_WITH_SEVERAL_DICE)] = _rule(
        False, "Two equal dice earn another throw."
    )
    capture_bonus: Annotated[int, number(0, MAX_BONUS, survey=(0, 20))] = _rule(
        0, "Steps of the bonus move after a capture, 0 to 30."
    )
    home_bonus: Annotated[int, number(0, MAX_BONUS, survey=(0, 10))] = _rule(
        0, "Steps of the bonus move after a piece gets home, 0 to 30."
    )
    safe_starts: Annotated[bool, switch(bearing=Bearing.TACTICS)] = _rule(
        True, "No piece is captured on a start square."
    )
    starts_protect: Annotated[
        str, choice("all", "owner", needs=Need("safe_starts", (True,)), bearing=Bearing.TACTICS)
    ] = _rule("all", "A safe start square protects all, or only its owner.")
    safe_stars: Annotated[bool, switch()] = _rule(True, "No piece is captured on a star.")
    pairs: Annotated[str, choice("exposed", "protected", "walls", "blockades", "barriers", "shielded")] = (
        _rule(
            "exposed",
            "Two pieces of a colour on one square can be captured (exposed), cannot be landed on "
            "(protected), nor passed (walls), not even on a safe square (blockades), or stop everyone, their "
            "owner too (barriers). Shielded pairs stop no move, but cannot be captured.",
        )
    )
    stacking: Annotated[str, choice("anywhere", "safe", "never")] = _rule(
        "anywhere",
        "A piece may join another of its colour anywhere, on the loop only where it is safe, or never.",
    )
    repel: Annotated[bool, switch(bearing=Bearing.TACTICS)] = _rule(
        False, "A piece that lands on a rival who is safe or shielded is itself sent back."
    )
    jumps: Annotated[tuple[int, ...], _JUMPS] = _rule(
        (), "Up to two squares past each start, such as 4,11, that carry a piece on to the next one; or off."
    )
    jump_length: Annotated[int | Literal["next"], _JUMP_LENGTH] = _rule(
        "next", "A jump carries a piece to the next jump square, or so many steps, 1 to 12, as an arrow does."
    )
    jump_rolls_again: Annotated[bool, switch(needs=_WITH_JUMPS)] = _rule(False, "A jump earns another throw.")
    captures_per_landing: Annotated[str, choice("all", "one")] = _rule(
        "all", "A landing captures all the rival pieces there, or one."
    )
    captured_to: Annotated[str, choice("yard", "start", bearing=Bearing.TACTICS)] = _rule(
        "yard", "A captured piece goes to its yard, or to its start square."
    )
    captor_goes_home: Annotated[bool, switch(bearing=Bearing.TACTICS)] = _rule(
        False, "A piece that captures goes straight home."
    )
    capture_to_unlock: Annotated[bool, switch(bearing=Bearing.TACTICS)] = _rule(
        False, "A colour goes round again until it has captured."
    )
    finish: Annotated[str, choice("exact", "any", "bounce")] = _rule(
        "exact",
        "Getting home takes the exact count, or any that is enough, or the excess goes back (bounce).",
    )
    pass_in_lane: Annotated[bool, switch()] = _rule(
        True, "A piece may pass another of its colour in the lane."
    )
    home_square: Annotated[str, _HOME_SQUARE] = _rule(
        "centre",
        "Home is the centre, one step past the lane; the lane's last square (lane_end); or any square of the "
        "lane (goal).",
    )
    play_on: Annotated[bool, switch(bearing=Bearing.NONE)] = _rule(
        True, "After the winner finishes, the others play on for their places."
    )
    turn_limit: Annotated[int | Literal["off"], _TURN_LIMIT] = _rule(
        "off", "Turns for each seat, 1 to 60, after which the ranking decides the game; or off."
    )
    ranking: Annotated[
        str, choice("distance", "score", "points", needs=Need("play_on", (False,)), bearing=Bearing.NONE)
    ] = _rule(
        "distance",
        "Those who did not finish are ranked by distance, by a score that favours pieces home, or by points.",
    )
    home_points: Annotated[int, _HOME_POINTS] = _rule(
        56, "The points that a piece home scores on top of its steps, 0 to 100."
    )
    teams: Annotated[bool, switch(bearing=Bearing.TACTICS)] = _rule(
        False, "Two against two: seats 0 and 2 against 1 and 3."
    )
    partner_moves: Annotated[bool, switch(needs=Need("teams", (True,)), bearing=Bearing.TACTICS)] = _rule(
        True, "In teams, a player who has finished moves the partner's pieces."
    )
    turn_seconds: Annotated[float | Literal["off"], _TURN_SECONDS] = _rule(
        "off", "Seconds for each decision of a person or a plug-in, or off. One who is late moves at random."
    )

    def __init__(self, /, **changes: Any) -> None:
        super().__init__(**changes)
        for refusal in _refusals(self):
            raise RefusedCombination(refusal)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A pickle that is older than a field gets that field's default."""
        super().__setstate__(state | {"__dict__": _DEFAULTS | state["__dict__"]})

    @classmethod
    def preset(cls, name: str, /, **changes: Any) -> Self:
        """A named preset, with changes."""
        return cls(**PRESETS[one_of("preset", name, PRESETS)].changes).replace(**changes)

    def square(self, seat: int, progress: int) -> int | None:
        """The shared loop's square, counted from 0 at seat 0's start; None if the piece is not on it."""
        board = board_of(self)
        if seat not in range(self.players):
            raise InputError(f"there is no seat {seat!r}; seats go from 0 to {self.players - 1}")
        if progress not in range(board.gap.stop):
            raise InputError(f"there is no progress {progress!r}; it goes from 0 to {board.highest_progress}")
        return board.square(corners(self)[seat], progress)

    def __str__(self) -> str:
        """The nearest preset and the changes to it, such as `classic players=2 entry=1,6`."""
        name, changes = nearest_preset(self)
        return " ".join([name, *(f"{field}={spelled(value)}" for field, value in changes.items())])

    def __repr__(self) -> str:
        name, changes = nearest_preset(self)
        arguments = [f"{field}={value!r}" for field, value in changes.items()]
        if name == "classic":
            return f"Rules({', '.join(arguments)})"
        return f"Rules.preset({', '.join([repr(name), *arguments])})"


FIELDS: dict[str, RuleField] = {name: field.metadata[0] for name, field in Rules.model_fields.items()}
_DEFAULTS = {name: field.default for name, field in Rules.model_fields.items()}


def _refusals(rules: Rules) -> Iterator[str]:
    if rules.teams and rules.players != CORNERS:
        yield f"teams needs four players, not {rules.players}; set players=4 or teams=false"
    for field, count in (("pieces_to_win", pieces_needed(rules)), ("start_out", rules.start_out)):
        if count > rules.pieces:
            yield f"{field}={count} is more than pieces={rules.pieces}; lower {field} or raise pieces"
    if not rules.entry:
        yield "entry is empty, so no piece could come out; name a face, such as entry=6"
    barriers = rules.pairs == "barriers"
    one_die_only = {
        "must_enter": rules.must_enter,
        "six_counts_seven": rules.six_counts_seven,
        "pairs=barriers": barriers,
        "sure_six_after": rules.sure_six_after != "off",
        "three_sixes=impossible": rules.three_sixes == "impossible",
    }
    if rules.dice > 1 and (clashes := [name for name, used in one_die_only.items() if used]):
        yield f"dice={rules.dice} cannot go with {' or '.join(clashes)}; set dice=1, or do without"
    if barriers and rules.captured_to == "start":
        yield "pairs=barriers cannot go with captured_to=start, which could overfill it; set captured_to=yard"
    if barriers and rules.start_out > 2:
        yield f"pairs=barriers allows two pieces on a square, not start_out={rules.start_out}; lower it"
    not_with_barriers = {
        "repel": rules.repel,
        "jumps": rules.jumps,
        "starts_protect=owner": rules.starts_protect == "owner",
        "finish=bounce": rules.finish == "bounce",
    }
    if barriers and (clashes := [name for name, used in not_with_barriers.items() if used]):
        yield f"pairs=barriers cannot go with {' or '.join(clashes)}; choose other pairs, or do without"
    if rules.finish == "bounce" and not rules.pass_in_lane:
        yield "pass_in_lane=false cannot go with finish=bounce; do without one of them"
    yield from _refusals_of_the_board(rules)
    if rules.home_square == "goal":
        yield from _refusals_of_goal(rules)
    if rules.jumps:
        yield from _refusals_of_jumps(rules)


def _refusals_of_the_board(rules: Rules) -> Iterator[str]:
    board, name = board_of(rules), board_words(rules)
    for field, squares in (("stars", board.stars), ("jumps", rules.jumps)):
        if max(squares, default=0) >= board.quarter:
            yield f"{field} must be below {board.quarter}, the squares between two starts of {name}"
    for field in ("capture_bonus", "home_bonus"):
        if getattr(rules, field) >= board.loop:
            yield f"{field} must be below {board.loop}, the squares in the loop of {name}"


def _refusals_of_goal(rules: Rules) -> Iterator[str]:
    board = board_of(rules)
    if (rules.stacking, rules.finish) != ("never", "exact"):
        yield "home_square=goal needs stacking=never and finish=exact; set those too"
    if rules.captor_goes_home:
        yield "home_square=goal has no centre for captor_goes_home; do without one of them"
    if (squares := board.home - board.turn_off - 1) < pieces_needed(rules):
        yield f"the goal of {board_words(rules)} has only {squares} squares; set pieces_to_win={squares}"


def _refusals_of_jumps(rules: Rules) -> Iterator[str]:
    if rules.capture_to_unlock:
        yield "jumps cannot go with capture_to_unlock; do without one of them"
    if rules.stacking != "anywhere":
        yield f"jumps cannot go with stacking={rules.stacking}; set stacking=anywhere, or jumps=off"


def as_rules(given: object) -> Rules:
    """Turn the argument `rules` of a public function into Rules."""
    if not isinstance(given, Rules | str):
        raise InputError(f"rules must be ludosim.Rules or a preset's name, not {given!r}")
    return read_rules(given) if isinstance(given, str) else given


def read_rules(text: str) -> Rules:
    """Read a preset's name, or the text that `str(rules)` wrote."""
    preset, *changes = text.split() or [""]
    if not all("=" in change for change in changes):
        return Rules.preset(text)  # a name may be typed with spaces
    return Rules.preset(preset, **read_settings(changes))


def field_value(name: str, value: object) -> Any:
    """Read one field's value as Rules would hold it, without regard to the other fields."""
    with located(name):
        return FIELDS[name].read(value)


def fields_that_bear(rules: Rules, at_least: Bearing) -> list[str]:
    """List the fields that bear at least so far on play. A field whose need is not met is left out."""
    return [name for name, field in FIELDS.items() if _bearing_of(rules, name, field) >= at_least]


def _bearing_of(rules: Rules, name: str, field: RuleField) -> int:
    if rules.turn_limit != "off" and name == "ranking":  # the ranking then decides the win too
        return Bearing.TACTICS
    if field.needs and getattr(rules, field.needs.field) not in field.needs.values:
        return -1
    return Bearing.PLAY if rules.turn_limit != "off" and name == "home_points" else field.bearing


def has_another_arm(rules: Rules) -> bool:
    return rules.board == "ludo" and rules.arm != USUAL_ARM


def board_words(rules: Rules) -> str:
    return f"the {rules.board} board" + (f" with arm={rules.arm}" if has_another_arm(rules) else "")


def board_of(rules: Rules) -> Board:
    if not has_another_arm(rules) and rules.stars == "usual":
        return BOARDS[rules.board]
    return _changed_board(cross(rules.arm) if has_another_arm(rules) else BOARDS[rules.board], rules.stars)


@lru_cache(maxsize=256)
def _changed_board(board: Board, stars: tuple[int, ...] | str) -> Board:
    return board if isinstance(stars, str) else replace(board, stars=stars)


def corners(rules: Rules) -> tuple[int, ...]:
    """Return the corner of each seat."""
    if rules.players == 2 and rules.seating == "opposite":
        return (0, 2)
    return tuple(range(rules.players))


def pieces_needed(rules: Rules) -> int:
    return rules.pieces if rules.pieces_to_win == "all" else rules.pieces_to_win


def changes_between(base: Rules, rules: Rules) -> dict[str, Any]:
    return {field: value for field, value in rules if value != getattr(base, field)}


def nearest_preset(rules: Rules) -> tuple[str, dict[str, Any]]:
    """Return the preset that needs the fewest changes to give these rules, and those changes."""

    def changes_to(preset: str) -> dict[str, Any]:
        own = PRESETS[preset].changes
        return {name: value for name, value in rules if value != own.get(name, _DEFAULTS[name])}

    name = min(PRESETS, key=lambda preset: len(changes_to(preset)))
    return name, changes_to(name)


def spelled(value: object) -> str:
    """Write a field's value as a user would type it in a setting."""
    if isinstance(value, tuple):
        return ",".join(map(str, value)) or "off"
    return str(value).lower()
