"""The XML profiles by which a run's processes set up Fast DDS.

By default the processes of one machine talk through shared memory, and so share its locks. One that is suspended while
it holds a lock blocks the others at each message, and one that is killed then can block them for good. Over UDP no
process can block another.
"""

from __future__ import annotations

import os
from pathlib import Path

REACHED = 32  # The processes of a machine that ROS greets in the range LOCALHOST. Two later ones would never meet.
VARIABLES = {"libfastdds": "FASTDDS_DEFAULT_PROFILES_FILE", "libfastrtps": "FASTRTPS_DEFAULT_PROFILES_FILE"}
"""Where each library looks for a profile: Fast DDS 3, from Kilted on, and Fast DDS 2."""

_PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors><transport_descriptor>
    <transport_id>udp</transport_id><type>UDPv4</type>{reach}
  </transport_descriptor></transport_descriptors>
  <participant profile_name="caql_ros" is_default_profile="true"><rtps>
    {transports}
    <builtin>{greeting}{discovery}</builtin>
  </rtps></participant>
</profiles>
"""
_UDP_ONLY = """<userTransports><transport_id>udp</transport_id></userTransports>
    <useBuiltinTransports>false</useBuiltinTransports>"""
# Fast DDS greets before it listens. So a new process often loses the answer of one on its own machine, and knows
# nothing of it until its next greeting, which by default is 3 s away.
_GREET_OFTEN = """
      <discovery_config>
        <leaseAnnouncement><sec>0</sec><nanosec>400000000</nanosec></leaseAnnouncement>
      </discovery_config>"""
# What the range LOCALHOST means: listen for no multicast, and greet this machine's processes one by one.
_LOCAL_DISCOVERY = """
      <metatrafficUnicastLocatorList><locator/></metatrafficUnicastLocatorList>
      <initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>"""


def variable() -> str | None:
    """The environment variable that names a profile; None on another middleware.

    ROS from wheels sets no ROS_DISTRO, so this goes by the library that has been loaded.
    """
    from rclpy.utilities import get_rmw_implementation_identifier

    if not get_rmw_implementation_identifier().startswith("rmw_fastrtps"):
        return None
    loaded = Path("/proc/self/maps").read_text()
    return next((name for library, name in VARIABLES.items() if f"/{library}" in loaded), None)


def lab_has_profile() -> bool:
    """Whether the user has given a profile."""
    return any(map(os.environ.get, VARIABLES.values()))


def profile(file: Path, *, greet_often: bool = False, udp_only: bool = False, local: int = 0) -> dict[str, str]:
    """Write a profile, and give the environment of a process that uses it. On another middleware that is empty.

    With `local` and `udp_only`, the process looks only for this machine's first so many processes.
    """
    if not (name := variable()):
        return {}
    text = _PROFILE.format(
        reach=f"<maxInitialPeersRange>{local}</maxInitialPeersRange>" if local else "",
        transports=_UDP_ONLY if udp_only else "",
        greeting=_GREET_OFTEN if greet_often else "",
        discovery=_LOCAL_DISCOVERY if local else "",
    )
    file.write_text(text)
    # Given the range LOCALHOST, ROS adds shared memory to any profile. So the profile sets that range itself.
    return {name: str(file)} | ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT"} if local else {})
