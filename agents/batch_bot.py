"""A batch policy: one call decides for thousands of games. See docs/tasks/use-an-environment.md.

ludosim match agents/batch_bot.py random
"""

import numpy as np


class Racer:
    """Makes the move that leaves it furthest ahead of the others."""

    encoding_version = 2

    def choose_batch(self, observations, mask, after):
        pieces = after[:, :, :16]  # by decision and action: its own four pieces, then the others'
        worth = pieces**2 + 200 * (pieces > 0)  # a piece counts for more the further it has come
        lead = worth[:, :, :4].sum(axis=2) - worth[:, :, 4:].sum(axis=2)
        return np.where(mask, lead, -np.inf).argmax(axis=1)
