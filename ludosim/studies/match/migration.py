"""Match folders in format 1, which ludosim 0.1.0 and 0.2.0 wrote."""

from ludosim.runs.store.manifest import Manifest


def changed_measures(manifest: Manifest) -> str | None:
    """Their chunks lack the sum of cubes that a luck-adjusted interval needs."""
    is_adjusted = any(match.luck_adjusted for match in manifest.matches)
    return "the interval of a luck-adjusted win rate" if is_adjusted else None
