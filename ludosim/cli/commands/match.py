"""`ludosim match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ludosim.cli.options import Device, Games, Jobs, Json, MaxRolls, Seed, Settings, given, option, rules_from
from ludosim.cli.output import print_json, print_result, write_file
from ludosim.cli.records import Overwrite, Save
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.notices import log
from ludosim.plumbing.version import versions

if TYPE_CHECKING:
    from ludosim.arena.fixture import Fixture


def match(
    agents: Annotated[
        list[str], Argument(help="Such as heuristic, expectimax:depth=2, my/bot.py or LABEL=random.")
    ],
    preset: str | None = option("--rules PRESET", "The preset, classic by default; see `ludosim rules`."),
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    rotate: Annotated[bool, Option(help="Let the agents take turns in the seats.")] = True,
    start: str | None = option("NOTATION", "Begin every game in this position; a handicap with --no-rotate."),
    max_rolls: MaxRolls = None,
    luck_adjusted: bool = option(
        "--luck-adjusted", "Add win rates with the luck taken out, which need fewer games.", False
    ),
    game: str | None = option("N", "Play only this game of the match, from 0, and print its steps."),
    save: Save = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Play agents against each other.

    Name one for each seat, or one to play itself, or two, of which the second takes all the seats but one.
    """
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.arena.executor import Executor
    from ludosim.arena.match import MAX_GAMES, MatchOptions, plan_match, play_match
    from ludosim.arena.runner import warm_up
    from ludosim.plumbing.inputs import whole_number

    options = MatchOptions(
        **given(games=games, seed=seed, jobs=jobs, device=device, rotate=rotate, max_rolls=max_rolls),
        luck_adjusted=luck_adjusted,
    )
    rules = rules_from("classic" if preset is None else preset, settings)
    planned = plan_match(agents, None if preset is None and not settings else rules, options, start)
    if game is not None:
        with located("--game"):
            if seed is None:
                raise InputError("a game is known by its match's seed; add --seed (or did you mean --games?)")
            number = whole_number(game, 0, MAX_GAMES - 1)
        warm_up(planned.fixture)
        if save or json:
            _record_game(planned.fixture, number, save, overwrite, json)
        else:
            _print_game(planned.fixture, number)
        return
    if save:
        raise InputError("--save writes the record of one game; name it, as in --game 0")
    if seed is None:
        log.info("Drew the seed %d.", planned.fixture.seed)
    with prints_to_stderr():
        result = play_match(planned, Executor(options.jobs, options.device))
    print_result(result, json)


def _print_game(fixture: "Fixture", game: int) -> None:
    from ludosim.arena.replay import seated
    from ludosim.arena.runner import GameRunner
    from ludosim.cli.record_output import print_places, print_steps

    labels, runner = seated(fixture, game), GameRunner(fixture, game, 1)
    print(f"Game {game} of seed {fixture.seed}. Rules: {fixture.rules}")
    if fixture.start:
        print(f"Start: {fixture.start}")
    print_steps(runner.step_by_step(), labels)
    print_places(labels, runner.summaries()["places"][0])


def _record_game(fixture: "Fixture", game: int, save: Path | None, overwrite: bool, json: bool) -> None:
    from ludosim.arena.replay import replay
    from ludosim.cli.record_output import record_data

    record = replay(fixture, game)
    if save:
        write_file(save, record.to_text(), overwrite)
    if json:
        print_json(record_data(record) | {"game": game, "seed": fixture.seed, "versions": versions()})
