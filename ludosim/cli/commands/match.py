"""`ludosim match`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import ludosim
from ludosim.arena.options import MAX_GAMES, MatchOptions
from ludosim.cli.flags import Json
from ludosim.cli.output import print_json, print_result, write_file
from ludosim.cli.records import Overwrite, Save
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, whole
from ludosim.plumbing.version import versions

if TYPE_CHECKING:
    from ludosim.arena.fixture import Fixture


@dataclass(kw_only=True)
class MatchFlags(MatchOptions):
    __doc__ = MatchOptions.__doc__

    game: Annotated[
        int | None,
        Option(
            "Play only this game of the `seed`, from 0, and print its steps.", "N", whole(0, MAX_GAMES - 1)
        ),
    ] = None
    save: Save = None
    overwrite: Overwrite = False
    json: Json = False


def match(flags: MatchFlags) -> None:
    from ludosim.arena.match import plan_match

    if flags.game is None:
        if flags.save:
            raise InputError("`save` writes the record of one game; name it, as in --game 0")
        print_result(ludosim.match(**flags.keywords_of(MatchOptions)), flags.json)
        return
    if flags.seed is None:
        raise InputError("game: a game is known by its match's seed; add `seed` (or did you mean `games`?)")
    fixture = plan_match(flags).fixture
    if flags.save or flags.json:
        _record_game(fixture, flags.game, flags)
    else:
        _print_game(fixture, flags.game)


def _print_game(fixture: "Fixture", game: int) -> None:
    from ludosim.arena.replay import ShownGame, seated
    from ludosim.cli.record_output import print_places, print_steps

    labels, shown = seated(fixture, game), ShownGame(fixture, game)
    print(f"Game {game} of seed {fixture.seed}. Rules: {fixture.rules}")
    if fixture.start:
        print(f"Start: {fixture.start}")
    print_steps(shown, labels)
    print_places(labels, shown.places)


def _record_game(fixture: "Fixture", game: int, flags: MatchFlags) -> None:
    from ludosim.arena.replay import replay
    from ludosim.cli.record_output import record_data

    record = replay(fixture, game)
    if flags.save:
        write_file(flags.save, record.to_text(), flags.overwrite)
    if flags.json:
        print_json(record_data(record) | {"game": game, "seed": fixture.seed, "versions": versions()})
