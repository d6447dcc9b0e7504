"""Learns which waiting job goes next, by REINFORCE in plain NumPy, and judges it on unseen windows.

    python examples/python/learn_queue.py KTH-SP2.swf

The policy gives each job a score that is linear in its features, and picks by softmax. It trains on
the first half of the trace, and is tested on the second.
"""

import argparse

import gymnasium
import numpy as np
from numpy.typing import NDArray

import gridsweep as gs
from gridsweep.gym import FEATURES, Observation, action_mask

Floats = NDArray[np.float64]
METRIC = "mean_bounded_slowdown"
SLOTS = 32
# The episodes of one update share a window, so that their mean return is a fair baseline.
EPISODES = 32
STEP_SIZE = 2.0


def chances(weights: Floats, observations: Observation) -> Floats:
    """The chance of each slot, in each of some observations."""
    scores = np.where(action_mask(observations), observations @ weights, -1e9)
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def gradient(
    envs: gymnasium.vector.VectorEnv, weights: Floats, window: int, rng: np.random.Generator
) -> Floats:
    """Plays a batch of episodes, and gives the direction in which the weights would do better."""
    observations, _ = envs.reset(options={"instance": window})
    returns = np.zeros(EPISODES)
    # The gradient of the logarithm of the chance of each episode's actions.
    scores = np.zeros((EPISODES, len(FEATURES)))
    is_playing = np.ones(EPISODES, bool)
    while is_playing.any():
        shares = chances(weights, observations)
        actions = (shares.cumsum(axis=1) > rng.random((EPISODES, 1))).argmax(axis=1)
        expected = np.einsum("es,esf->ef", shares, observations)
        scores += is_playing[:, None] * (observations[np.arange(EPISODES), actions] - expected)
        observations, rewards, have_ended, _, _ = envs.step(actions)
        returns += is_playing * rewards
        is_playing &= ~have_ended
    direction: Floats = (returns - returns.mean()) @ scores
    return direction / (float(np.linalg.norm(direction)) + 1e-12)


def train(trace: str, window: int, updates: int) -> Floats:
    """The weights that it learns on the first half of the trace."""
    envs = gymnasium.make_vec(
        "gridsweep/Queue-v0",
        EPISODES,
        slots=SLOTS,
        metric=METRIC,
        trace=trace,
        window=window,
        split="train",
    )
    windows = len(gs.grid.windows(trace, window, split="train"))
    rng = np.random.default_rng(1)
    weights = np.zeros(len(FEATURES))
    for update in range(updates):
        weights += STEP_SIZE * gradient(envs, weights, update % windows, rng)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns a queue policy on a trace.")
    parser.add_argument("trace")
    parser.add_argument("--window", type=int, default=500, help="the jobs in an episode")
    parser.add_argument("--updates", type=int, default=400)
    arguments = parser.parse_args()
    weights = train(arguments.trace, arguments.window, arguments.updates)
    print("Weights:", dict(zip(FEATURES, weights.round(1).tolist(), strict=True)))

    def learned(observation: Observation) -> int:
        return int(chances(weights, observation).argmax())

    experiment = {
        "study": "grid",
        "algorithms": ["easy", "easy(order=f1)", f"agent(policy=learned, slots={SLOTS})"],
        "scenarios": [{"trace": arguments.trace, "window": arguments.window, "split": "test"}],
    }
    windows = len(gs.grid.windows(arguments.trace, arguments.window, split="test"))
    results = gs.run(
        experiment, custom={"learned": learned}, instances=windows, out="results/learned"
    )
    print(*results.findings(baseline="easy", metric=METRIC), sep="\n")


if __name__ == "__main__":
    main()
