"""The environment that keeps a simulation on this machine, away from real robots and from other runs' Gazebo."""

from __future__ import annotations

import os
from pathlib import Path

REACHED = 32  # Fast DDS greets only the first so many processes of a machine, so two later ones would never meet.
ONLOOKERS = 8  # Processes that are allowed for beside the run's own.

# A node that starts on a busy machine can miss the others' greeting, and by default waits 3 s for their next.
# This also stands in for a lab's own profile, which may name real robots.
PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="caql_simulation" is_default_profile="true"><rtps><builtin>
    <discovery_config><leaseAnnouncement><sec>0</sec><nanosec>400000000</nanosec></leaseAnnouncement></discovery_config>
    {peers}
  </builtin></rtps></participant>
</profiles>
"""
PEER = "<locator><udpv4><address>127.0.0.1</address><port>{port}</port></udpv4></locator>"


def isolate(folder: Path, processes: int) -> dict[str, str]:
    """Write the DDS profile of a run of so many processes into its folder, and return its environment."""
    distro, profile = os.environ.get("ROS_DISTRO"), folder / "dds.xml"
    environment = {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        f"{'FASTRTPS' if distro in ('humble', 'jazzy') else 'FASTDDS'}_DEFAULT_PROFILES_FILE": str(profile),
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": folder.name,
    }
    if distro == "humble":  # It discovers by multicast on the loopback, which reaches every process.
        environment["ROS_LOCALHOST_ONLY"], processes = "1", 0
    first = 7410 + 250 * int(os.environ.get("ROS_DOMAIN_ID") or 0)  # RTPS's ports for unicast discovery
    peers = "".join(PEER.format(port=first + 2 * k) for k in range(REACHED, processes + ONLOOKERS))
    profile.write_text(PROFILE.format(peers=peers and f"<initialPeersList>{peers}</initialPeersList>"))
    return environment
