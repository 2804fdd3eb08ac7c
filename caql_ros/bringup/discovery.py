"""How a run's processes are found and reached: soon by every newcomer, and in a simulation from this machine only."""

from __future__ import annotations

import os
from pathlib import Path

from caql_ros.bringup import fast_dds
from caql_ros.errors import InputError
from caql_ros.ros.local_simulation import local_discovery

ONLOOKERS = 8  # Processes that are allowed for beside the run's own.


def greet_often(folder: Path) -> dict[str, str]:
    """The environment of a real run's hub, which `caql stop` must find at once. It is off shared memory too."""
    return _over_udp(folder / "dds.xml", greet_often=True)


def without_shared_memory(folder: Path) -> dict[str, str]:
    """The environment of a node aboard, where a guard that blocked the standby would leave the base driving."""
    return _over_udp(folder / "aboard.xml", greet_often=False)


def require_isolation() -> None:
    """Raise an `InputError` unless the middleware is known to keep a simulation to this machine."""
    middleware = os.environ.get("RMW_IMPLEMENTATION", "")
    if middleware and not middleware.startswith(("rmw_fastrtps", "rmw_cyclonedds")):
        raise InputError(
            f"a simulation on {middleware} cannot be kept from reaching real robots. "
            "Simulate with RMW_IMPLEMENTATION=rmw_fastrtps_cpp or rmw_cyclonedds_cpp."
        )


def isolate(folder: Path, processes: int) -> dict[str, str]:
    """The environment of a simulation of so many processes. It replaces a lab's profile, which may name robots.

    Its time waits for every node, so one node that is blocked in shared memory would stop it for good.
    """
    environment = local_discovery() | {"GZ_IP": "127.0.0.1", "GZ_PARTITION": folder.name}
    # Fast DDS would also read a profile that lies in the current folder, or that the other version's variable names.
    environment["SKIP_DEFAULT_XML_FILE"] = "1"
    environment |= {name: "" for name in fast_dds.VARIABLES.values() if os.environ.get(name)}
    if _is_humble():  # Its way of keeping to this machine always adds shared memory.
        return environment | fast_dds.profile(folder / "dds.xml", greet_often=True)
    reach = max(fast_dds.REACHED, processes + ONLOOKERS)
    return environment | fast_dds.profile(folder / "dds.xml", greet_often=True, udp_only=True, local=reach)


def _over_udp(file: Path, greet_often: bool) -> dict[str, str]:
    """The environment of a real run's process. It finds the same peers as it would without."""
    udp = {"FASTDDS_BUILTIN_TRANSPORTS": os.environ.get("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")}
    if fast_dds.lab_has_profile():  # The lab's own settings stay.
        return udp
    if os.environ.get("ROS_STATIC_PEERS"):  # ROS ignores them once a profile sets the range.
        return udp | fast_dds.profile(file, greet_often=greet_often)
    local = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST" and not _is_humble()
    return fast_dds.profile(file, greet_often=greet_often, udp_only=True, local=fast_dds.REACHED if local else 0)


def _is_humble() -> bool:
    return os.environ.get("ROS_DISTRO") == "humble"
