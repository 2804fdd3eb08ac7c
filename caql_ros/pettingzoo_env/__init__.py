"""Any scenario as a PettingZoo `ParallelEnv`. It needs the `[pettingzoo]` extra."""

from caql_ros.pettingzoo_env.env import TeamEnv

__all__ = ["TeamEnv"]
