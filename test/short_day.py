"""A minute's work with known figures, told to a recorder as a run would tell it.

ann drives from the dock to the kitchen and back, at 0.2 m/s. On the way out she waits for 10 s at (3, 1).
bob is idle, then blocked by a box for 5 s, and then drops out.
"""

import numpy as np

from caql_ros import parse_scenario
from caql_ros.records import events as ev
from caql_ros.records.recorder import Recorder

FLAT = parse_scenario(
    {
        "world": {"size": [6, 4]},
        "places": {"dock": [1, 1], "kitchen": [5, 1, 90]},
        "one_way": [{"box": [1, 2, 3, 2.6], "heading": "west"}],
        "slow_zones": [{"box": [4.5, 3, 5.5, 3.8], "speed": 0.1}],
        "robots": [
            {"name": "ann", "model": "burger", "start": [1, 1], "home": "dock"},
            {"name": "bob", "model": "burger", "start": [1, 3.2]},
        ],
    }
)
BEGAN = 100.0
BOX, KEEP_OUT = [1.4, 3.0, 1.8, 3.4], [3.2, 2.8, 4.0, 3.6]
EVENTS = [
    ev.JobChange(0, "out", "queued", places=("kitchen",)),
    ev.JobChange(0, "out", "active", "ann"),
    ev.JobChange(6, "=back", "queued", places=("dock",)),
    ev.JobChange(7, "far", "refused", reason="unreachable", text="no way leads to <the roof>"),
    ev.GuardStop(10, "ann", "bob"),
    ev.KeepOut(20, "spill", KEEP_OUT),
    ev.Arrival(30, "ann"),
    ev.JobChange(30, "out", "done", "ann"),
    ev.JobChange(30, "=back", "active", "ann"),
    ev.Lap(30),
    ev.Battery(39, "bob", True, 0.12),
    ev.Drop(40, "bob", True, "no pose"),
    ev.KeepOut(45, "spill"),
    ev.Arrival(50, "ann"),
    ev.JobChange(50, "=back", "done", "ann"),
    ev.Hold(56, "", True, "disarmed"),
    ev.Hold(58, "", False),
]


def write(folder, scenario=FLAT, policy=None, close=True):
    recorder = Recorder(scenario, True, folder, {"backend": "builtin", "seed": 7})
    recorder.keep_policies(dict.fromkeys(scenario.names, policy) if policy else {})
    for t in np.arange(1201) / 20:
        x = np.interp(t, [0, 10, 20, 30, 50], [1, 3, 3, 5, 1])
        goal = [5, 1] if t < 30 else [1, 1] if t < 50 else [np.nan] * 2
        recorder.tick(BEGAN + t, [[x, 1, 0], [1, 3.2, 0]], [goal, [np.nan] * 2])
        recorder.activity(BEGAN + t, 0, "waiting" if 10 <= t < 20 else "driving" if t < 50 else "idle")
        recorder.activity(BEGAN + t, 1, "blocked" if 25 <= t < 30 else "idle")
        recorder.props(BEGAN + t, [BOX] * int(t >= 25), [[5.5, 2 + t / 100, 0.18]], [])
        for event in EVENTS:
            if event.time == t:
                recorder.add(type(event)(**{**vars(event), "time": BEGAN + t}))
    if close:
        recorder.close()
    return folder
