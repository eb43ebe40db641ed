"""A record is told to its end, in the players' own colours."""

import pytest

from ludosim import Record
from ludosim.analysis.replay_page import replay_page
from ludosim.game.story import story_of

LAST_PIECES = "rules: pieces=1\nplayers: Ana, Ben, Cy\nstart: 56/56/3\n"
UNFINISHED = "The record ends here, with the game unfinished."


@pytest.mark.parametrize(
    ("notes", "ending"),
    [
        ("Ana 1\nBen 5", f"takes the exact count. {UNFINISHED}"),
        ("Ana 1", f"to home with 1. Red (Ana) takes first place. {UNFINISHED}"),
        ("Ana 1\nBen 1", "to home with 1. The game is over: Red (Ana) won."),
        ("Ana 2\nCy resigns", "takes the exact count. Yellow (Cy) resigns."),
    ],
)
def test_the_last_step_tells_how_the_game_ends(notes, ending):
    record = Record.from_text(LAST_PIECES + notes)
    assert story_of(record, list(record.states()))[-1].endswith(ending)


def test_a_replay_draws_and_names_the_players_own_colours_and_the_next_one_the_usual():
    own, usual = (
        replay_page(Record.from_text(f"players: {players}\nAna 6"))
        for players in ("Ana (blue), Ben (red)", "Ana, Ben")
    )
    for page, first, second in ((own, "Blue", "Red"), (usual, "Red", "Yellow")):
        for words in (f"{first}: <bdi>Ana", f"{second}: <bdi>Ben", f"{first}, seat 0", f"{first} throws 6"):
            assert words in page
