"""`ludosim solve`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Jobs, Json, Preset, Settings, given, rules_from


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
    from ludosim.agents.loading.entries import load_entries
    from ludosim.agents.solver.solution import check_small, solution
    from ludosim.agents.solver.space import arrangements
    from ludosim.arena.match import MatchOptions
    from ludosim.cli.output import print_json, print_parts
    from ludosim.learn.solve.against_perfect import against_perfect, check_deterministic, opening_chances
    from ludosim.learn.solve.output import solution_parts
    from ludosim.progress import progress_bar
    from ludosim.version import versions

    rules, cores = rules_from(preset, settings), MatchOptions(**given(jobs=jobs)).jobs
    check_small(rules)
    entries = load_entries(agents or [])
    for entry in entries:
        entry.agent.check_suits(rules)
        check_deterministic(entry, rules)
    with progress_bar() as on_progress:
        by_seat = opening_chances(rules, solution(rules, cores, on_progress).values)
        rows = [against_perfect(entry, rules, cores, on_progress) for entry in entries]
    found = {
        "positions": arrangements(rules),
        "first_player_win_rate": by_seat[0] if rules.first_player == "host" else sum(by_seat) / len(by_seat),
        "by_first_seat": by_seat,
        "against_perfect": rows,
    }
    if json:
        print_json(found | {"rules": dict(rules), "versions": versions()})
    else:
        print_parts(solution_parts(rules, found))
