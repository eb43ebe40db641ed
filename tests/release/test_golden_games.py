"""One short game for each preset, as the release played and wrote it."""

from pathlib import Path

import pytest

import ludosim
from ludosim.rules.presets import PRESETS

GAMES = Path(__file__).with_name("games")
AGENTS = ["heuristic@1", "fast@1", "aggressive@1", "random@1"]
# Of the seeds up to 1,000, each gives the shortest game with three captures or more.
SEEDS = {
    "classic": 613,
    "playgridia": 438,
    "playgridia-quick": 81,
    "parchis": 434,
    "danish": 411,
    "ludopy": 907,
    "german": 426,
    "points": 698,
}


def played(preset):
    return ludosim.match(AGENTS, preset, games=1, seed=SEEDS[preset], jobs=1).replay(0)


def test_every_preset_has_a_golden_game():
    assert {path.stem for path in GAMES.glob("*.ludo")} == set(SEEDS) == set(PRESETS)


@pytest.mark.parametrize("preset", SEEDS)
def test_the_seed_gives_the_golden_game_word_for_word(preset):
    assert played(preset).to_text() == (GAMES / f"{preset}.ludo").read_text()


@pytest.mark.parametrize("preset", SEEDS)
def test_the_golden_game_loads_and_plays_to_its_end(preset):
    record = ludosim.Record.load(GAMES / f"{preset}.ludo")
    *_, end = record.states()
    assert record == played(preset)
    assert record.rules == ludosim.Rules.preset(preset)
    assert end.places == record.places
