"""`ludosim match`."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ludosim.cli.options import Games, Jobs, Json, MaxRolls, Preset, Seed, Settings, given, rules_from
from ludosim.errors import InputError, located

if TYPE_CHECKING:
    from ludosim.arena.table import Fixture


def match(
    agents: Annotated[
        list[str], Argument(help="Such as heuristic, expectimax:depth=2, my/bot.py or LABEL=random.")
    ],
    preset: Preset = "classic",
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    rotate: Annotated[bool, Option(help="Let the agents take turns in the seats.")] = True,
    max_rolls: MaxRolls = None,
    game: Annotated[
        str | None, Option(metavar="N", help="Play only this game of the match, from 0, and print its steps.")
    ] = None,
    json: Json = False,
) -> None:
    """Play agents against each other.

    Name one for each seat, or one to play itself, or two, of which the second takes all the seats but one.
    """
    from ludosim.agents.plugins.watch import prints_to_stderr
    from ludosim.arena.match import MAX_GAMES, MatchOptions, plan_match, play_matches
    from ludosim.inputs import whole_number
    from ludosim.progress import progress_bar
    from ludosim.report.data import as_json, match_data
    from ludosim.report.layout import print_warnings
    from ludosim.report.terminal import print_match

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs, rotate=rotate, max_rolls=max_rolls))
    planned = plan_match(agents, rules_from(preset, settings), options)
    if game is not None:
        with located("--game"):
            if seed is None:
                raise InputError("a game is known by its match's seed; add --seed (or did you mean --games?)")
            number = whole_number(game, 0, MAX_GAMES - 1)
        (_print_game_as_json if json else _print_game)(planned.fixture, number)
        return
    if seed is None:
        print(f"Drew the seed {planned.fixture.seed}.", file=sys.stderr)
    with progress_bar() as on_progress, prints_to_stderr():
        (result,) = play_matches([planned], options.jobs, on_progress)
    if json:
        print(as_json(match_data(result)))
    else:
        print_match(result)
    print_warnings(result.warnings)


def _print_game(fixture: "Fixture", game: int) -> None:
    """Each step is printed as it is played, so those before a fault are seen."""
    from ludosim.arena.replay import narrate, seated
    from ludosim.arena.table import Table, warm_up
    from ludosim.rules.rules import spelled

    warm_up(fixture)
    labels, table = seated(fixture, game), Table(fixture, game, 1)
    print(f"Game {game} of seed {fixture.seed}. Rules: {fixture.rules}")
    for state, step in narrate(fixture, table):
        pieces = "/".join(map(spelled, state.pieces))
        action = f"throws {spelled(step)}" if isinstance(step, tuple) else f"  moves {step} at {pieces}"
        print(f"seat {state.turn} ({labels[state.turn]}) {action}", flush=True)
    places = zip(labels, table.summaries()["places"][0], strict=False)
    print("Places:", ", ".join(f"{label} {place or 'unfinished'}" for label, place in places))


def _print_game_as_json(fixture: "Fixture", game: int) -> None:
    from dataclasses import asdict

    from ludosim.arena.replay import replay
    from ludosim.arena.table import warm_up
    from ludosim.report.data import as_json, versions

    warm_up(fixture)
    record = replay(fixture, game)
    steps = [{"throw": step} if isinstance(step, tuple) else asdict(step) for step in record.steps]
    course = {"agents": record.agents, "first": record.first, "steps": steps, "places": record.places}
    setting = {"game": game, "seed": fixture.seed, "rules": dict(fixture.rules), "versions": versions()}
    print(as_json(course | setting))
