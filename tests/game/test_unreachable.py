"""The remarks on a position that no game can reach."""

import pytest

from ludosim import State
from ludosim.game.unreachable import unreachable_remarks


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("german: 0,29/0,9", "Red on 29 and Green on 9 share a square"),
        ("german: 0,1/0,21", "Red on 1 and Green on 21 share a square"),
        ("classic: 0,30/4,4", "Red on 30 and Yellow on 4 share a square"),
        ("playgridia: 0,30/0,4", "share a square"),
        ("parchis: 0,36/0,2", "share a square"),
        ("danish: 0,9/0,35", "share a square"),  # it is safe, but it repels
        ("classic capture_to_unlock=true: 0,53/0,58", "Red has a piece past the loop"),
        ("points start_out=2: 1,5/0,9", "Yellow has a piece in the yard"),
    ],
)
def test_what_play_cannot_bring_about_is_accepted_with_a_remark(position, cause):
    (remark,) = unreachable_remarks(State.parse(position.replace(":", " players=2 pieces=2:")))
    assert cause in remark


@pytest.mark.parametrize(
    "position",
    [
        "classic players=2 pieces=2: 0,9/0,35",  # a star
        "classic players=2 pieces=2 starts_protect=owner: 0,1/0,27",
        "classic players=2 pieces=2 pairs=shielded: 0,30/0,4",  # one of a pair has moved on
        "classic players=2 pieces=2 captures_per_landing=one: 0,30/0,4",
        "classic players=2 pieces=2 safe_starts=false captured_to=start: 0,1/0,27",
        "parchis players=2 pieces=2 safe_starts=false: 0,1/0,35",  # entering broke a barrier
        "classic pieces=1 teams=true: 30/0/4/0",
        "playgridia pieces=1 teams=true: 30/17/0/0",  # the partner who stood there too was captured
        "classic players=2 pieces=2 capture_to_unlock=true: 0,53/0,58 unlocked=0",
    ],
)
def test_what_play_can_bring_about_has_no_remark(position):
    assert unreachable_remarks(State.parse(position)) == ()
