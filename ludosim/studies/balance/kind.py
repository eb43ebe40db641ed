"""The kind `balance`, and `ludosim.balance`."""

from ludosim.plumbing.options import public_function
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.run import run_study
from ludosim.studies.balance.options import BalanceOptions
from ludosim.studies.balance.plan import balance_matches
from ludosim.studies.balance.tables import balance_tables

KIND = Kind(balance_matches, balance_tables)


@public_function(BalanceOptions)
def balance(options: BalanceOptions) -> Run:
    """Judge a house rule against its base, and return the `Run`. Its `differences` has the verdicts.

    `set`, `base` and `sweep` are dicts by field. An `agent` is a name, a file or a command, not an object.

        run = ludosim.balance("classic", set={"pairs": "walls"}, base={"players": 2}, games=10_000, seed=1)
        run.differences
    """
    return run_study(options)
