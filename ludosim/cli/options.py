"""Options that several commands share. Numbers arrive as text, so that 1e6 and 1_000_000 can be read."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ludosim.plumbing.errors import located

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules

Preset = Annotated[
    str, Option("--rules", metavar="PRESET", help="The preset, perhaps with changes; see `ludosim rules`.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="FIELD=VALUE", help="Change a rule; may be given many times.")
]
Games = Annotated[str | None, Option(metavar="N", help="Games to play, such as 1e6.")]
Seed = Annotated[str | None, Option(metavar="N", help="The seed; one is drawn and printed if none is given.")]
Jobs = Annotated[str | None, Option(metavar="N", help="Cores to use; all by default. Results are the same.")]
Device = Annotated[
    str | None, Option(metavar="auto|cpu|gpu", help="Where to play; by default on a GPU if that pays.")
]
MaxRolls = Annotated[
    str | None, Option(metavar="N", help="Throws after which a game is unfinished (20,000).")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The folder to write.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
Scheduler = Annotated[str | None, Option(metavar="tcp://HOST:PORT", help="Play on this Dask cluster.")]
ThrowSeconds = Annotated[str | None, Option(metavar="SECONDS", help="That people take for a throw (2.5).")]
ChoiceSeconds = Annotated[str | None, Option(metavar="SECONDS", help="That they take to choose a move (2).")]
SquareSeconds = Annotated[
    str | None, Option(metavar="SECONDS", help="That they take to walk a square (0.5).")
]
Pace = Annotated[str | None, Option(metavar="SECONDS", help="Or one time for a throw with all that follows.")]
Depth = Annotated[str | None, Option(metavar="N", help="Of the search, as for the agent expectimax.")]
Evaluator = Annotated[
    str | None, Option(metavar="FILE", help="One from `ludosim train`, or a plug-in's, to judge by.")
]


def option(spelling: str, words: str, default: object = None) -> Any:
    """`spelling` is such as "--force", "--set FIELD=VALUE", or "N" for a flag named as its parameter is."""
    flags = [word for word in spelling.split() if word.startswith("--")]
    metavar = next((word for word in spelling.split() if word not in flags), None)
    return Option(default, *flags, metavar=metavar, help=words)


def rules_from(preset: str, settings: list[str] | None) -> "Rules":
    from ludosim.plumbing.inputs import read_settings
    from ludosim.rules.rules import read_rules

    base = read_rules(preset)
    with located("--set"):
        return base.replace(**read_settings(settings or []))


def given(**options: Any) -> dict[str, Any]:
    """The options that the user did give."""
    return {name: value for name, value in options.items() if value is not None}
