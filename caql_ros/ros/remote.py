"""What an operator asks of a running team: `caql arm`, `caql stop` and `caql drop`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import rclpy
from rclpy.node import Node
from std_srvs.srv import SetBool

from caql_ros.control.messages import Status, Step
from caql_ros.errors import InputError, RunError
from caql_ros.files import not_one_of
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor

RETRY = 0.2  # s


def arm(timeout: float, say: Callable[[str], object] = print) -> None:
    """Start the team as soon as every robot is ready. `say` hears what is waited for."""
    deadline, said = time.monotonic() + timeout, ""
    with visitor("caql_arm") as node:
        for refusal in _ask(node, protocol.ARM, True, deadline):
            if not refusal:
                return
            if refusal != said:
                say(f"Waiting: {refusal}")
                said = refusal
    raise RunError(f"not armed after {timeout:g} s: {said}")


def stop(timeout: float) -> list[str]:
    """Disarm the team, and return the robots' names once each guard has confirmed that it sends zero."""
    deadline = time.monotonic() + timeout
    with visitor("caql_stop") as node:
        next(_ask(node, protocol.ARM, False, deadline))
        step = _team(node, deadline)
        statuses: dict[str, Status] = {}
        for name in step.robots:
            protocol.listen(node, protocol.topic(name, protocol.STATUS), Status, partial(statuses.__setitem__, name))

        def unconfirmed() -> list[str]:
            stopped = {name for name, status in statuses.items() if not (status.armed or any(status.command))}
            # A dropped robot may be switched off.
            expected = [name for name, on in zip(step.robots, step.active, strict=True) if on or name in statuses]
            return [name for name in expected if name not in stopped]

        if not _spin_until(node, lambda: not unconfirmed(), deadline):
            raise RunError(
                f"the team is disarmed, but the guard of {', '.join(unconfirmed())} did not confirm. Check the robot."
            )
    return sorted(statuses)


def drop(name: str, timeout: float, dropped: bool = True) -> None:
    """Let the team go on without a robot, which becomes an obstacle, or take it back."""
    deadline = time.monotonic() + timeout
    with visitor("caql_drop") as node:
        robots = _team(node, deadline).robots
        if name not in robots:
            raise InputError(f"the team has no robot {not_one_of(name, robots)}")
        if refusal := next(_ask(node, protocol.topic(name, protocol.DROP), dropped, deadline)):
            raise RunError(f"{name} cannot be dropped: {refusal}")


def _ask(node: Node, service: str, value: bool, deadline: float) -> Iterator[str]:
    """Ask again and again until the deadline, and yield each refusal, or "" for a yes. Raises if nobody answers."""
    client: Any = node.create_client(SetBool, service)
    answered, futures = False, []
    while _spin_until(node, client.service_is_ready, deadline) and time.monotonic() < deadline:
        # A request is lost if the hub has not yet found this client. An earlier one may also just be slow.
        futures.append(client.call_async(SetBool.Request(data=value)))
        retry = time.monotonic() + RETRY
        if _spin_until(node, lambda: any(future.done() for future in futures), retry):
            answered = True
            yield next(future for future in futures if future.done()).result().message
            futures.clear()
            _spin_until(node, lambda: False, retry)
    if not answered:
        raise _no_hub(node, service)


def _team(node: Node, deadline: float) -> Step:
    steps: list[Step] = []
    protocol.listen(node, protocol.STEP, Step, steps.append)
    if not _spin_until(node, lambda: bool(steps), deadline):
        raise _no_hub(node, protocol.STEP)
    return steps[-1]


def _no_hub(node: Node, name: str) -> RunError:
    return RunError(
        f"no hub answers on {name} in ROS domain {node.context.get_domain_id()}. "
        "Start `caql run`, with the same ROS_DOMAIN_ID as here."
    )


def _spin_until(node: Node, condition: Callable[[], bool], deadline: float) -> bool:
    while not condition() and time.monotonic() < deadline:
        rclpy.spin_once(node, timeout_sec=0.02)
    return condition()
