"""What an operator asks of a running team: `caql arm`, `caql stop` and `caql drop`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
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
from caql_ros.sensing.anchor import NOT_YET

RETRY = 0.2  # s
EVERY_ROBOT = "*"
SETTLING = 3.0  # s after its guard's zero by which a base must have been seen to stand.


def arm(timeout: float, say: Callable[[str], object] = print, on_mark: Mapping[str, bool] | None = None) -> None:
    """Start the team as soon as every robot is ready. `say` hears what is waited for.

    `on_mark` says, by name or for `EVERY_ROBOT`, whether a robot stands on its mark or else has not been moved.
    """
    deadline, said = time.monotonic() + timeout, ""
    with visitor("caql_arm") as node:
        if on_mark:
            _place(node, on_mark, deadline)
        for refusal in _ask(node, protocol.ARM, True, deadline):
            if not refusal:
                return
            if refusal != said:
                say(f"Waiting: {refusal}")
                said = refusal
    raise RunError(f"not armed after {timeout:g} s: {said}")


def _place(node: Node, on_mark: Mapping[str, bool], deadline: float) -> None:
    step = _team(node, deadline)
    for name in on_mark.keys() - {EVERY_ROBOT, *step.robots}:
        raise InputError(f"the team has no robot {not_one_of(name, step.robots)}")
    for name, active in zip(step.robots, step.active, strict=True):
        word = on_mark.get(name, on_mark.get(EVERY_ROBOT) if active else None)
        if word is None:
            continue
        refusal = ""
        for refusal in _ask(node, protocol.topic(name, protocol.ON_MARK), word, deadline, "guard"):
            if refusal != NOT_YET:
                break
        if refusal:
            raise RunError(f"not armed: {name}: {refusal}")
    _spin_until(node, lambda: False, time.monotonic() + RETRY)  # Until the hub has the poses that follow from it.


def stop(timeout: float) -> list[str]:
    """Disarm the team, and return the robots' names once each guard confirms that its base stands."""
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

        def restless() -> str:
            active = [name for name, on in zip(step.robots, step.active, strict=True) if on]
            watched = {name: status for name, status in statuses.items() if name in active or status.pose}
            return "; ".join(f"{name}: {status.unrest}" for name, status in watched.items() if status.unrest)

        if not _spin_until(node, lambda: not restless(), time.monotonic() + SETTLING):
            raise RunError(f"the team is disarmed, but may not be standing. {restless()}.")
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


def _ask(node: Node, service: str, value: bool, deadline: float, server: str = "hub") -> Iterator[str]:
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
        raise _no_answer(node, service, server)


def _team(node: Node, deadline: float) -> Step:
    steps: list[Step] = []
    protocol.listen(node, protocol.STEP, Step, steps.append)
    if not _spin_until(node, lambda: bool(steps), deadline):
        raise _no_answer(node, protocol.STEP, "hub")
    return steps[-1]


def _no_answer(node: Node, name: str, server: str) -> RunError:
    return RunError(
        f"no {server} answers on {name} in ROS domain {node.context.get_domain_id()}. "
        f"Start `caql {'run' if server == 'hub' else 'robot'}`, with the same ROS_DOMAIN_ID as here."
    )


def _spin_until(node: Node, condition: Callable[[], bool], deadline: float) -> bool:
    while not condition() and time.monotonic() < deadline:
        rclpy.spin_once(node, timeout_sec=0.02)
    return condition()
