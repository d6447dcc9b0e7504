"""The environment for reinforcement learning."""

import pathlib
import pickle
import runpy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import gridsweep as gs
from gridsweep.gym import FEATURES, action_mask

EXAMPLES = pathlib.Path(__file__).parents[2] / "examples"
TRACE = EXAMPLES / "data" / "trace.swf"
NAME = "gridsweep/Queue-v0"
BUSY = {"job_count": 200, "processors": 32, "load": 1.2}


def shortest(observation):
    estimates = observation[:, FEATURES.index("estimate")]
    return int(np.where(action_mask(observation), estimates, 2).argmin())


def play(env, policy, instance=0):
    """An episode's observations, the sum of its rewards, and its metrics."""
    observation, info = env.reset(options={"instance": instance})
    seen, total, is_over = [], 0, False
    while not is_over:
        assert info["action_mask"][0]
        assert (info["action_mask"] == env.action_masks()).all()
        assert (info["action_mask"] == action_mask(observation)).all()
        assert observation in env.observation_space
        seen.append(observation)
        observation, reward, is_over, _, info = env.step(policy(observation))
        total += reward
    return seen, total, info["metrics"]


def test_gymnasiums_own_check_passes():
    check_env(gymnasium.make(NAME, trace=TRACE, window=100).unwrapped)


@pytest.mark.parametrize("keys", [{}, {"sites": 3, "speed_ratio": 2}, {"outage_rate": 5}])
@pytest.mark.parametrize(("backfill", "policy"), [(True, "easy"), (False, "fcfs")])
def test_the_oldest_job_gives_the_plain_policy(keys, backfill, policy):
    env = gymnasium.make(NAME, slots=4, backfill=backfill, **BUSY, **keys)
    for instance in range(3):
        expected = gs.grid.solve(gs.grid.generate(instance=instance, **BUSY, **keys), policy)
        assert play(env, lambda _: 0, instance)[2] == expected.metrics


@pytest.mark.parametrize(
    ("metric", "sign"), [("mean_bounded_slowdown", -1), ("p95_wait", -1), ("utilization", 1)]
)
def test_the_rewards_add_up_to_the_metric(metric, sign):
    _, total, metrics = play(gymnasium.make(NAME, metric=metric, **BUSY), shortest)
    assert total == pytest.approx(sign * metrics[metric], rel=1e-9)


def test_an_observation_shows_neither_run_times_nor_later_jobs():
    def first_three(runs, later):
        jobs = {"submit": [0, 0, 0, later], "run": runs, "estimate": [90] * 4, "width": [1] * 4}
        env = gymnasium.make(NAME, trace=jobs, processors=4)
        return play(env, lambda _: 0)[0][:3]

    assert np.array_equal(first_three([10, 20, 30, 40], 5), first_three([80, 70, 60, 50], 99))


def test_a_policy_in_a_sweep_does_what_it_did_in_the_environment():
    experiment = {"study": "grid", "algorithms": ["easy"], "scenarios": [BUSY]}
    runs = gs.run(experiment, custom={"mine": shortest}, instances=2).runs
    easy, mine = runs["mean_wait"].to_numpy().reshape(2, 2)
    env = gymnasium.make(NAME, **BUSY)
    assert mine.tolist() == [play(env, shortest, at)[2]["mean_wait"] for at in range(2)]
    assert (mine != easy).all()


def test_the_vector_version_plays_the_same_episodes_and_begins_new_ones():
    envs = gymnasium.make_vec(NAME, 3, **BUSY)
    observations, _ = envs.reset(seed=1, options={"instance": [0, 1, 2]})
    totals, is_playing = np.zeros(3), np.ones(3, bool)
    while is_playing.any():
        observations, rewards, have_ended, _, _ = envs.step([shortest(it) for it in observations])
        totals += is_playing * rewards
        is_playing &= ~have_ended
    env = gymnasium.make(NAME, **BUSY)
    assert totals.tolist() == [play(env, shortest, at)[1] for at in range(3)]
    assert envs.step([0, 0, 0])[4]["action_mask"][have_ended, 0].all()


def test_it_takes_what_other_libraries_pass():
    assert gymnasium.make(NAME, render_mode="rgb_array", **BUSY).reset()[0].any()
    envs = gymnasium.make_vec(NAME, 2, **BUSY)
    first, again, other = (envs.reset(seed=[1, last])[1]["instance"] for last in (2, 2, 3))
    assert (first == again).all() and (first != other).all()


def test_a_wrong_action_is_refused():
    env = gymnasium.make(NAME, slots=4, **BUSY)
    with pytest.raises(ValueError, match="reset"):
        env.step(0)
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 3, not 4"):
        env.step(4)


def test_the_example_learns_to_put_short_jobs_first():
    example = runpy.run_path(EXAMPLES / "python" / "learn_queue.py")
    weights = example["train"](TRACE, 150, 40)
    assert weights[FEATURES.index("estimate")] < -1


def test_a_pickled_environment_has_the_same_episodes():
    for env in [gymnasium.make(NAME, **BUSY), gymnasium.make_vec(NAME, 2, **BUSY)]:
        copy = pickle.loads(pickle.dumps(env))
        np.testing.assert_equal(copy.reset(seed=4), env.reset(seed=4))
