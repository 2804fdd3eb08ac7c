"""The monitor: counts laps, guard stops and contacts, keeps the record and feeds RViz. It controls nothing."""

from __future__ import annotations

import json
import math
import time
from functools import partial

from geometry_msgs.msg import PoseArray
from nav_msgs.msg import Odometry

from caql_ros.control.messages import ENDED, Step
from caql_ros.errors import RunError
from caql_ros.motion.unicycle import Pose
from caql_ros.records.frames import BACKLOG, Frames
from caql_ros.records.tally import Tally
from caql_ros.records.writer import RecordWriter
from caql_ros.ros import local_simulation, markers, protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings

CATCH_UP = 2.0  # Seconds to wait, once the run has ended, for poses that are still on their way.


class Monitor(RunNode):
    """In a simulation it reads the true poses straight from the simulator, past the guards and the hub."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("monitor", settings)
        options = {key: value for key, value in vars(settings).items() if key not in ("scenario", "folder", "record")}
        self._writer = RecordWriter(settings.record, self.scenario, options) if settings.record else None
        self._tally = Tally(self.scenario, settings.simulated, self._writer)
        self._frames = Frames(len(self.scenario.robots))
        self._poses: list[Pose] = [(math.nan,) * 3] * len(self.scenario.robots)
        self._step: Step | None = None
        self._deadline = math.inf
        if settings.simulated:
            self._mark = local_simulation.announce()
            for index, name in enumerate(self.scenario.names):
                hear = partial(self._hear_odom, index)
                self.create_subscription(Odometry, protocol.topic(name, protocol.ODOM), hear, BACKLOG)
        else:
            self.create_subscription(PoseArray, protocol.POSES, self._hear_team, protocol.LATEST)
        protocol.listen(self, protocol.STEP, Step, self._hear_step, protocol.EVERY)
        self._markers = markers.Markers(self, self.scenario)
        self.create_timer(markers.PERIOD, self._show)

    def close(self) -> None:
        """Leave the figures for the summary line, and finish the record. A contact fails the run."""
        summary = self._tally.summary()
        self.settings.summary_file.write_text(json.dumps(summary))
        if self._writer:
            loaded = {name: self.settings.loaded_file(name) for name in self.scenario.names}
            self._writer.close(summary, {name: file for name, file in loaded.items() if file.exists()})
        if summary["contacts"]:
            raise RunError(f"a robot touched a wall or a teammate (contacts: {summary['contacts']})")

    def _hear_odom(self, index: int, odom: Odometry) -> None:
        if frame := self._frames.add(index, protocol.seconds(odom.header.stamp), protocol.planar(odom.pose.pose)):
            self._hear_poses(*frame)

    def _hear_team(self, team: PoseArray) -> None:
        if len(team.poses) == len(self._poses):
            self._hear_poses(time.monotonic(), [protocol.planar(pose) for pose in team.poses])  # The hub's clock.

    def _hear_poses(self, now: float, poses: list[Pose]) -> None:
        self._poses = poses
        self._tally.hear_poses(now, poses)

    def _hear_step(self, step: Step) -> None:
        if step.scenario != self.scenario.digest:
            return
        self._step = step
        self._tally.hear_step(step)
        if step.phase in ENDED:
            self._deadline = min(self._deadline, time.monotonic() + CATCH_UP)
            self._finish_if_caught_up(step)

    def _show(self) -> None:
        if self._step:
            self._markers.publish(self._poses, self._step.goals, self._tally.recent_stops)
            self._finish_if_caught_up(self._step)

    def _finish_if_caught_up(self, step: Step) -> None:
        if step.phase in ENDED and (self._tally.now >= step.time or time.monotonic() > self._deadline):
            self.finished = True


if __name__ == "__main__":
    run_node(Monitor)
