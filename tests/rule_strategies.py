"""Random valid rules, for hypothesis and for plain seeded tests."""

from contextlib import suppress

from hypothesis import strategies as st

from ludosim import Rules
from ludosim.rules.rules import RefusedCombination

FLAGS = (
    "combine_dice",
    "six_rolls_again",
    "capture_rolls_again",
    "home_rolls_again",
    "doubles_roll_again",
    "safe_starts",
    "safe_stars",
    "capture_to_unlock",
    "play_on",
    "partner_moves",
)

FREE_CHOICES = {
    "board": ["ludo", "parchis"],
    "players": [2, 3, 4, 4],  # four twice as often, since only four can play in teams
    "seating": ["opposite", "adjacent"],
    "pieces": [1, 2, 3, 4],
    "first_player": ["random", "highest_roll", "host"],
    "three_sixes": ["lose_turn", "send_back", "off"],
    "pairs": ["exposed", "protected", "walls", "blockades", "barriers"],
    "captures_per_landing": ["all", "one"],
    "finish": ["exact", "any"],
    "home_square": ["centre", "lane_end"],
    "ranking": ["distance", "score"],
    "turn_seconds": ["off", 30],
    **{flag: [False, True] for flag in FLAGS},
}


def build_rules(choose):
    """Rules from `choose(options)`. Later options depend on earlier choices, so nothing is refused."""

    def flag():
        return choose([False, True])

    def bonus():
        return choose(range(1, 31)) if flag() else 0

    fields = {name: choose(options) for name, options in FREE_CHOICES.items()}
    pieces = fields["pieces"]
    barriers = fields["pairs"] == "barriers"
    dice = 1 if barriers else choose([1, 1, 2, 3])
    most_out = min(pieces, 2) if barriers else pieces
    return Rules(
        **fields,
        dice=dice,
        entry=sorted({choose([6, 5, 4, 3, 2, 1]) for _ in range(choose([1, 2, 4, 16]))}),
        pieces_to_win=choose(["all", *range(1, pieces + 1)]),
        start_out=choose(range(most_out + 1)),
        must_enter=dice == 1 and flag(),
        six_counts_seven=dice == 1 and flag(),
        capture_bonus=bonus(),
        home_bonus=bonus(),
        captured_to="yard" if barriers else choose(["yard", "start"]),
        teams=fields["players"] == 4 and choose([True, False]),
    )


DICE_AND_BOARDS = {
    "arm": [{"board": "ludo", "arm": arm} for arm in (3, 4, 5, 7, 8)],
    "stars": [{"stars": stars} for stars in ((1,), (4,), (2, 6), (5, 12))],
    "die_weights": [
        {"die_weights": each} for each in ("1,1,1,1,1,2", "3,1,4,1,5,2", "9,9,9,9,9,4", "2,3,5,7,9,30")
    ],
    "sure_six_after": [{"sure_six_after": misses} for misses in (1, 2, 5, 10, 15)],
    "sure_six_when": [{"sure_six_after": misses, "sure_six_when": "idle"} for misses in (1, 3, 10)],
    "three_sixes": [{"three_sixes": "impossible"}],
    "unplayable_six_rolls_again": [{"unplayable_six_rolls_again": False}],
    "pass_in_lane": [{"pass_in_lane": False}],
    "jump_length": [
        {"jumps": jumps, "jump_length": steps, "capture_to_unlock": False}
        for jumps, steps in (((4,), 4), ((2, 5), 3), ((1, 6), 12), ((3, 11), 6), ((5,), 1))
    ],
    "jump_rolls_again": [{"jump_rolls_again": True}],
}

