"""One robot's `navigate_to_pose`, and the two services that Nav2's own clients wait for before they use it."""

from __future__ import annotations

import math
from typing import Any

from lifecycle_msgs.msg import State as LifecycleState
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.task import Future
from std_srvs.srv import Trigger

from caql_ros.errors import InputError
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.job import Job, Source, State
from caql_ros.jobs.member import Member
from caql_ros.ros import protocol
from caql_ros.ros.jobs.goals import place_of
from caql_ros.values.limit import solo_seconds

UNKNOWN_ERROR = 9000  # Nav2's code for a failure that is none of its own kinds. Only Kilted and later name it.
KEEP_RESULTS = 900  # s. Some distributions count it from when a goal was accepted, so it must outlast a long drive.


class Nav2Server:
    """Each goal is a job for this robot, and replaces its last such goal.

    As in Nav2, a goal that cannot be reached is accepted and then aborted, because only a result can carry a reason.
    """

    def __init__(self, node: Node, dispatcher: Dispatcher, member: Member) -> None:
        self._node, self._dispatcher, self._member = node, dispatcher, member
        self._goals: list[tuple[Any, Job, Future]] = []
        name = member.name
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

    def report(self) -> None:
        """Act on requests to cancel, send feedback, and let the goals whose jobs have ended return."""
        for handle, job, ended in self._goals:
            if handle.is_cancel_requested:
                self._dispatcher.cancel(job.id)
            if job.ended:
                ended.set_result(None)
            elif math.isfinite(self._member.pose[0]):
                handle.publish_feedback(self._feedback(job))
        self._goals = [goal for goal in self._goals if not goal[1].ended]

    async def _execute(self, handle: Any) -> Any:
        try:
            job = self._dispatcher.submit([place_of(handle.request.pose)], self._member.name, source=Source.GOAL)
        except InputError as error:
            job = self._dispatcher.refuse(None, f"the goal cannot be used: {error}")
        if not job.ended:
            ended: Future = Future(executor=self._node.executor)
            self._goals.append((handle, job, ended))
            await ended
        result = NavigateToPose.Result()
        if job.state == State.DONE:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
            if hasattr(result, "error_code"):  # Humble's result is empty.
                result.error_code, result.error_msg = UNKNOWN_ERROR, f"{job.reason}: {job.text}"
        return result

    def _feedback(self, job: Job) -> Any:
        member, goal, feedback = self._member, job.stops[0].place.point, NavigateToPose.Feedback()
        feedback.current_pose.header.frame_id = protocol.FRAME
        feedback.current_pose.header.stamp = self._node.get_clock().now().to_msg()
        protocol.place(feedback.current_pose.pose, member.pose)
        remaining = solo_seconds(self._dispatcher.scenario, member.index, member.pose, goal)
        feedback.navigation_time = Duration(seconds=self._dispatcher.ledger.seconds - job.sent).to_msg()
        feedback.estimated_time_remaining = Duration(seconds=remaining if math.isfinite(remaining) else 0).to_msg()
        feedback.distance_remaining = math.dist(member.pose[:2], goal)
        return feedback


def _is_active(_request: Any, response: Any) -> Any:
    response.success = True
    return response


def _get_state(_request: Any, response: Any) -> Any:
    response.current_state = LifecycleState(id=LifecycleState.PRIMARY_STATE_ACTIVE, label="active")
    return response
