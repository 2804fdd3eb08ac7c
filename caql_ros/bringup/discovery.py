"""How a run's processes are found: soon by every newcomer, and in a simulation from this machine only."""

from __future__ import annotations

import os
from pathlib import Path

from caql_ros.errors import InputError
from caql_ros.ros.local_simulation import domain, local_discovery

REACHED = 32  # Fast DDS greets only the first so many processes of a machine, so two later ones would never meet.
ONLOOKERS = 8  # Processes that are allowed for beside the run's own.
PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")  # Since and before Kilted

# Fast DDS greets before it listens. So a new process often loses the answer of one on its own machine, and knows
# nothing of it until its next greeting, which by default is 3 s away.
PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="caql_ros" is_default_profile="true"><rtps><builtin>
    <discovery_config><leaseAnnouncement><sec>0</sec><nanosec>400000000</nanosec></leaseAnnouncement></discovery_config>
    {peers}
  </builtin></rtps></participant>
</profiles>
"""
PEER = "<locator><udpv4><address>127.0.0.1</address><port>{port}</port></udpv4></locator>"


def greet_often(folder: Path) -> dict[str, str]:
    """The environment of a process that must be found at once, as the hub by `caql stop`. A lab's profile stays."""
    return {} if any(map(os.environ.get, PROFILE_VARIABLES)) else _profile(folder)


def require_isolation() -> None:
    """Raise an `InputError` unless the middleware is known to keep a simulation to this machine."""
    middleware = os.environ.get("RMW_IMPLEMENTATION", "")
    if middleware and not middleware.startswith(("rmw_fastrtps", "rmw_cyclonedds")):
        raise InputError(
            f"a simulation on {middleware} cannot be kept from reaching real robots. "
            "Simulate with RMW_IMPLEMENTATION=rmw_fastrtps_cpp or rmw_cyclonedds_cpp."
        )


def isolate(folder: Path, processes: int) -> dict[str, str]:
    """The environment of a simulation of so many processes. It replaces a lab's profile, which may name robots."""
    environment = local_discovery() | {"GZ_IP": "127.0.0.1", "GZ_PARTITION": folder.name}
    if os.environ.get("ROS_DISTRO") == "humble":  # It discovers by multicast on the loopback, which reaches all.
        processes = 0
    first = 7410 + 250 * domain()  # RTPS's ports for unicast discovery
    peers = "".join(PEER.format(port=first + 2 * k) for k in range(REACHED, processes + ONLOOKERS))
    return environment | _profile(folder, peers and f"<initialPeersList>{peers}</initialPeersList>")


def profile_variable() -> str:
    """The environment variable in which this distribution's Fast DDS looks for a profile."""
    return PROFILE_VARIABLES[os.environ.get("ROS_DISTRO") in ("humble", "jazzy")]


def _profile(folder: Path, peers: str = "") -> dict[str, str]:
    file = folder / "dds.xml"
    file.write_text(PROFILE.format(peers=peers))
    return {profile_variable(): str(file)}
