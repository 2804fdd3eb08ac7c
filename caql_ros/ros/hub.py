"""The pose hub: merges the guards' poses, opens the steps, and takes the operator's requests."""

from __future__ import annotations

import math
import time
from functools import partial

from geometry_msgs.msg import Pose, PoseArray, PoseStamped
from std_msgs.msg import String
from std_srvs.srv import SetBool

from caql_ros.control.messages import DRIVING, FAILED, STOPPED, Report, Status
from caql_ros.control.step_clock import StepClock
from caql_ros.errors import InputError, RunError
from caql_ros.motion.unicycle import TICK
from caql_ros.ros import protocol
from caql_ros.ros.diagnostics import Diagnostics
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.preflight import refuse_hub
from caql_ros.ros.progress import Progress
from caql_ros.ros.settings import Settings

REPEAT = 0.2  # Seconds between repeats of a step that every guard has heard.
UNKNOWN = (math.nan,) * 3


class Hub(RunNode):
    """Ticks on a timer among real robots. In a simulation it ticks when every guard has, and their time is its own."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("pose_hub", settings)
        self._steps = StepClock(self.scenario, settings.laps, settings.steps, settings.explore, settings.simulated)
        self._steps.step.coordinator, self._steps.step.learn = settings.coordinator, settings.learn
        self._simulated_time = 0.0
        self._ticked = self._told = -math.inf
        self._told_revision = -1
        self._tell = protocol.sender(self, protocol.STEP, protocol.EVERY)
        self._poses = PoseArray(poses=[Pose() for _ in self.scenario.robots])
        self._poses.header.frame_id = protocol.FRAME
        self._poses_out = self.create_publisher(PoseArray, protocol.POSES, protocol.RELIABLE)
        self.create_service(SetBool, protocol.ARM, self._arm)
        for k, name in enumerate(self.scenario.names):
            of_robot = partial(protocol.topic, name)
            protocol.listen(self, of_robot(protocol.STATUS), Status, partial(self._hear_status, k))
            hear_report = protocol.decoder(self, of_robot(protocol.REPORT), Report, partial(self._steps.hear_report, k))
            self.subscribe_quietly(String, of_robot(protocol.REPORT), hear_report, protocol.LATEST)
            self.subscribe_quietly(PoseStamped, of_robot(protocol.GOAL), partial(self._retarget, k), protocol.REQUESTS)
            if not settings.simulated:  # Real time would not wait for the first new goal's check to map the floor.
                self.scenario.free_space(k)
            self.create_service(SetBool, of_robot(protocol.DROP), partial(self._drop, k))
        self._progress = Progress(settings.laps, self.get_logger().info)
        self._diagnostics = Diagnostics(self)
        self.create_timer(1.0, self._diagnose)
        self.create_timer(REPEAT if settings.simulated else TICK, self._tick)

    def close(self) -> None:
        """Tell the robots that the run is over, and fail it if it failed."""
        self._steps.end(STOPPED)
        for _ in range(5 if self._told_revision >= 0 else 0):  # A hub that gave way must not end the other's run.
            self._tell(self._steps.step)
            time.sleep(0.02)
        if self._steps.step.phase == FAILED:
            raise RunError(self._steps.step.why)

    def _now(self) -> float:
        return self._simulated_time if self.settings.simulated else time.monotonic()

    def _hear_status(self, index: int, status: Status) -> None:
        roster = self._steps.roster
        self._simulated_time = now = max(self._simulated_time, status.time)
        roster.hear(index, status, self._now())
        if self.settings.simulated and now > self._ticked:
            everyone = all(latest and latest.time == now for latest in roster.latest)
            if everyone or now - self._ticked > 1.5 * TICK:
                self._tick()
        elif (status.hold or status.fault) and self._steps.step.phase == DRIVING and self._steps.step.active[index]:
            self._tick()  # The teammates should not drive on until the next one.

    def _tick(self) -> None:
        steps, now = self._steps, self._now()
        if not steps.step.arming:
            refuse_hub(self, ours=1)  # One that the preflight missed. A run that has begun leaves it to give way.
            if self.settings.simulated and not self.count_publishers(protocol.MARKERS):
                return  # The monitor must see the first move.
        stood_still, self._ticked = now == self._ticked, now
        self.read_inbox()
        steps.tick(now)
        step = steps.step
        news = step.revision != self._told_revision or not steps.roster.all_know(step)
        if news or stood_still or now - self._told >= REPEAT:
            self._told, self._told_revision = now, step.revision
            self._tell(step)
        for pose, status in zip(self._poses.poses, steps.roster.statuses(now), strict=True):
            protocol.place(
                pose, status.pose if status and status.pose and status.scenario == step.scenario else UNKNOWN
            )
        self._poses.header.stamp = protocol.stamp(now) if self.settings.simulated else self.get_clock().now().to_msg()
        self._poses_out.publish(self._poses)
        self._progress.update(step, time.monotonic())

    def _diagnose(self) -> None:
        self._diagnostics.publish(self._steps.step, self._steps.roster.statuses(self._now()))

    def _arm(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            return self._answer(response, self._steps.arm(self._now()))
        self._steps.disarm("disarmed by the operator")
        return self._answer(response, "")

    def _drop(self, index: int, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        return self._answer(response, self._steps.set_active(index, not request.data, self._now()))

    def _answer(self, response: SetBool.Response, refusal: str) -> SetBool.Response:
        self._tick()
        response.success, response.message = not refusal, refusal
        return response

    def _retarget(self, index: int, goal: PoseStamped) -> None:
        name, (x, y, _) = self.scenario.names[index], protocol.planar(goal.pose)
        try:
            if goal.header.frame_id.lstrip("/") not in ("", protocol.FRAME):
                raise InputError(f"it is in the frame '{goal.header.frame_id}', not '{protocol.FRAME}'")
            self._steps.itinerary.retarget(index, (x, y))
        except InputError as error:
            self.get_logger().warning(f"Ignoring {name}'s new goal: {error}")
        else:
            self.get_logger().info(f"{name}'s new goal is ({x:.2f}, {y:.2f})")


if __name__ == "__main__":
    run_node(Hub)
