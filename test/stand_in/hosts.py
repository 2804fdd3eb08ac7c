"""Hosts on a network of their own, as network namespaces. Nothing in them has a route to anywhere else."""

import subprocess
from pathlib import Path

# Shared memory would carry DDS past the network.
ENVIRONMENT = ["ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", "ROS_LOCALHOST_ONLY=0", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]


class Host:
    """A network and a clock of its own, which last until it is closed or the test dies."""

    def __init__(self, hours_ahead=0):
        holder = ["unshare", "--net", "--time", f"--monotonic={hours_ahead * 3600}", "cat"]
        self._holder = subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._holder.stdin.write(b"\n")
        self._holder.stdin.flush()
        self._holder.stdout.readline()
        self.pid = self._holder.pid
        assert not Path(f"/proc/{self.pid}/ns/net").samefile("/proc/self/ns/net")
        spaces = [f"--net=/proc/{self.pid}/ns/net", f"--time=/proc/{self.pid}/ns/time_for_children"]
        self.prefix = ["nsenter", *spaces, "env", *ENVIRONMENT]

    def shell(self, script):
        return subprocess.run([*self.prefix, "sh", "-ec", script], check=True, capture_output=True, text=True).stdout

    def close(self):
        self._holder.communicate()


class Network:
    def __init__(self, count):
        self._switch, self.hosts = Host(), [Host(hours_ahead=(2, 5, 3)[k % 3]) for k in range(count)]
        self._switch.shell("ip link add hub type bridge mcast_snooping 0; ip link set hub up")
        for number, host in enumerate(self.hosts, 1):
            self._switch.shell(
                f"ip link add port{number} type veth peer name eth0 netns {host.pid}; "
                f"ip link set port{number} master hub up"
            )
            host.shell(
                f"ip link set lo up; ip address add 192.0.2.{number}/24 dev eth0; ip link set eth0 up; "
                "ip route add 224.0.0.0/4 dev eth0; nft add table inet link; "
                "nft 'add chain inet link arrive { type filter hook input priority 0; }'"
            )

    def impair(self, loss, cut=None):
        """Lose `loss` percent of the packets between hosts, and all of those to and from host `cut`."""
        for index, host in enumerate(self.hosts):
            rule = f"add rule inet link arrive iifname eth0 ip saddr != 192.0.2.{index + 1}"
            rules = ["flush chain inet link arrive", f"{rule} numgen random mod 100 lt {loss} counter drop"]
            if cut is not None:
                rules.append(f"{rule} drop" if index == cut else f"{rule} ip saddr 192.0.2.{cut + 1} drop")
            host.shell(f"nft '{'; '.join(rules)}'")

    def lost(self):
        """Packets lost at random since the last `impair`."""
        return sum(int(host.shell("nft list ruleset").partition("packets ")[2].split()[0]) for host in self.hosts)

    def close(self):
        for host in (*self.hosts, self._switch):
            host.close()
