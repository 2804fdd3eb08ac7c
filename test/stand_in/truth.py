"""The true state of the stand-in robots, in a file that the bases and the test all map into memory."""

import numpy as np

PERSON_RADIUS = 0.12

RECORD = np.dtype(
    [
        # Written by the base.
        ("up", bool),
        ("pose", float, 3),
        ("command", float, 2),  # The last one received, truncated and clamped.
        ("zero_at", float),  # time.monotonic() when motion was last replaced by zero.
        ("driven", float),
        ("contacts", int),
        ("least_gap", float),  # To a wall, a teammate or the person.
        # Written by the test.
        ("silent", "U16"),  # The name of a sensor that publishes nothing.
        ("lost", "U16"),  # How the motion capture loses the robot: "nan" or "frozen".
        ("battery", float),
        ("stuck", bool),
        ("person", float, 2),  # Read from the first robot's record.
        # Written by the test, and cleared by the base once done.
        ("carry", float, 3),
        ("reset_odometry", bool),
    ],
    align=True,
)


def begin(truth, scenario):
    truth["pose"] = [(*robot.start, robot.heading) for robot in scenario.robots]
    truth["least_gap"], truth["battery"], truth["person"] = np.inf, 0.8, np.nan


def create(path, scenario):
    truth = np.asarray(np.memmap(path, RECORD, "w+", shape=len(scenario.robots)))
    begin(truth, scenario)
    return truth


def attach(path):
    return np.asarray(np.memmap(path, RECORD, "r+"))


def discs(scenario, truth, index, person=PERSON_RADIUS):
    """The centres and radii of all that robot `index` can run into, walls apart."""
    centres = np.vstack([truth["pose"][:, :2], truth["person"][0]])
    others = (np.arange(len(centres)) != index) & ~np.isnan(centres[:, 0])
    return centres[others], np.append(scenario.radii, person)[others]


def gap(scenario, truth, index):
    """Metres from the robot's swept disc to the nearest thing, worked out without the product's geometry."""
    here = truth["pose"][index, :2]
    local = complex(*here) * np.exp(-1j * scenario.floor.yaw)
    point, boxes = np.array([local.real, local.imag]), scenario.floor.boxes
    walls = np.linalg.norm(point - np.clip(point, boxes[:, :2], boxes[:, 2:]), axis=1)
    centres, radii = discs(scenario, truth, index)
    return np.append(walls, np.linalg.norm(centres - here, axis=1) - radii).min() - scenario.radii[index]
