"""One robot's `navigate_to_pose`, and the two services that Nav2's own clients wait for before they use it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lifecycle_msgs.msg import State as LifecycleState
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.task import Future
from std_msgs.msg import String
from std_srvs.srv import Trigger

from caql_ros.errors import InputError
from caql_ros.jobs.job import ENDINGS, Reason, State, new_id
from caql_ros.ros import protocol
from caql_ros.ros.jobs import topics
from caql_ros.ros.jobs.goals import place_of
from caql_ros.values.limit import solo_seconds
from caql_ros.world.scenario import Place, Scenario

UNKNOWN_ERROR = 9000  # Nav2's code for a failure that is none of its own kinds. Only Kilted and later name it.
KEEP_RESULTS = 900  # s. Some distributions count it from when a goal was accepted, so it must outlast a long drive.
RUN_ENDED = {"state": State.FAILED, "reason": Reason.RUN_ENDED, "text": "the run has ended"}


@dataclass
class _Goal:
    handle: Any
    place: Place
    ending: Future
    """Its job as on `/team/jobs`, once that has ended."""
    known: bool = False
    """Whether the hub has answered that it has the job."""
    began: float = math.inf
    """In seconds of the run."""


class Nav2Server:
    """Each goal is a job for robot `index`, and replaces its last such goal. `publish` sends the hub a request.

    As in Nav2, a goal that cannot be reached is accepted and then aborted, because only a result can carry a reason.
    """

    def __init__(self, node: Node, scenario: Scenario, index: int, publish: Callable[[str, String], None]) -> None:
        self._node, self._scenario, self._index, self._publish = node, scenario, index, publish
        self._name = name = scenario.names[index]
        self.goals: dict[str, _Goal] = {}
        """Those that have no result yet, by their jobs' ids, oldest first."""
        self._server = ActionServer(
            node,
            NavigateToPose,
            f"/{name}/navigate_to_pose",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=KEEP_RESULTS,
        )
        # RViz's panel asks the first until it answers, and `waitUntilNav2Active` the second.
        node.create_service(Trigger, f"/{name}/lifecycle_manager_navigation/is_active", _is_active)
        node.create_service(GetState, f"/{name}/bt_navigator/get_state", _get_state)

    def ask(self) -> None:
        """Send, cancel or ask after each goal's job. A hub that restarts loses requests, so call it again and again."""
        for job_id, goal in self.goals.items():
            if not goal.known:
                x, y, heading = goal.place.x, goal.place.y, goal.place.heading
                place = [x, y] if heading is None else [x, y, math.degrees(heading)]
                request = {"job": job_id, "places": [place], "robot": self._name, "preempt": True}
                self._publish(topics.SEND, topics.as_message(request))
                return  # The newer goals wait, or a repeat of this one could replace them.
            self._publish(topics.CANCEL if goal.handle.is_cancel_requested else topics.ASK, String(data=job_id))

    def hear_job(self, job: dict[str, Any]) -> None:
        """Take a message of `/team/jobs`."""
        if (goal := self.goals.get(job["job"])) and not goal.ending.done():
            goal.known = True
            if job["state"] in ENDINGS:
                goal.ending.set_result(job)
            elif job["state"] == topics.UNKNOWN:  # Only a known job is asked after, so this hub holds another run.
                goal.ending.set_result(RUN_ENDED)

    def hear_status(self, status: dict[str, Any]) -> None:
        """Take a message of `/team/status`, and send feedback."""
        pose = status["robots"].get(self._name, {}).get("pose")
        for goal in self.goals.values():
            goal.began = min(goal.began, status["seconds"])
            if pose and goal.known and not goal.ending.done():  # The hub has then checked the place.
                goal.handle.publish_feedback(self._feedback(pose, goal.place, status["seconds"] - goal.began))

    def end_run(self) -> None:
        """Abort the goals. Their results go out as the node spins."""
        for job_id in list(self.goals):
            self.hear_job({"job": job_id, **RUN_ENDED})

    async def _execute(self, handle: Any) -> Any:
        job: Any
        try:
            goal = _Goal(handle, place_of(handle.request.pose), Future(executor=self._node.executor))
        except InputError as error:
            job = {"state": State.REFUSED, "reason": Reason.BAD_REQUEST, "text": f"the goal cannot be used: {error}"}
        else:
            self.goals[job_id := new_id()] = goal
            self.ask()
            job = await goal.ending
            del self.goals[job_id]
        result = NavigateToPose.Result()
        if job["state"] == State.DONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
            if hasattr(result, "error_code"):  # Humble's result is empty.
                result.error_code, result.error_msg = UNKNOWN_ERROR, f"{job['reason']}: {job['text']}"
        return result

    def _feedback(self, pose: tuple[float, float, float], place: Place, seconds: float) -> Any:
        feedback = NavigateToPose.Feedback()
        feedback.current_pose.header.frame_id = protocol.FRAME
        feedback.current_pose.header.stamp = self._node.get_clock().now().to_msg()
        protocol.place(feedback.current_pose.pose, pose)
        remaining = solo_seconds(self._scenario, self._index, pose, place.point)
        feedback.navigation_time = Duration(seconds=seconds).to_msg()
        feedback.estimated_time_remaining = Duration(seconds=remaining if math.isfinite(remaining) else 0).to_msg()
        feedback.distance_remaining = math.dist(pose[:2], place.point)
        return feedback


def _is_active(_request: Any, response: Any) -> Any:
    response.success = True
    return response


def _get_state(_request: Any, response: Any) -> Any:
    response.current_state = LifecycleState(id=LifecycleState.PRIMARY_STATE_ACTIVE, label="active")
    return response
