"""Robots that glide straight to their goals, through walls and each other: enough to test who is sent where."""

import math

import numpy as np

from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.records import events
from caql_ros.world.scenario_file import parse_scenario

TICK = 0.1
SPEED = 0.2


def lab(ada=None, bo=None, **keys):
    """Two rooms, joined by a door that only a Burger fits through."""
    return parse_scenario(
        {
            "world": {"size": [8, 4], "obstacles": [[5.9, 0.5, 6.1, 4]]},
            "places": {"kitchen": [1, 3], "desk": [5, 1, 90], "store": [7, 3], "dock": [0.5, 2, 180]},
            "robots": [
                {"name": "ada", "model": "burger", "start": [1, 1], **(ada or {})},
                {"name": "bo", "model": "waffle_pi", "start": [5, 3], **(bo or {})},
            ],
            **keys,
        }
    )


class Gliders:
    """`stuck` maps a robot's index to the status that it gives while it stands still; None is silence."""

    def __init__(self, scenario, *arguments, **options):
        self.dispatcher = Dispatcher(scenario, *arguments, **options)
        self.poses = np.c_[scenario.starts, np.zeros(len(scenario.robots))]
        self.now, self.running, self.stuck, self.events = 0.0, True, {}, []

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            statuses = [self.stuck[k] if k in self.stuck else self._glide(k) for k in range(len(self.poses))]
            self.now += TICK
            self.events += self.dispatcher.tick(self.now, self.poses, statuses, self.running)

    def until(self, condition, seconds=600):
        began = self.now
        while not condition():
            assert self.now - began < seconds
            self.run(TICK)
        return self.now - began

    def finish(self, job):
        self.until(lambda: self.dispatcher.job(job.id).ended, 4000)
        return self.dispatcher.job(job.id)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def history(self, job):
        return [(event.state, event.robot) for event in self.of(events.JobChange) if event.job == job.id]

    def _glide(self, index):
        offset, heading = self.dispatcher.goals[index] - self.poses[index, :2], self.dispatcher.headings[index]
        if np.isnan(offset).any() or not self.running:
            return PilotStatus(Activity.IDLE, "", "wait", ())
        if (distance := math.hypot(*offset)) > 1e-9:
            self.poses[index, :2] += offset * min(1, SPEED * TICK / distance)
        elif heading is not None and abs(turn := heading - self.poses[index, 2]) > 1e-9:
            self.poses[index, 2] += np.clip(turn, -TICK / 2, TICK / 2)
        else:
            return PilotStatus(Activity.ARRIVED, "", "wait", ())
        return PilotStatus(Activity.DRIVING, "", "wait", ())


def says(activity, text=""):
    return PilotStatus(Activity[activity], text, "wait", ())
