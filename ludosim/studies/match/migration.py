"""Match folders in format 1, which ludosim 0.1.0 and 0.2.0 wrote."""

import pandas as pd

from ludosim.runs.store.manifest import Manifest


def migrated_tables(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return tables


def changed_measures(manifest: Manifest) -> str | None:
    """Chunks of format 1 lack the sum of cubes that a luck-adjusted interval needs."""
    is_adjusted = any(match.luck_adjusted for match in manifest.matches)
    return "the interval of a luck-adjusted win rate" if is_adjusted else None
