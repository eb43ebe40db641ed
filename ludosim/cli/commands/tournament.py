"""`ludosim tournament`, which unlike its function always saves a run folder."""

from dataclasses import dataclass

from ludosim.cli.flags import Json
from ludosim.cli.output import print_result
from ludosim.studies.tournament.options import TournamentOptions


@dataclass(kw_only=True)
class TournamentFlags(TournamentOptions):
    __doc__ = TournamentOptions.__doc__

    json: Json = False


def tournament(flags: TournamentFlags) -> None:
    from ludosim.runs.run import run_study

    print_result(run_study(TournamentOptions(**flags.keywords_of(TournamentOptions))), flags.json)
