"""The kind `balance`, as the runs see it."""

from ludosim.runs.kind import Kind
from ludosim.studies.balance.config import BalanceConfig
from ludosim.studies.balance.plan import balance_matches
from ludosim.studies.balance.tables import balance_tables

BALANCE = Kind(
    config=BalanceConfig,
    plan=balance_matches,
    tables=lambda results, config, _: balance_tables(results, config),
)
