"""The hub's side of the jobs' topics."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import String

from caql_ros.errors import InputError
from caql_ros.jobs import requests
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.overview import overview
from caql_ros.records.events import Event, JobChange
from caql_ros.ros.jobs import topics
from caql_ros.ros.jobs.goals import place_of

REPORT_EVERY = 0.25  # s of real time between statuses.
REMEMBERED = 2000  # Answers. Far more than can be under way at once.


class JobDesk:
    """Takes requests for a dispatcher and answers them at once. Its callbacks must run in the thread that ticks."""

    def __init__(self, node: Node, dispatcher: Dispatcher) -> None:
        self._node, self._dispatcher = node, dispatcher
        requests.prepare(dispatcher.scenario)
        self._run = {"phase": "waiting", "why": ""}
        self._told: OrderedDict[str, Any] = OrderedDict()  # What was last published of each job.
        self._answered: OrderedDict[str, Any] = OrderedDict()  # The error, or "", of each keep-out request.
        self._jobs = node.create_publisher(String, topics.JOBS, topics.EVERY)
        self._keep_out_answers = node.create_publisher(String, topics.KEEP_OUT_ANSWER, topics.EVERY)
        self._status = node.create_publisher(String, topics.STATUS, topics.LATEST)
        self._listen(topics.SEND, lambda text: self._answer(requests.submit_request(dispatcher, text).id))
        self._listen(topics.CANCEL, self._cancel)
        self._listen(topics.ASK, self._answer)
        self._listen(topics.KEEP_OUT, self._keep_out)
        for index, name in enumerate(dispatcher.scenario.names):
            node.create_subscription(PoseStamped, f"/{name}/goal_pose", partial(self._goal_pose, index), 10)
        node.create_timer(REPORT_EVERY, self._report, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def update(self, events: Iterable[Event], phase: str, why: str = "") -> None:
        """Publish what a tick has changed. `phase` and `why` are the state of the run, for the status."""
        self._run = {"phase": phase, "why": why}
        changed = [event.job for event in events if isinstance(event, JobChange)]
        for job_id in dict.fromkeys(changed):
            self._answer(job_id, asked=False)

    def _listen(self, topic: str, callback: Callable[[str], None]) -> None:
        self._node.create_subscription(String, topic, lambda text: callback(text.data.strip()), topics.EVERY)

    def _answer(self, job_id: str, asked: bool = True) -> None:
        job = self._dispatcher.job(job_id)
        content = job.brief() if job else {"job": job_id, "state": topics.UNKNOWN}
        if asked or content != self._told.get(job_id):
            self._jobs.publish(topics.as_message(content))
            _remember(self._told, job_id, content)

    def _cancel(self, job_id: str) -> None:
        self._dispatcher.cancel(job_id)
        self._answer(job_id)

    def _keep_out(self, text: str) -> None:
        """A client repeats a request until it is answered, and a late repeat must not undo what came after it."""
        label, refusal = "", ""
        try:
            request = requests.parse(text)
            label = requests.label(request, "request")
            if not (label and label in self._answered):
                requests.check(request, "keep_out")
                self._dispatcher.keep_out(request["name"], request["box"])
        except InputError as error:
            refusal = str(error)
            self._node.get_logger().warning(f"Ignoring a request on {topics.KEEP_OUT}: {refusal}")
        if label:
            refusal = self._answered.get(label, refusal)
            _remember(self._answered, label, refusal)
        self._keep_out_answers.publish(topics.as_message({"request": label, "error": refusal}))

    def _goal_pose(self, index: int, goal: PoseStamped) -> None:
        try:
            self._dispatcher.goal_pose(index, place_of(goal))
        except InputError as error:
            self._node.get_logger().warning(f"Ignoring {self._dispatcher.scenario.names[index]}'s new goal: {error}")

    def _report(self) -> None:
        if self._status.get_subscription_count():
            self._status.publish(topics.as_message({**self._run, **overview(self._dispatcher)}))


def _remember(memory: OrderedDict[str, Any], key: str, value: Any) -> None:
    memory[key] = value
    if len(memory) > REMEMBERED:
        memory.popitem(last=False)
