"""Any scenario as a PettingZoo `ParallelEnv`. It needs the `[pettingzoo]` extra."""

from importlib.util import find_spec

if not find_spec("pettingzoo"):
    raise ModuleNotFoundError("TeamEnv needs PettingZoo. In a clone: pip install -e '.[pettingzoo]'", name="pettingzoo")

from caql_ros.pettingzoo_env.env import TeamEnv

__all__ = ["TeamEnv"]