RARER_CHOICES = {
    "board": [{"board": "mini"}, {"board": "german"}],
    "pairs": [{"pairs": "shielded"}],
    "entry_tries": [{"entry_tries": tries} for tries in (2, 3, 4)],
    "starts_protect": [{"starts_protect": "owner", "safe_starts": True}],
    "stacking": [{"stacking": "safe"}, {"stacking": "never"}],
    "jumps": [{"jumps": jumps, "capture_to_unlock": False} for jumps in ((4, 11), (1,), (3, 8), (7, 8))],
    "finish": [{"finish": "bounce"}],
    "home_square": [{"home_square": "goal", "stacking": "never", "finish": "exact"}],
    "turn_limit": [{"turn_limit": turns} for turns in (1, 5, 24, 60)],
    "ranking": [{"ranking": "points", "home_points": points} for points in (0, 56, 100)],
    **{flag: [{flag: True}] for flag in ("clear_start", "must_capture", "repel", "captor_goes_home")},
    **DICE_AND_BOARDS,
}


def build_rarer_rules(choose, without=()):
    """With some of the rarer fields and values, as far as they go together."""
    rules = build_rules(choose)
    for name, options in RARER_CHOICES.items():
        if name not in without and choose([False, False, True]):
            with suppress(RefusedCombination):
                rules = rules.replace(**choose(options))
    return rules


@st.composite
def any_rules(draw, build=build_rules):
    return build(lambda options: draw(st.sampled_from(options)))


def random_rules(rng):
    """The rules of `any_rules`, drawn from a `random.Random`."""
    return build_rules(rng.choice)


def random_rarer_rules(rng):
    return build_rarer_rules(rng.choice)


def other(value, *choices):
    return next(each for each in choices if each != value)


def idle_changes(rules):
    """Changes that can have no effect. They follow from the manual, not from the fields' metadata."""
    yield {"turn_seconds": other(rules.turn_seconds, "off", 30)}
    if rules.players > 2:
        yield {"seating": other(rules.seating, "opposite", "adjacent")}
    if rules.dice == 1:
        yield {"combine_dice": not rules.combine_dice, "doubles_roll_again": not rules.doubles_roll_again}
    if rules.board != "ludo":
        yield {"arm": other(rules.arm, 3, 8)}
    if rules.sure_six_after == "off":
        yield {"sure_six_when": other(rules.sure_six_when, "always", "idle")}
    if len(set(rules.die_weights)) == 1:
        yield {"die_weights": [7] * 6}
    if not rules.jumps:
        yield {"jump_length": other(rules.jump_length, 3, 4), "jump_rolls_again": not rules.jump_rolls_again}
    if not rules.safe_stars:
        yield {"stars": other(rules.stars, (2,), (3,))}
    if rules.pieces == 1 and rules.finish != "bounce":
        yield {"pass_in_lane": not rules.pass_in_lane}
    if not rules.teams:
        yield {"partner_moves": not rules.partner_moves}
    if not rules.safe_starts and rules.pairs != "barriers":
        yield {"starts_protect": other(rules.starts_protect, "all", "owner")}
    if rules.ranking != "points" or rules.turn_limit == "off":
        yield {"home_points": 7}
    if rules.turn_limit == "off":
        yield {"ranking": other(rules.ranking, "points", "score")}
    if rules.pieces_to_win == "all":
        yield {"pieces_to_win": rules.pieces}
    if rules.pieces == 1 and rules.pairs != "barriers":
        yield {"pairs": other(rules.pairs, "shielded", "blockades")}
    if not (rules.safe_starts or rules.safe_stars or rules.pairs in ("shielded", "barriers")):
        yield {"repel": not rules.repel}
    if rules.pieces_to_win == 1 and not rules.teams:
        yield {"home_bonus": other(rules.home_bonus, 0, 10), "home_rolls_again": not rules.home_rolls_again}
    stand_apart = rules.stacking == "never" and rules.start_out < 2 and rules.captured_to == "yard"
    if stand_apart and rules.pairs != "barriers":
        yield {"pairs": other(rules.pairs, "walls", "shielded")}
    if rules.board == "german" and rules.stars == "usual":
        yield {"safe_stars": not rules.safe_stars}
    if rules.start_out == rules.pieces and rules.captured_to == "start" and rules.three_sixes != "send_back":
        yield {"entry": other(rules.entry, (6,), (1, 6)), "entry_tries": other(rules.entry_tries, 1, 3)}
        yield {"clear_start": not rules.clear_start}
