"""The grid study as a Gymnasium environment, in which an agent picks the job that goes next.

Importing this module registers `gridsweep/Queue-v0`. It needs `pip install "gridsweep[gym]"`.
"""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridsweep import _instances, _native
from gridsweep._engine import ENGINE, whole

try:
    import gymnasium
except ImportError as error:
    raise ImportError('gridsweep.gym needs Gymnasium: pip install "gridsweep[gym]"') from error
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

__all__ = ["FEATURES", "QueueEnv", "QueueVectorEnv", "action_mask"]

FEATURES: tuple[str, ...] = tuple(_native.FEATURES)
"""The names of an observation's columns."""

Observation = NDArray[np.float32]
Mask = NDArray[np.bool_]
Info = dict[str, Any]

# Generated jobs have no end of instances, and an episode draws one of this many.
GENERATED_INSTANCES = 2**31


def action_mask(observation: Observation) -> Mask:
    """Which slots of an observation, or of a batch of them, hold a job."""
    return observation[..., 0] > 0


class _Scenario:
    """What the two environments share: their episodes, spaces and instances."""

    def __init__(
        self,
        count: int,
        *,
        slots: int = 128,
        backfill: bool = True,
        metric: str = "mean_bounded_slowdown",
        seed: int = 1,
        render_mode: str | None = None,
        **keys: object,
    ) -> None:
        # Stable-Baselines3 asks every environment for a `render_mode`. This one draws nothing.
        if not isinstance(backfill, (bool, np.bool_)):
            raise TypeError(f"`backfill` must be True or False, not {backfill!r}")
        if keys.get("trace") is None and keys.get("window") is not None:
            keys["job_count"] = keys.pop("window")
        slots = whole("slots", slots, least=1)
        first = _instances.generated("grid", keys, seed, 0)
        self.instances = first.siblings
        self.episodes = _native.Episodes(ENGINE, first, metric, slots, bool(backfill), count)
        self.observation_space = gymnasium.spaces.Box(0, 1, (slots, len(FEATURES)), np.float32)
        self.action_space: gymnasium.spaces.Discrete[np.int64] = gymnasium.spaces.Discrete(slots)

    def reset(self, position: int, index: int | None, rng: np.random.Generator) -> int:
        """Begins an episode on an instance, or on one drawn at random, and gives its index."""
        if index is None:
            index = int(rng.integers(self.instances or GENERATED_INSTANCES))
        self.episodes.reset(position, whole("instance", index))
        return int(index)


def _wanted_instance(options: Info | None) -> Any:
    unknown = set(options or ()) - {"instance"}
    if unknown:
        raise ValueError(f"`options` takes only `instance`, not {sorted(unknown)}")
    return (options or {}).get("instance")


class QueueEnv(gymnasium.Env[Observation, Any], EzPickle):
    """One queue. An episode is one instance of a scenario, such as a window of a trace.

    Args:
        slots: How many waiting jobs the agent sees, from the oldest.
        backfill: Whether jobs that do not delay its pick may pass it.
        metric: What the rewards of an episode add up to, with the sign that makes more better.
        seed: The seed of the scenario, as in an experiment. That of `reset` picks among its instances.
        keys: Any scenario keys of the grid study, such as `trace`, `window` and `split`.
    """

    def __init__(self, **keywords: Any) -> None:
        EzPickle.__init__(self, **keywords)
        self._scenario = _Scenario(1, **keywords)
        self._episodes = self._scenario.episodes
        self.observation_space = self._scenario.observation_space
        self.action_space = self._scenario.action_space
        self.instances = self._scenario.instances
        """How many instances there are, or None if they are generated."""

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Begins an episode on a random instance, or on `options["instance"]`."""
        super().reset(seed=seed)
        index = self._scenario.reset(0, _wanted_instance(options), self.np_random)
        observation, mask = self._episodes.observe()
        return observation, {"action_mask": mask, "instance": index}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Picks the job in a slot. The last step's info has the episode's `metrics`."""
        reward, is_over = self._episodes.step(action)
        observation, mask = self._episodes.observe()
        info: Info = {"action_mask": mask}
        if is_over:
            info["metrics"] = dict(self._episodes.metrics(0))
        return observation, reward, is_over, False, info

    def action_masks(self) -> Mask:
        """Which actions are valid now."""
        return self._episodes.observe()[1]


class QueueVectorEnv(VectorEnv[Observation, Any, Any], EzPickle):
    """Several queues that step together in native code. It takes the keywords of `QueueEnv`.

    The step after an episode's last begins another, and ignores that queue's action.
    """

    metadata: ClassVar[Info] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(self, num_envs: int = 1, **keywords: Any) -> None:
        EzPickle.__init__(self, num_envs, **keywords)
        self.num_envs = whole("num_envs", num_envs, least=1)
        self._scenario = _Scenario(self.num_envs, **keywords)
        self._episodes = self._scenario.episodes
        self._ended: list[int] = []
        self.single_observation_space = self._scenario.observation_space
        self.single_action_space = self._scenario.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.instances = self._scenario.instances
        """How many instances there are, or None if they are generated."""

    def reset(
        self, *, seed: int | list[int] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Begins every episode. `options["instance"]` may be one index, or one for each queue."""
        if isinstance(seed, (list, tuple)):
            # The queues draw their instances from one stream.
            seed = int(np.random.default_rng(seed).integers(2**63))
        super().reset(seed=seed)
        wanted = np.broadcast_to(np.array(_wanted_instance(options), object), self.num_envs)
        indices = [self._scenario.reset(*pair, self.np_random) for pair in enumerate(wanted)]
        self._ended = []
        observations, info = self._observe()
        info["instance"] = np.array(indices)
        info["_instance"] = np.ones(self.num_envs, bool)
        return observations, info

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Mask, Mask, Info]:
        """Picks a job in each queue."""
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"`actions` must be {self.num_envs} whole numbers, not {actions!r:.60}"
            )
        rewards, have_ended = self._episodes.step_all(actions.astype(np.int64, copy=False))
        begun = {at: self._scenario.reset(at, None, self.np_random) for at in self._ended}
        self._ended = have_ended.nonzero()[0].tolist()
        observations, info = self._observe()
        for position, index in begun.items():
            self._add_info(info, {"instance": index}, position)
        for position in self._ended:
            metrics = self._episodes.metrics(position)
            known = {name: np.nan if value is None else value for name, value in metrics}
            self._add_info(info, {"metrics": known}, position)
        return observations, rewards, have_ended, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> Mask:
        """Which actions are valid now, with a row for each queue."""
        return self._episodes.observe_all()[1]

    def _observe(self) -> tuple[Observation, Info]:
        observations, masks = self._episodes.observe_all()
        return observations, {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}


# The environment checks its own calls. Without Gymnasium's wrappers for that, `action_masks` is a
# method of what `make` gives.
gymnasium.register(
    "gridsweep/Queue-v0",
    entry_point="gridsweep.gym:QueueEnv",
    vector_entry_point="gridsweep.gym:QueueVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
