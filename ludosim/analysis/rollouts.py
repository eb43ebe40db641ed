"""Playing positions out many times, with the same dice for each."""

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.contract import Questions
from ludosim.arena.luck.estimator import WinEstimator, play_for_luck
from ludosim.engine.packed import PackedPositions
from ludosim.loop.game_loop import Decide
from ludosim.loop.games import MAX_PLAYOUT_ROLLS, Games, deal_playouts
from ludosim.loop.policy import compiled_policies
from ludosim.plumbing.progress import OnProgress

_ROLLOUTS_AT_ONCE = 250


def roll_out(
    player: AnyExpectimax,
    estimator: WinEstimator,
    starts: PackedPositions,
    rollouts: int,
    seed: int,
    on_progress: OnProgress,
) -> tuple[NDArray[np.int64], int]:
    """Return each rollout's result less its luck, by start, rollout and seat, and how many were cut short."""
    results, unfinished = np.empty((len(starts), rollouts, estimator.rules.players), np.int64), 0
    plain_estimator = WinEstimator(estimator.rules, player.replace(depth=1), estimator.place)
    for done in range(0, rollouts, _ROLLOUTS_AT_ONCE):
        count = min(_ROLLOUTS_AT_ONCE, rollouts - done)
        dice_seed = np.random.SeedSequence([seed, done]).generate_state(1, np.uint64).view(np.int64)
        games = deal_playouts(starts, dice_seed.repeat(len(starts)), count)
        played = _play(player, plain_estimator, games)
        results[:, done : done + count] = played.reshape(len(starts), count, -1)
        unfinished += int(np.count_nonzero(~estimator.is_decided(games["position"])))
        on_progress(done + count, rollouts, f"{done + count:,} of {rollouts:,} rollouts")
    return results, unfinished


def _play(player: AnyExpectimax, estimator: WinEstimator, games: Games) -> NDArray[np.int64]:
    decider = player.decider(estimator.rules, 0)
    deciders: dict[int, Decide] = {
        0: lambda positions, numbers: decider.decide(Questions(positions, numbers))
    }
    policies = compiled_policies([player.policy(estimator.rules)])
    luck = play_for_luck(estimator, policies, games, deciders, MAX_PLAYOUT_ROLLS)
    return estimator.chances(games["position"].copy()) - luck
