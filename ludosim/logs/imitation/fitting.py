"""The weights of the features under which some choices are likeliest."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ludosim.features.move_arrays import Moves, decisions_and_slots, records_of
from ludosim.features.move_features import FEATURE_NAMES, idle_features
from ludosim.loop.policy import WEIGHT_UNITS

Floats = NDArray[np.float64]

_PRIOR_SPREAD = 3  # of each weight, once the features are uncorrelated and have a spread of 1
_LARGEST_WEIGHT = 100
_MOST_STEPS = 300


def fitted_weights(moves: Moves, played: NDArray[np.uint8]) -> dict[str, float]:
    """`played` has the slot that each decision chose.

    In the model a player either moves at random, or picks a move with a chance that grows with the
    exponential of its score. The random moves keep careless ones from bending the weights.
    """
    decisions, slots = decisions_and_slots(moves)
    firsts, chosen = (
        np.flatnonzero(np.diff(decisions, prepend=-1)),
        np.flatnonzero(slots == played[decisions]),
    )
    counts = np.bincount(decisions)
    used = [at for at, name in enumerate(FEATURE_NAMES) if name not in idle_features(moves.rules)]
    features = records_of(moves)["features"][:, used].astype(np.float64)
    features -= (np.add.reduceat(features, firsts) / counts[:, None])[decisions]
    whitening = _whitening(features)
    features = features @ whitening

    def unlikeliness(point: Floats) -> tuple[float, Floats]:
        weights, random_share = point[:-1], expit(point[-1])
        scores = features @ weights
        shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[decisions])
        shares /= np.add.reduceat(shares, firsts)[decisions]
        on_purpose = (1 - random_share) * shares[chosen]
        likelihoods = on_purpose + random_share / counts
        were_meant = on_purpose / likelihoods
        pulls = shares * were_meant[decisions]
        pulls[chosen] -= were_meant
        slopes = np.append(pulls @ features, (were_meant - (1 - random_share)).sum())
        prior = point / _PRIOR_SPREAD**2
        return prior @ point / 2 - np.log(likelihoods).sum(), slopes + prior

    start = np.append(np.zeros(features.shape[1]), -2)
    point = minimize(unlikeliness, start, jac=True, method="L-BFGS-B", options={"maxiter": _MOST_STEPS}).x
    weights = whitening @ point[:-1]
    scaled = np.rint(weights * _LARGEST_WEIGHT * WEIGHT_UNITS / (np.abs(weights).max() or 1)) / WEIGHT_UNITS
    return {FEATURE_NAMES[at]: weight for at, weight in zip(used, scaled.tolist(), strict=True) if weight}


def _whitening(features: Floats) -> Floats:
    """Return a matrix that makes the features uncorrelated, and drops what never varies."""
    spreads = features.std(axis=0)
    scales = np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 1e-9)
    variances, directions = np.linalg.eigh(scales * (features.T @ features / len(features)) * scales[:, None])
    varies = variances > 1e-6
    return scales[:, None] * directions[:, varies] / np.sqrt(variances[varies])  # type: ignore[no-any-return]
