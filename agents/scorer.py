"""A numba scorer: it takes more risks while its own pieces are far from home."""

import numba

from ludosim import Feature


@numba.njit
def score(features, position):
    caution = 0.3 if position[0].sum() < 100 else 0.6
    return (
        30 * features[Feature.ENTERS]
        + 40 * features[Feature.CAPTURE]
        + 20 * features[Feature.REACHES_HOME]
        + 10 * features[Feature.SAFE_AFTER]
        + caution * (features[Feature.RISK_BEFORE] - features[Feature.RISK_AFTER])
    )
