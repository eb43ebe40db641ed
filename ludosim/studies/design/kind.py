"""The kind `design`, and `ludosim.design`."""

from ludosim.plumbing.options import public_function
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.run import run_study
from ludosim.studies.design.options import DesignOptions
from ludosim.studies.design.search import design_stages
from ludosim.studies.design.tables import design_tables

KIND = Kind(design_stages, design_tables)


@public_function(DesignOptions)
def design(options: DesignOptions) -> Run:
    """Search the rules for the mode that you want, and return the `Run`. Its `designs` has the best first.

    `vary` and `want` are dicts. A range that you want is such as (7, 9) or "10%..".

        run = ludosim.design("playgridia", vary={"pieces_to_win": [1, 2]}, want={"minutes": (7, 9)}, seed=1)
        run.designs
    """
    return run_study(options)
