"""`ludosim compare`."""

from typing import Annotated

from typer import Argument, Exit, Option

from ludosim.cli.options import Jobs, Json, MaxRolls, Preset, Seed, Settings, given, rules_from

EXIT_WORSE, EXIT_UNDECIDED, EXIT_NOT_BETTER = 3, 4, 5


def compare(
    new: Annotated[str, Argument(help="The agent under test: a name, a file or LABEL=either.")],
    old: Annotated[str, Argument(help="The agent to measure it against.")],
    preset: Preset = "classic",
    settings: Settings = None,
    margin: Annotated[
        str | None, Option(metavar="SHARE", help="A share of wins this near to 50% counts as even (0.01).")
    ] = None,
    max_games: Annotated[str | None, Option(metavar="N", help="Games after which to give up (1e6).")] = None,
    alpha: Annotated[
        str | None, Option(metavar="P", help='The most chance of a wrong "better" or "worse" (0.05).')
    ] = None,
    beta: Annotated[
        str | None, Option(metavar="P", help='The most chance of a wrong "within the margin" (0.05).')
    ] = None,
    require_better: Annotated[
        bool, Option("--require-better", help='Exit with 5, not 0, on "within the margin".')
    ] = False,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    json: Json = False,
) -> None:
    """Play NEW against OLD until it is clear whether NEW is better.

    Exit codes: 0 better or within the margin, 3 worse, 4 undecided (1 an agent failed, 2 bad input).
    """
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.cli.output import print_json, print_parts, print_warnings
    from ludosim.stats.sequential import Verdict
    from ludosim.studies.comparison.api import compare as compare_agents

    options = given(
        margin=margin, max_games=max_games, alpha=alpha, beta=beta, seed=seed, jobs=jobs, max_rolls=max_rolls
    )
    with prints_to_stderr():
        result = compare_agents(new, old, rules=rules_from(preset, settings), **options)
    if json:
        print_json(result._data)
    else:
        print_parts(result._parts())
    print_warnings(result.warnings)
    failures = {Verdict.WORSE: EXIT_WORSE, Verdict.UNDECIDED: EXIT_UNDECIDED}
    if require_better:
        failures[Verdict.WITHIN_MARGIN] = EXIT_NOT_BETTER
    raise Exit(failures.get(Verdict(result.verdict), 0))
