"""Jobs from a script."""

from __future__ import annotations

import json
import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import String

from caql_ros.errors import InputError, RunError
from caql_ros.jobs.job import ENDINGS, check_length, new_id
from caql_ros.ros.jobs import topics
from caql_ros.ros.node import visitor

REPEAT = 0.1  # s before a request is first repeated. It is lost if the hub has not yet found this client.
LONGEST_PAUSE = 2.0  # s to which that grows. The hub also announces each change unasked, so asking is only a backstop.


@dataclass
class SentJob:
    """A job as the client last heard of it. The fields are those of `/team/jobs`, with the id as `id`."""

    id: str
    robot: str | None = None
    state: str = ""
    reason: str = ""
    text: str = ""
    places: list[str] = field(default_factory=list)
    served: int = 0
    seconds: float = 0.0
    waited: float = 0.0

    @property
    def ended(self) -> bool:
        """Whether its state is final."""
        return self.state in ENDINGS


class JobClient:
    """A connection to the running team, for one thread. It outlasts a restart of the hub.

    Every call raises `RunError` once the hub has been silent for `timeout` seconds.
    """

    def __init__(self, timeout: float = 30.0) -> None:
        self._timeout = timeout
        self._jobs: WeakValueDictionary[str, SentJob] = WeakValueDictionary()
        self._answered: set[str] = set()  # The jobs heard of since the latest request.
        self._keep_out_answer: dict[str, Any] = {}
        self._status: dict[str, Any] = {}
        self._heard_at = time.monotonic()
        with ExitStack() as cleanup:
            self._node = self._open_node(cleanup)
            self._executor = SingleThreadedExecutor(context=self._node.context)
            cleanup.callback(self._executor.shutdown)
            self._executor.add_node(self._node)
            requests = (topics.SEND, topics.CANCEL, topics.ASK, topics.KEEP_OUT)
            self._publishers = {name: self._node.create_publisher(String, name, topics.EVERY) for name in requests}
            self._listen(topics.JOBS, self._hear_job, topics.EVERY)
            self._listen(topics.KEEP_OUT_ANSWER, self._keep_out_answer.update, topics.EVERY)
            self._listen(topics.STATUS, self._status.update, topics.LATEST)
            self._catch_up()
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> JobClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave the ROS graph. The jobs go on."""
        self._cleanup.close()

    def send(self, *places: Any, robot: str | None = None, dwell: float = 0.0, id: str | None = None) -> SentJob:
        """Send one job, and return it once it is accepted or refused.

        A place is a name, (x, y), (x, y, degrees), or {"place": one of those, "dwell": seconds}. Sending an `id` that
        the run already has makes no new job, and gives that one.
        """
        if id is not None:
            self._catch_up()
        job = self._track(new_id() if id is None else id)
        request = topics.as_message({"job": job.id, "places": places, "robot": robot, "dwell": dwell})
        self._request(topics.SEND, request, lambda: job.state not in ("", topics.UNKNOWN))
        return job

    def wait(self, job: SentJob | str, timeout: float | None = None) -> SentJob:
        """Return a job once it has ended, or as it is after `timeout` seconds."""
        sent = self.job(job)
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._request(
            topics.ASK,
            String(data=sent.id),
            lambda: sent.ended or sent.state == topics.UNKNOWN or time.monotonic() >= deadline,
        )
        return self._known(sent, was_known=True)

    def job(self, job: SentJob | str) -> SentJob:
        """A job as it is now, by its id. Raises `InputError` if the run has no such job."""
        return self._ask(topics.ASK, job, lambda sent: True)

    def cancel(self, job: SentJob | str) -> SentJob:
        """End a job where it is. One that has already ended stays as it ended."""
        return self._ask(topics.CANCEL, job, lambda sent: sent.ended or sent.state == topics.UNKNOWN)

    def status(self) -> dict[str, Any]:
        """The team as it is now: the content of `/team/status`."""
        self._catch_up()
        self._status.clear()  # It may have lain unread for long.
        self._request(None, None, lambda: bool(self._status))
        return dict(self._status)

    def keep_out(self, name: str, box: Sequence[float] | None) -> None:
        """Close (x_min, y_min, x_max, y_max) to all robots, or with None lift that area. Raises `InputError`."""
        label, answer = new_id(), self._keep_out_answer
        request = topics.as_message({"request": label, "name": name, "box": box})
        self._request(topics.KEEP_OUT, request, lambda: answer.get("request") == label)
        if answer["error"]:
            raise InputError(answer["error"])

    def _open_node(self, cleanup: ExitStack) -> Node:
        if not rclpy.ok():
            return cleanup.enter_context(visitor("caql_jobs"))
        # The script has started ROS itself, and will also shut it down.
        node = Node(f"caql_jobs_{os.getpid()}_{new_id()}", use_global_arguments=False, start_parameter_services=False)
        cleanup.callback(node.destroy_node)
        return node

    def _catch_up(self) -> None:
        """Read all that the hub has said of jobs so far: ask about a new id, whose answer comes after that."""
        probe = self._track(new_id())
        self._request(topics.ASK, String(data=probe.id), lambda: bool(probe.state))

    def _listen(self, topic: str, callback: Callable[[dict[str, Any]], None], qos: Any) -> None:
        def hear(message: String) -> None:
            self._heard_at = time.monotonic()
            callback(json.loads(message.data))

        self._node.create_subscription(String, topic, hear, qos)

    def _hear_job(self, content: dict[str, Any]) -> None:
        job = self._jobs.get(content["job"])
        if job:
            self._answered.add(job.id)
        if job and not job.ended:
            vars(job).update({key: value for key, value in content.items() if key in vars(job)})

    def _track(self, job: SentJob | str) -> SentJob:
        sent = job if isinstance(job, SentJob) else SentJob(str(job).strip())
        if not (sent.id and sent.id.isprintable()):
            raise InputError(f"a job's id is a short line of text, and this is {job!r}.")
        return self._jobs.setdefault(sent.id, sent)

    def _ask(self, topic: str, job: SentJob | str, settled: Callable[[SentJob], bool]) -> SentJob:
        sent = self._track(job)
        was_known = sent.state not in ("", topics.UNKNOWN)
        if not sent.ended:
            self._catch_up()
            self._request(topic, String(data=sent.id), lambda: sent.id in self._answered and settled(sent))
        return self._known(sent, was_known)

    def _known(self, job: SentJob, was_known: bool) -> SentJob:
        if job.state == topics.UNKNOWN and was_known:
            raise RunError(f"the run that had job {job.id} has ended, and another has begun.")
        if job.state == topics.UNKNOWN:
            raise InputError(f"the run has no job '{job.id}'. `caql status` lists the open ones.")
        return job

    def _request(self, topic: str | None, message: String | None, answered: Callable[[], bool]) -> None:
        """Publish a request again and again until it is answered. The hub acts on it only once."""
        if message:
            check_length(message.data)  # The hub could not tell whose such a request is, so would never answer it.
        self._answered.clear()
        due, pause = 0.0, REPEAT
        self._heard_at = time.monotonic()
        while not answered():
            now = time.monotonic()
            if now - self._heard_at > self._timeout:
                raise RunError(
                    f"no hub has answered on {topic or topics.STATUS} for {self._timeout:g} s in ROS domain "
                    f"{self._node.context.get_domain_id()}. Start `caql run`, with the same ROS_DOMAIN_ID as here."
                )
            if topic and now >= due and self._publishers[topic].get_subscription_count():
                self._publishers[topic].publish(message)
                due, pause = now + pause, min(1.5 * pause, LONGEST_PAUSE)
            self._executor.spin_once(timeout_sec=REPEAT / 2)
