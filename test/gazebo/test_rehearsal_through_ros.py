"""A rehearsal on both simulators: the robots know only their drifting odometry and their scans."""

import numpy as np
import pytest
import yaml
from live_run import simulation
from nav_msgs.msg import Odometry

from caql_ros.records.record import load_record
from caql_ros.ros import protocol

BACKENDS = [pytest.param("builtin", marks=pytest.mark.ros), pytest.param("gazebo", marks=pytest.mark.gazebo)]
RUG = [0.8, 0.0, 1.2, 2.4]


def scenario(folder, **rehearsal):
    """One robot, a wall with a near door and a far one, and a goal beyond the near door."""
    world = {"size": [3.4, 2.4], "obstacles": [[1.9, 0.9, 2.0, 1.5]]}
    robots = [{"name": "robot1", "model": "burger", "start": [0.4, 0.45], "goal": [2.9, 0.45]}]
    (folder / "floor.yaml").write_text(yaml.safe_dump({"world": world, "robots": robots, "rehearsal": rehearsal}))
    return folder / "floor.yaml"


def by_time(run, topic):
    poses = {}

    def hear(odom):
        poses[round(protocol.seconds(odom.header.stamp), 2)] = protocol.planar(odom.pose.pose)

    run.node.create_subscription(Odometry, topic, hear, 1000)
    return poses


@pytest.mark.parametrize("backend", BACKENDS)
def test_it_takes_the_other_door_and_knows_where_it_is(tmp_path, backend):
    floor = scenario(
        tmp_path,
        doors=[{"box": [1.9, 0.0, 2.0, 0.9], "shut": [[1, 9999]]}],  # It is open in the world's file.
        boxes=[[2.9, 1.9, 3.3, 2.3]],
        people=[{"path": [[0.3, 1.5], [0.3, 2.1]]}],
        slow_floor=[{"box": RUG, "factor": 0.6}],
        lidar={"dropout": 0.05},
        odometry={"distance_error": 0.05, "turn_error": 0.05, "veer": 3},
    )
    with simulation(floor, "--backend", backend, "--headless", "--laps", 1, "--record", tmp_path / "run") as run:
        truth, wheels = by_time(run, "/robot1/odom"), by_time(run, "/robot1/wheel_odom")
        status, summary = run.finish()
        assert (status, summary["laps"], summary["contacts"]) == (0, 1, 0), run.log
    shared = {round(time, 2): poses[0] for time, poses in zip(run.times, run.poses, strict=True)}

    def errors(poses):
        """On a busy machine the hub's stamp is some ticks newer than its poses, so each may match an earlier truth."""
        stamps, points = np.array(list(truth)), np.array(list(truth.values()))[:, :2]
        recent = {time: points[(stamps <= time) & (stamps >= time - 0.3)] for time in poses.keys() & truth.keys()}
        return [np.linalg.norm(recent[time] - poses[time][:2], axis=1).min() for time in recent]

    assert np.nanpercentile(errors(shared), 95) < 0.04 and max(errors(wheels)) > 0.1
    record = load_record(tmp_path / "run")
    times, rows = np.unique(record.times, return_index=True)
    x, y, _ = record.poses[rows, 0].T
    assert y[np.abs(x - 1.95) < 0.05].min() > 1.5
    speeds = np.hypot(np.diff(x), np.diff(y)) / np.diff(times)
    assert np.median(speeds[np.abs(x[1:] - 1.0) < 0.1]) < 0.14 < 0.19 < speeds.max()


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_robot_without_a_lidar_touches_a_door_and_fails_the_run(tmp_path, backend):
    floor = scenario(tmp_path, doors=[{"box": [1.0, 0.0, 1.1, 0.9], "shut": 1}], lidar=False)
    with simulation(floor, "--backend", backend, "--headless", "--laps", 1) as run:
        status, summary = run.finish()
        assert (status, summary["contacts"]) == (1, 1) and "robot1 touched door" in run.log
