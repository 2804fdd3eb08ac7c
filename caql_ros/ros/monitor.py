"""The monitor: keeps the run's figures and its record, and feeds RViz. It controls nothing."""

from __future__ import annotations

import json
import math
import os
import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseArray
from nav_msgs.msg import Odometry

from caql_ros.errors import RunError
from caql_ros.messages import News, RunState, Scene
from caql_ros.records import events as ev
from caql_ros.records.frames import BACKLOG, Frames
from caql_ros.records.recorder import Recorder
from caql_ros.records.summary import summary_line
from caql_ros.ros import local_simulation, markers, protocol
from caql_ros.ros.memory_topics import MemoryReceiver
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.ros.settings import DECLARED, FOLDER_VARIABLE, SUMMARY

CATCH_UP = 3.0  # Seconds to wait, once the run has ended, for poses, events and memories that are still on their way.


class Monitor(RunNode):
    """In a simulation it reads the true poses straight from the simulator, past the guards and the hub."""

    def __init__(self, **options: Any) -> None:
        super().__init__("monitor", **options)
        settings, count = self.settings, len(self.scenario.robots)
        given = {name: getattr(settings, name) for name in DECLARED if name not in ("scenario", "folder", "record")}
        self._recorder = Recorder(self.scenario, settings.simulated, settings.record, given)
        self._memories = MemoryReceiver(self, self._recorder)
        self._frames = Frames(count)
        # The news that the run has begun may come after its first poses and events.
        self._early: deque[tuple[float, Any]] = deque(maxlen=BACKLOG)
        self._events: list[ev.Event] = []
        self._poses: Any = np.full((count, 3), np.nan)
        self._goals = np.full((count, 2), np.nan)
        self._jobs: dict[str, tuple[str, str]] = {}  # The robot and the label of each job that is under way.
        self._state: RunState | None = None
        self._began = self._deadline = math.inf
        self._laps = self._prop_contacts = 0
        self._props = ev.Props(0, [], [], [])
        protocol.listen(self, protocol.EVENTS, News, self._hear_news, protocol.EVERY)
        protocol.listen(self, protocol.RUN, RunState, self._hear_state, protocol.LATCHED)
        if settings.simulated:
            protocol.listen(self, protocol.SCENE, Scene, self._hear_scene, protocol.LATCHED)
            self._mark = local_simulation.announce()
            for index, name in enumerate(self.scenario.names):
                hear = partial(self._hear_odom, index)
                self.create_subscription(Odometry, protocol.topic(name, protocol.ODOM), hear, BACKLOG)
        else:
            self.create_subscription(PoseArray, protocol.POSES, self._hear_team, protocol.LATEST)
        self._markers = markers.Markers(self, self.scenario)
        self.create_timer(markers.PERIOD, self._show)

    def close(self) -> None:
        """Finish the record, and leave the figures for the summary line. A contact fails the run."""
        self._wind_up()
        while (self._memories.awaited or self._laps_awaited) and self.executor and time.monotonic() < self._deadline:
            self.executor.spin_once(0.05)
        self._memories.keep_policies()
        summary = self._recorder.close()
        (self.settings.folder / SUMMARY).write_text(json.dumps(summary))
        if not os.environ.get(FOLDER_VARIABLE):  # No plan will say it.
            self.get_logger().info(summary_line(summary))
        if first := self._recorder.first_contact:
            raise RunError(
                f"{first.robot} touched {first.other} at {first.time:.1f} s (contacts: {summary['contacts']})"
            )

    @property
    def _laps_awaited(self) -> bool:
        """Whether the hub has counted a lap whose event is still on its way."""
        return self._state is not None and self._laps < self._state.lap

    def _hear_odom(self, index: int, odom: Odometry) -> None:
        if frame := self._frames.add(index, protocol.seconds(odom.header.stamp), protocol.planar(odom.pose.pose)):
            self._hear_poses(*frame)

    def _hear_team(self, team: PoseArray) -> None:
        if len(team.poses) == len(self._poses):
            self._hear_poses(time.monotonic(), protocol.planar_rows(team))

    def _hear_poses(self, now: float, poses: Any) -> None:
        self._poses = poses
        self._early.append((now, poses))
        while self._early and self._began < math.inf:
            now, poses = self._early.popleft()
            if now >= self._began:
                self._recorder.tick(now, poses, self._goals)
        while self._events and self._recorder.now > -math.inf:
            self._recorder.add(self._events.pop(0))

    def _hear_scene(self, scene: Scene) -> None:
        self._props = ev.Props(scene.time, scene.boxes, scene.people, scene.slow_floor)
        self._events += [ev.Contact(*contact) for contact in scene.contacts[self._prop_contacts :]]
        self._prop_contacts = len(scene.contacts)
        if self._recorder.now > -math.inf:
            self._recorder.props(scene.time, scene.boxes, scene.people, scene.slow_floor)

    def _hear_news(self, news: News) -> None:
        for fields in news.events:
            event = ev.KINDS[fields.pop("kind")](**fields)
            if not self.settings.simulated:  # The hub may be on another machine, with another clock.
                event = replace(event, time=time.monotonic())
            self._laps += isinstance(event, ev.Lap)
            if isinstance(event, ev.JobChange):
                self._jobs.pop(event.job, None)
                if event.under_way:
                    self._jobs[event.job] = event.robot, " > ".join(event.places)
            if self._events or self._recorder.now == -math.inf:
                self._events.append(event)
            else:
                self._recorder.add(event)

    def _hear_state(self, state: RunState) -> None:
        if state.scenario != self.scenario.digest:
            return
        self._state = state
        self._goals = np.array([goal or (math.nan, math.nan) for goal in state.goals])
        if state.began is not None:
            self._began = min(self._began, state.began if self.settings.simulated else time.monotonic())
        if state.over:
            self._wind_up()
            self._finish_if_caught_up(state)

    def _wind_up(self) -> None:
        if self._deadline == math.inf:
            self._deadline = time.monotonic() + CATCH_UP
            if self.settings.record and self._began < math.inf:
                self._memories.awaited = set(self.scenario.names)

    def _show(self) -> None:
        if state := self._state:
            self._markers.publish(
                self._poses,
                self._goals,
                self._recorder.recent_stops,
                jobs=dict(self._jobs.values()),
                keep_outs=state.keep_out,
                props=self._props,
                blocked=self._memories.obstacles() if self._markers.watched else (),
            )
            self._finish_if_caught_up(state)

    def _finish_if_caught_up(self, state: RunState) -> None:
        if state.ended is not None:
            has_poses = not self.settings.simulated or state.began is None or self._recorder.now >= state.ended
            self.finished = (has_poses and not self._laps_awaited) or time.monotonic() > self._deadline


def main() -> None:
    """`ros2 run caql_ros monitor`."""
    run_nodes(Monitor)
