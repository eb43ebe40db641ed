"""PettingZoo and Gymnasium environments. See docs/tasks/use-an-environment.md."""

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"ludosim.envs needs {error.name}, from the extra ludosim[rl]; in a checkout of ludosim, run: "
        'pip install ".[rl]"',
        name=error.name,
    ) from None

from ludosim.envs.aec import LudoAECEnv
from ludosim.envs.single import LudoEnv
from ludosim.envs.vector import LudoVectorEnv
from ludosim.features.encoding import ENCODING_VERSION, Encoding

__all__ = ["Encoding", "LudoAECEnv", "LudoEnv", "LudoVectorEnv"]

gymnasium.register(
    f"ludosim/Ludo-v{ENCODING_VERSION}",
    entry_point="ludosim.envs:LudoEnv",
    vector_entry_point="ludosim.envs:LudoVectorEnv",
    # These two wrappers would hide `action_masks()` and the like. The environment checks its calls itself.
    order_enforce=False,
    disable_env_checker=True,
)
