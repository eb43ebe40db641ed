"""`ludosim compare`."""

from typing import Annotated

from typer import Argument, Exit

from ludosim.cli.options import (
    Device,
    Jobs,
    Json,
    MaxRolls,
    Preset,
    Seed,
    Settings,
    given,
    option,
    rules_from,
)
from ludosim.cli.output import print_result

EXIT_WORSE, EXIT_UNDECIDED, EXIT_NOT_BETTER = 3, 4, 5


def compare(
    new: Annotated[str, Argument(help="The agent under test: a name, a file or LABEL=either.")],
    old: Annotated[str, Argument(help="The agent to measure it against.")],
    preset: Preset = "classic",
    settings: Settings = None,
    against: list[str] | None = option(
        "AGENT", "Let each play this opponent, on the same dice and seats; or give one for each other seat."
    ),
    luck_adjusted: bool = option("--luck-adjusted", "Take the luck out, so that fewer games do.", False),
    margin: str | None = option(
        "SHARE", "A share of wins this near to 50%, or to OLD's, counts as even (0.01)."
    ),
    max_games: str | None = option("N", "Games after which to give up (1e6)."),
    alpha: str | None = option("P", 'The most chance of a wrong "better" or "worse" (0.05).'),
    beta: str | None = option("P", 'The most chance of a wrong "within the margin" (0.05).'),
    require_better: bool = option("--require-better", 'Exit with 5, not 0, on "within the margin".', False),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    json: Json = False,
) -> None:
    """Play NEW against OLD until it is clear whether NEW is better.

    Exit codes: 0 better or within the margin, 3 worse, 4 undecided (1 an agent failed, 2 bad input).
    """
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.stats.sequential import Verdict
    from ludosim.studies.compare.api import compare as compare_agents

    options = given(
        margin=margin,
        max_games=max_games,
        alpha=alpha,
        beta=beta,
        seed=seed,
        jobs=jobs,
        device=device,
        max_rolls=max_rolls,
    )
    options |= {"against": against or None, "luck_adjusted": luck_adjusted}
    with prints_to_stderr():
        result = compare_agents(new, old, rules=rules_from(preset, settings), **options)
    print_result(result, json)
    failures = {Verdict.WORSE: EXIT_WORSE, Verdict.UNDECIDED: EXIT_UNDECIDED}
    if require_better:
        failures[Verdict.WITHIN_MARGIN] = EXIT_NOT_BETTER
    raise Exit(failures.get(Verdict(result.verdict), 0))
