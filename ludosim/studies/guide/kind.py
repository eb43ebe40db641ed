"""The kind `guide`, and `ludosim.guide`."""

from ludosim.plumbing.options import public_function
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.run import run_study
from ludosim.studies.guide.options import GuideOptions
from ludosim.studies.guide.plan import guide_matches, guide_tables

KIND = Kind(guide_matches, guide_tables)


@public_function(GuideOptions)
def guide(options: GuideOptions) -> Run:
    """Write a strategy guide for any rules, and return the `Run` that has its figures.

    The guide is guide.html and guide.md in the run's `folder`.

        run = ludosim.guide(ludosim.Rules(players=2), games=1000, seed=1)
        run.advice
    """
    return run_study(options)
