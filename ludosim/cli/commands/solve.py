"""`ludosim solve`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Jobs, Json, Preset, Settings, given, rules_from
from ludosim.cli.output import print_result


def solve(
    agents: Annotated[
        list[str] | None,
        Argument(help="Deterministic agents to measure against perfect play, such as heuristic."),
    ] = None,
    preset: Preset = "classic",
    settings: Settings = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Solve a game of two players, one die and one or two pieces each.

    For example: ludosim solve heuristic --set players=2 --set pieces=2
    """
    from ludosim.learn.solve.solve import solve as solve_game

    result = solve_game(agents or [], rules=rules_from(preset, settings), **given(jobs=jobs))
    print_result(result, json)
