"""Keeps the nodes aboard a robot off Fast DDS's shared memory.

Processes that share memory also share its locks. A guard that is suspended while it holds one blocks the base and the
standby for a second at each message, and the base drives on meanwhile. Over UDP no process can block another.
"""

from __future__ import annotations

import os
from pathlib import Path

from caql_ros.bringup.discovery import PROFILE_VARIABLES, REACHED, profile_variable

PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors><transport_descriptor>
    <transport_id>udp</transport_id><type>UDPv4</type>{reach}
  </transport_descriptor></transport_descriptors>
  <participant profile_name="caql_ros" is_default_profile="true"><rtps>
    <userTransports><transport_id>udp</transport_id></userTransports>
    <useBuiltinTransports>false</useBuiltinTransports>{discovery}
  </rtps></participant>
</profiles>
"""
# What the range LOCALHOST means: listen for no multicast, and greet this machine's processes one by one.
LOCAL_REACH = f"<maxInitialPeersRange>{REACHED}</maxInitialPeersRange>"
LOCAL_DISCOVERY = """<builtin>
      <metatrafficUnicastLocatorList><locator/></metatrafficUnicastLocatorList>
      <initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
    </builtin>"""


def without_shared_memory(folder: Path) -> dict[str, str]:
    """The environment of a node aboard. It finds the same peers as it would without."""
    from rclpy.utilities import get_rmw_implementation_identifier

    if not get_rmw_implementation_identifier().startswith("rmw_fastrtps"):
        return {}
    if any(map(os.environ.get, (*PROFILE_VARIABLES, "ROS_STATIC_PEERS"))):  # The lab's own settings stay.
        return {"FASTDDS_BUILTIN_TRANSPORTS": os.environ.get("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")}
    # Given the range LOCALHOST, ROS adds shared memory to any profile. So the profile sets that range itself.
    local = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST" and os.environ.get("ROS_DISTRO") != "humble"
    file = folder / "aboard.xml"
    file.write_text(PROFILE.format(reach=LOCAL_REACH * local, discovery=LOCAL_DISCOVERY * local))
    return {profile_variable(): str(file)} | ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT"} if local else {})
