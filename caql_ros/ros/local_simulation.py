"""How a command such as `caql stop` finds a simulation, which keeps its discovery to this machine."""

from __future__ import annotations

import os
import socket
from contextlib import suppress
from pathlib import Path

# On the loopback Cyclone DDS gives each process an index, and by default has only 10 (Humble) or 33. A domain has ports
# for 120. `rmw_cyclonedds` reads CYCLONEDDS_URI after its own settings, so this overrides them.
CYCLONE = (
    "<CycloneDDS><Domain><Discovery><ParticipantIndex>auto</ParticipantIndex>"
    "<MaxAutoParticipantIndex>119</MaxAutoParticipantIndex></Discovery></Domain></CycloneDDS>"
)


def domain() -> int:
    """This process's ROS domain."""
    return int(os.environ.get("ROS_DOMAIN_ID") or 0)


def local_discovery() -> dict[str, str]:
    """The environment that keeps a process's discovery to this machine, whatever peers a lab has configured."""
    return {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "CYCLONEDDS_URI": CYCLONE,
        **({"ROS_LOCALHOST_ONLY": "1"} if os.environ.get("ROS_DISTRO") == "humble" else {}),
    }


def hears_the_network() -> bool:
    """Whether this process listens for the greetings that DDS sends to a whole network."""
    port = 7400 + 250 * domain()  # RTPS's port for discovery by multicast
    sockets = [line.split() for line in Path("/proc/self/net/udp").read_text().splitlines()[1:]]
    on_port = {f"socket:[{inode}]" for _, address, *_, inode, _, _, _ in sockets if address.endswith(f":{port:04X}")}
    return any(file.resolve().name in on_port for file in Path("/proc/self/fd").iterdir())


def announce() -> socket.socket:
    """Mark this domain as simulated until the socket is closed, which the system does however the process ends."""
    mark = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    with suppress(OSError):  # Another simulation holds the mark, and the hubs will refuse each other.
        mark.bind(_address())
    return mark


def may_be_hidden() -> bool:
    """Whether a simulation runs here that this process's own discovery settings may not reach.

    Humble's Fast DDS matches a process that is kept to the loopback only with others that are. Cyclone needs an index
    that is free, and a discovery server knows nothing of a simulation.
    """
    humble = os.environ.get("ROS_DISTRO") == "humble" and os.environ.get("ROS_LOCALHOST_ONLY") != "1"
    if not (humble or "cyclone" in os.environ.get("RMW_IMPLEMENTATION", "") or os.environ.get("ROS_DISCOVERY_SERVER")):
        return False
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return probe.connect_ex(_address()) == 0


def _address() -> str:
    return f"\0caql_ros/simulation/{domain()}"
