"""Learns a policy from wins alone, by REINFORCE in the vector environment, and saves it as a plug-in.

python agents/train_policy.py --out learned.py
ludosim match learned.py random
"""

import argparse
import inspect
from pathlib import Path

import numpy as np

GAMES_AT_ONCE, STEPS, STEPS_PER_UPDATE, LEARNING_RATE = 4096, 12_000, 16, 0.05


class LinearPolicy:
    """Makes the move whose features have the highest weighted sum."""

    encoding_version = 2

    def __init__(self, weights=()):
        self.weights = np.array(weights)

    def choose_batch(self, observations, mask, features):
        scores = (features[:, :, : len(self.weights)] * self.weights).sum(axis=2)
        return np.where(mask, scores, -np.inf).argmax(axis=1)


def explore(features, mask, weights, rng):
    """Actions drawn from a softmax of the scores, and the gradient of each one's log probability."""
    scores = np.where(mask, np.einsum("gaf,f->ga", features, weights), -np.inf)
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    actions = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    surprise = np.eye(mask.shape[1], dtype=np.float32)[actions] - chances
    return actions, np.einsum("ga,gaf->gf", surprise, features)


def train(env, steps, seed):
    rng = np.random.default_rng(seed)
    _, info = env.reset(seed=seed)
    traces = np.zeros_like(env.features()[:, 0])  # each game's gradients so far
    weights, gradient, power, size = np.zeros((4, traces.shape[1]), np.float32)
    win_rate = 1 / env.rules.players  # the baseline
    for step in range(1, steps + 1):
        features = env.features()
        actions, gradients = explore(features, info["action_mask"], weights, rng)
        traces += gradients
        _, rewards, terminated, truncated, info = env.step(actions)
        done = terminated | truncated
        gradient += (rewards[done] - win_rate) @ traces[done]
        win_rate += (rewards[done] - win_rate).sum() / (4 * env.num_envs)
        traces[done] = 0
        if step % STEPS_PER_UPDATE == 0:  # RMSProp, with smaller steps for features that take large values
            size = np.maximum(size, features.max(axis=(0, 1)))
            power = 0.9 * power + 0.1 * gradient**2
            rate = LEARNING_RATE * (1 - step / steps) / np.sqrt(np.maximum(size, 1))
            weights += rate * gradient / (np.sqrt(power) + 1e-6)
            gradient[:] = 0
        if step % max(steps // 10, 1) == 0:
            print(
                f"step {step:,} of {steps:,}: won about {win_rate:.0%} of late, while exploring", flush=True
            )
    return weights


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("learned.py"), help="the new file (learned.py)")
    parser.add_argument("--rules", default="classic", help="a preset (classic)")
    parser.add_argument("--opponents", default="random", help="an agent (random)")
    parser.add_argument("--steps", type=float, default=STEPS, help=f"of {GAMES_AT_ONCE} games each ({STEPS})")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if options.out.exists() or options.out.suffix != ".py" or not options.out.parent.is_dir():
        parser.error(f"--out must be a new .py file in a folder that exists, not {options.out}")
    if not 1 <= options.steps <= 1e9 or options.seed < 0:
        parser.error("--steps must be from 1 to 1e9, and --seed must not be negative")

    from ludosim import InputError
    from ludosim.envs import LudoVectorEnv

    try:
        env = LudoVectorEnv(GAMES_AT_ONCE, options.opponents, options.rules, strict=True)
    except InputError as error:
        parser.error(str(error))
    weights = [round(weight, 5) for weight in train(env, int(options.steps), options.seed).tolist()]
    env.close()
    source = (
        f"import numpy as np\n\n\n{inspect.getsource(LinearPolicy)}\n\npolicy = LinearPolicy({weights})\n"
    )
    options.out.write_text(source, encoding="utf-8")
    print(f"Saved. Try it: ludosim match {options.out} random")


if __name__ == "__main__":
    main()
