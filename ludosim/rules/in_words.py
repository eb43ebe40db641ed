"""Rules as a player would say them, for findings and titles."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ludosim.rules.rules import Rules, changes_between, nearest_preset
from ludosim.rules.values import FACES

_NUMBERS = ("no", "one", "two", "three", "four")
_GAMES = {
    "classic": "classic Ludo",
    "playgridia": "Playgridia Ludo",
    "playgridia-quick": "Playgridia's quick Ludo",
    "parchis": "Parchís",
    "danish": "Danish Ludo",
    "ludopy": "ludopy's Danish Ludo",
    "german": "Mensch ärgere dich nicht",
    "points": "Ludo for points",
}


def _so_many(count: int, one: str, several: str) -> str:
    return f"{_NUMBERS[count]} {one if count == 1 else several}"


def _switch(on: str, off: str) -> Mapping[bool, str]:
    return {True: on, False: off}


def _entry(faces: tuple[int, ...]) -> str:
    return (
        "any throw brings a piece out"
        if faces == FACES
        else f"a {' or '.join(map(str, faces))} brings a piece out"
    )


def _to_win(count: int | str) -> str:
    return (
        "all pieces must get home"
        if isinstance(count, str)
        else f"{_so_many(count, 'piece home wins', 'pieces home win')}"
    )


def _past_each_start(squares: tuple[int, ...]) -> str:
    return f"{' and '.join(map(str, squares))} squares past each start"


def _jumps(squares: tuple[int, ...]) -> str:
    return f"jumps {_past_each_start(squares)}" if squares else "no jumps"


def _die(weights: tuple[int, ...]) -> str:
    if len(set(weights)) == 1:
        return "a fair die"
    if len(set(weights[:-1])) == 1:
        return f"a die that shows a 6 in {weights[-1] / sum(weights):.1%} of throws"
    return f"a die loaded {':'.join(map(str, weights))}"


_WORDS: dict[str, Mapping[Any, str] | Callable[[Any], str]] = {
    "board": {
        "ludo": "the Ludo board",
        "parchis": "the Parchís board",
        "mini": "the small board",
        "german": "the German board",
    },
    "arm": lambda squares: f"arms of {squares} squares",
    "stars": lambda squares: (
        "the usual stars" if squares == "usual" else f"stars {_past_each_start(squares)}"
    ),
    "players": lambda count: f"{_NUMBERS[count]} players",
    "seating": {"opposite": "the players sit opposite", "adjacent": "the players sit side by side"},
    "pieces": lambda count: f"{_so_many(count, 'piece', 'pieces')} each",
    "pieces_to_win": _to_win,
    "start_out": lambda count: f"{_so_many(count, 'piece starts', 'pieces start')} out",
    "first_player": {
        "random": "lots decide who begins",
        "highest_roll": "the highest throw begins",
        "host": "the host begins",
    },
    "dice": lambda count: _so_many(count, "die", "dice"),
    "combine_dice": _switch("dice may be added together", "each die is a move of its own"),
    "die_weights": _die,
    "sure_six_after": lambda misses: (
        "no sure 6" if misses == "off" else f"a sure 6 after {misses} {'miss' if misses == 1 else 'misses'}"
    ),
    "sure_six_when": {"always": "every miss counts", "idle": "only misses while stuck in the yard count"},
    "entry": _entry,
    "entry_tries": lambda count: f"{_so_many(count, 'try', 'tries')} to bring a piece out",
    "must_enter": _switch("a piece must come out if it can", "no piece has to come out"),
    "clear_start": _switch("the start square must be cleared", "a piece may wait on its start"),
    "must_capture": _switch("capturing is compulsory", "capturing is optional"),
    "six_rolls_again": _switch("a 6 earns another throw", "a 6 earns no throw"),
    "unplayable_six_rolls_again": _switch(
        "a 6 that cannot be played still earns a throw", "a 6 that cannot be played earns no throw"
    ),
    "six_counts_seven": _switch("a 6 moves seven once the yard is empty", "a 6 always moves six"),
    "three_sixes": {
        "lose_turn": "a third 6 ends the turn",
        "send_back": "a third 6 sends a piece back",
        "off": "a third 6 is like any other",
        "impossible": "a third 6 never comes",
    },
    "capture_rolls_again": _switch("a capture earns another throw", "a capture earns no throw"),
    "home_rolls_again": _switch("getting home earns another throw", "getting home earns no throw"),
    "doubles_roll_again": _switch("doubles earn another throw", "doubles earn no throw"),
    "capture_bonus": lambda steps: f"a capture earns {steps or 'no'} extra steps",
    "home_bonus": lambda steps: f"getting home earns {steps or 'no'} extra steps",
    "safe_starts": _switch("start squares are safe", "start squares are not safe"),
    "starts_protect": {
        "all": "a start square protects anyone",
        "owner": "a start square protects only its owner",
    },
    "safe_stars": _switch("stars are safe", "stars are not safe"),
    "pairs": {
        "exposed": "pairs can be captured",
        "protected": "no rival can land on a pair",
        "walls": "no rival can pass a pair off the safe squares",
        "blockades": "no rival can pass a pair anywhere",
        "barriers": "nobody can pass a pair",
        "shielded": "pairs cannot be captured",
    },
    "stacking": {
        "anywhere": "pieces of a colour may share any square",
        "safe": "pieces of a colour share only safe squares",
        "never": "pieces of a colour never share a square",
    },
    "repel": _switch("landing on a safe rival sends you back", "landing on a safe rival is harmless"),
    "jumps": _jumps,
    "jump_length": lambda steps: (
        "a jump goes to the next jump square"
        if steps == "next"
        else f"a jump goes {steps} {'step' if steps == 1 else 'steps'}"
    ),
    "jump_rolls_again": _switch("a jump earns another throw", "a jump earns no throw"),
    "captures_per_landing": {
        "all": "a landing captures every rival there",
        "one": "a landing captures one piece",
    },
    "captured_to": {
        "yard": "captured pieces go to the yard",
        "start": "captured pieces go to their start square",
    },
    "captor_goes_home": _switch("a piece that captures goes home", "a piece that captures stays"),
    "capture_to_unlock": _switch("the lane opens only after a capture", "the lane is always open"),
    "finish": {
        "exact": "home takes the exact count",
        "any": "home needs no exact count",
        "bounce": "a throw too large bounces back from home",
    },
    "pass_in_lane": _switch(
        "pieces may pass each other in the lane", "no piece may pass another in the lane"
    ),
    "home_square": {
        "centre": "home is the centre",
        "lane_end": "home is the lane's last square",
        "goal": "every lane square is a home",
    },
    "play_on": _switch("the others play on after the winner", "the game ends with the winner"),
    "turn_limit": lambda turns: "no limit on turns" if turns == "off" else f"a limit of {turns} turns each",
    "ranking": lambda figure: f"ranking by {figure}",
    "home_points": lambda points: f"a piece home scores {points or 'no'} extra points",
    "teams": _switch("two against two", "everyone plays alone"),
    "partner_moves": _switch("who has finished moves for the partner", "who has finished sits out"),
    "turn_seconds": lambda seconds: (
        "no clock" if seconds == "off" else f"{seconds:g} seconds for each decision"
    ),
}


def change_in_words(field: str, value: Any) -> str:
    words = _WORDS[field]
    return words(value) if callable(words) else words[value]


def changes_in_words(base: Rules, rules: Rules) -> str:
    """Return words such as "two dice, stars are not safe", or "" if the rules are the same."""
    return ", ".join(change_in_words(*change) for change in changes_between(base, rules).items())


def game_in_words(rules: Rules, leaving_out: Collection[str] = ()) -> str:
    """Return words such as "classic Ludo (two dice, stars are not safe)"."""
    preset, fields = nearest_preset(rules)
    changes = ", ".join(change_in_words(*change) for change in fields.items() if change[0] not in leaving_out)
    return f"{_GAMES[preset]} ({changes})" if changes else _GAMES[preset]
