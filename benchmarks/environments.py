"""Decisions a second on one core, by CPU time: a trivial batch policy, and the vector environment.

python benchmarks/environments.py
"""

import time

import numpy as np

import ludosim
from ludosim.envs import LudoEnv, LudoVectorEnv

GAMES, SECONDS = 65_536, 2


class FirstMove:
    calls = decisions = 0

    def choose_batch(self, observations, mask):
        self.calls, self.decisions = self.calls + 1, self.decisions + len(mask)
        return mask.argmax(axis=1)


class WithAfter(FirstMove):
    def choose_batch(self, observations, mask, after):
        return super().choose_batch(observations, mask)


class WithFeatures(FirstMove):
    def choose_batch(self, observations, mask, features):
        return super().choose_batch(observations, mask)


def batch_speed(kind):
    ludosim.match([kind(), "random"], games=8, seed=0)  # compiles
    policy, began = kind(), time.process_time()
    ludosim.match([policy, "random"], games=GAMES, seed=1)
    return policy.decisions / (time.process_time() - began), f"{policy.decisions // policy.calls:,} a call"


def vector_speed(num_envs, opponents="random", rules="classic"):
    """The steps that only start a new game are timed, but not counted."""
    env = LudoVectorEnv(num_envs, opponents, rules)
    _, info = env.reset(seed=1)
    decisions, done, began = 0, np.zeros(num_envs, bool), time.process_time()
    while (seconds := time.process_time() - began) < SECONDS:
        decisions += num_envs - np.count_nonzero(done)
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax(axis=1))
        done = terminated | truncated
    return decisions / seconds, ""


def single_speed():
    env = LudoEnv()
    _, info = env.reset(seed=1)
    decisions, began = 0, time.process_time()
    while (seconds := time.process_time() - began) < SECONDS:
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax())
        decisions += 1
        if terminated or truncated:
            _, info = env.reset()
    return decisions / seconds, ""


def report(name, measured, target=None):
    speed, note = measured
    verdict = f"{'meets' if speed >= target else 'MISSES'} {target:,}" if target else ""
    print(f"{name:<52}{speed:>12,.0f} decisions/s  {'; '.join(filter(None, [verdict, note]))}", flush=True)


if __name__ == "__main__":
    report("batch policy against random", batch_speed(FirstMove), 1_000_000)
    report("  given `after`", batch_speed(WithAfter))
    report("  given `features`", batch_speed(WithFeatures))
    report("vector environment, 4,096 games, against random", vector_speed(4096), 2_000_000)
    report("  1,024 games", vector_speed(1024))
    report("  256 games", vector_speed(256))
    report("  against heuristic", vector_speed(4096, "heuristic"))
    report("  parchis", vector_speed(4096, rules="parchis"))
    report("  two dice", vector_speed(4096, rules=ludosim.Rules(dice=2)))
    report("single environment against random", single_speed())
