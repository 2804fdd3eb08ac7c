"""The hub: merges the guards' poses, holds the jobs, and is the operator's stop button."""

from __future__ import annotations

import math
import time
from functools import partial
from importlib.util import find_spec
from typing import Any

from geometry_msgs.msg import Pose, PoseArray

from caql_ros.errors import RunError
from caql_ros.hub.progress import Progress
from caql_ros.hub.run import Course, Run
from caql_ros.jobs.journal import Journal
from caql_ros.messages import News, Phase, Report, Status
from caql_ros.records.events import NAMES, Event
from caql_ros.ros import protocol
from caql_ros.ros.clocks import GuardsClock, WallClock
from caql_ros.ros.diagnostics import Diagnostics
from caql_ros.ros.jobs.actions import Nav2Actions
from caql_ros.ros.jobs.desk import JobDesk
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.ros.operator_desk import OperatorDesk
from caql_ros.ros.preflight import refuse_hub

REPEAT = 0.2  # Seconds between repeats of a state that every guard has heard.
LAST_WORDS = 5  # Repeats of the news that the run is over.


class Hub(RunNode):
    """Wires a `Run` to the robots, the operator and the monitor."""

    def __init__(self, **options: Any) -> None:
        super().__init__("pose_hub", **options)
        settings = self.settings
        course = Course(settings.laps, settings.steps, settings.explore, settings.seed, settings.simulated)
        self._run = run = Run(self.scenario, course, Journal(settings.folder / "jobs.db"))
        run.state.coordinator, run.state.learn = settings.coordinator, settings.learn
        self._time = GuardsClock(self, run.now or 0.0) if settings.simulated else WallClock(self)
        self._jobs = JobDesk(self, run.dispatcher)
        self._ticked = self._told = -math.inf
        self._told_revision: int | None = None
        self._tell = protocol.sender(self, protocol.RUN, protocol.LATCHED)
        self._tell_news = protocol.sender(self, protocol.EVENTS, protocol.EVERY)
        self._poses = PoseArray(poses=[Pose() for _ in self.scenario.robots])
        self._poses.header.frame_id = protocol.FRAME
        self._poses_out = self.create_publisher(PoseArray, protocol.POSES, protocol.RELIABLE)
        for index, name in enumerate(self.scenario.names):
            protocol.listen(self, protocol.topic(name, protocol.REPORT), Report, partial(self._hear_report, index))
            protocol.listen(self, protocol.topic(name, protocol.STATUS), Status, partial(self._hear_status, index))
        OperatorDesk(self, run, self._time.now, self._tell_state)
        self._progress = Progress(settings.laps, run.state, run.dispatcher.team, self.get_logger().info)
        diagnostics = Diagnostics(self)
        self.create_timer(1.0, lambda: diagnostics.show_run(run.state, [e.live(self._time.now()) for e in run.roster]))
        self._time.start(self._tick)

    def close(self) -> None:
        """Tell the robots that the run is over, and fail it if it failed."""
        state = self._run.state
        self._run.end(self._time.now(), Phase.STOPPED)
        self._pass_on(self._run.tick(self._time.now()))
        # A hub that gave way to another before it had spoken must not end that one's run.
        for _ in range(0 if self._told_revision is None else LAST_WORDS):
            self._tell(state)
            time.sleep(0.02)
        if state.phase is Phase.FAILED:
            raise RunError(state.why)

    def _hear_status(self, index: int, status: Status) -> None:
        heard = status.time if self.settings.simulated else self._time.now()
        self._run.roster[index].hear(status, heard)
        self._time.hear(index, status.time)

    def _hear_report(self, index: int, report: Report) -> None:
        self._run.roster[index].report = report

    def _tick(self) -> None:
        run, now = self._run, self._time.now()
        if not run.state.arming:
            refuse_hub(self, ours=1)  # One that the preflight missed. A run that has begun leaves it to give way.
        # The monitor must see the first move.
        events = run.tick(now, may_begin=bool(run.state.arming or self.count_publishers(protocol.MARKERS)))
        # The state is repeated and the events are not, so they go first, in case the hub is killed between the two.
        self._pass_on(events)
        stood_still, self._ticked = now == self._ticked, now
        if stood_still or now - self._told >= REPEAT or not self._all_know(now):
            self._tell_state()
        for target, pose in zip(self._poses.poses, run.poses.tolist(), strict=True):
            protocol.place(target, pose)
        self._poses.header.stamp = self._time.stamp()
        self._poses_out.publish(self._poses)
        self._progress.update(time.monotonic())

    def _pass_on(self, events: list[Event]) -> None:
        if events:
            self._tell_news(News([{"kind": NAMES[type(event)], **vars(event)} for event in events]))
        self._jobs.update(events, self._run.state.phase.value, self._run.state.why)

    def _all_know(self, now: float) -> bool:
        state = self._run.state
        echoes = [(status.run, status.revision) for entry in self._run.roster if (status := entry.live(now))]
        return self._told_revision == state.revision and all(echo == (state.run, state.revision) for echo in echoes)

    def _tell_state(self) -> None:
        self._told, self._told_revision = self._time.now(), self._run.state.revision
        self._tell(self._run.state)


class LoneHub(Hub):
    """A hub that is started by itself. No one starts a node for Nav2's actions then, so it serves them too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._actions = Nav2Actions(self, self.scenario) if find_spec("nav2_msgs") else None

    def close(self) -> None:
        """Also leave no action's client waiting."""
        try:
            super().close()
        finally:
            if self._actions:
                self._actions.close()


def main() -> None:
    """Run the hub of a plan."""
    run_nodes(Hub)


def main_alone() -> None:
    """`ros2 run caql_ros pose_hub`."""
    run_nodes(LoneHub)
