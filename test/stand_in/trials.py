"""Trials that the tests run short and the soak runs in full. Each returns its figures."""

import time
from contextlib import closing, suppress

import psutil

from stand_in.hosts import Network
from stand_in.lab import Lab

SECONDS_A_LAP = 300  # Several times what one takes.


def hallway(length, **ros):
    """Two Burgers that must pass head on, in a passage as wide as `corridor`'s."""
    ends = [[0.5, 0.5], [length - 0.5, 0.5]]
    robots = [
        {"name": "a", "model": "burger", "start": ends[0], "goal": ends[1], "ros": ros},
        {"name": "b", "model": "burger", "start": ends[1], "goal": ends[0], "heading": "west", "ros": ros},
    ]
    return {"world": {"size": [length, 1.0]}, "robots": robots}


def wired(content, **ros):
    return content | {"robots": [robot | {"ros": ros} for robot in content["robots"]]}


def _laps(lab, laps):
    status, summary = lab.finish(SECONDS_A_LAP * laps)
    lab.wait(lab.at_rest)
    assert (status, summary["laps"], lab.contacts, summary["contacts"]) == (0, laps, 0, None), lab.logs()
    return summary | {"true_contacts": lab.contacts, "least_gap": lab.truth["least_gap"].min()}


def rough_motion_capture(folder, content, laps):
    """2 cm of noise, 150 ms of delay and 10% slip."""
    quirks = {"sensors": ["mocap", "odom", "scan", "battery"], "noise": 0.02, "delay": 0.15, "slip": 0.1}
    with Lab(folder, wired(content, localization="mocap")) as lab:
        lab.start([quirks] * 2, run=("--laps", laps))
        lab.arm()
        return _laps(lab, laps)


def limping_bases(folder, content, explore, laps):
    """A team that knows nothing explores, and then drives its laps, on wheels that slip by half and drift sideways."""
    with Lab(folder, wired(content, localization="mocap")) as lab:
        quirks = {"sensors": ["mocap", "scan"], "slip": 0.5, "sideways": 0.1}
        lab.start([quirks] * 2, run=("--explore", explore, "--laps", laps))
        lab.arm()
        return _laps(lab, laps)


def lossy_network(folder, content, laps, cut_seconds):
    """Three hosts whose clocks are hours apart lose 20% of their packets, and a robot is cut off while it drives."""
    with closing(Network(3)) as network, Lab(folder, wired(content, odometry_budget=100), network.hosts) as lab:
        network.impair(20)
        lab.start([{}, {}], run=("--laps", laps))
        lab.arm()
        lab.wait_to_drive(0.3)
        lab.wait(lambda: lab.truth["command"][0, 0] > 0.1)
        network.impair(20, cut=0)
        mended = time.monotonic() + cut_seconds
        lab.wait(lambda: not lab.truth["command"][0].any() and "a: no word from" in lab.log().splitlines()[-1])
        driven = lab.truth["driven"][0]
        lab.wait(lambda: time.monotonic() > mended)
        assert lab.truth["driven"][0] == driven
        network.impair(20)
        figures = _laps(lab, laps) | {"packets_lost": network.lost()}
        assert figures["packets_lost"] > 50
        return figures


def corrected_odometry(folder, content, laps, **quirks):
    """The default pose source, on wheels that drift."""
    with Lab(folder, content) as lab:
        lab.start([quirks] * 2, run=("--laps", laps))
        lab.arm()
        return _laps(lab, laps)


def drifting_odometry(folder, content, **quirks):
    """Odometry is all there is. The team must hold, and stay held, before it touches anything."""
    robots = [robot | {"ros": robot.get("ros", {}) | {"scan": False}} for robot in content["robots"]]
    with Lab(folder, content | {"robots": robots}) as lab:
        lab.start([{"sensors": ["odom"], **quirks}] * 2)
        lab.arm()
        lab.wait(lambda: "its odometry" in lab.log() or lab.contacts, SECONDS_A_LAP)
        lab.wait(lab.at_rest)
        assert lab.contacts == 0, lab.logs()
        assert lab.caql("stop", "--timeout", 60).returncode == 0
        lab.be_refused("its odometry")
        assert lab.contacts == 0, lab.logs()
        return {"driven": lab.truth["driven"].max(), "least_gap": lab.truth["least_gap"].min()}


def recorded_ticks(folder):
    file = folder / "poses.csv"
    return file.read_bytes().count(b"\n") if file.exists() else 0


def memory_growth(run, settled):
    """Watch a `psutil.Popen` to its end. Returns the MB by which each node's peak passed its size once `settled`."""
    first, growth = {}, {}
    while run.poll() is None:
        time.sleep(1)
        with suppress(psutil.NoSuchProcess):
            for node in run.children() if first or settled() else []:
                if size := node.memory_info().rss / 1e6:
                    name = " ".join(word for word in node.cmdline() if word.startswith(("caql_ros.", "__ns")))
                    growth[name] = max(growth.get(name, 0), round(size - first.setdefault(name, size), 1))
    return growth
