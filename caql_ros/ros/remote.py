"""What an operator asks of a running team: `caql arm`, `caql stop` and `caql drop`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool

from caql_ros.errors import InputError, RunError
from caql_ros.files import not_one_of
from caql_ros.messages import Membership, Point, RunState, Status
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
    state = _team(node, deadline)
    for name in on_mark.keys() - {EVERY_ROBOT, *state.robots}:
        raise InputError(f"the team has no robot {not_one_of(name, state.robots)}")
    for name in state.robots:
        word = on_mark.get(name, on_mark.get(EVERY_ROBOT) if name in _members(state) else None)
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
        state = _team(node, deadline)
        statuses: dict[str, Status] = {}
        for name in state.robots:
            protocol.listen(node, protocol.topic(name, protocol.STATUS), Status, partial(statuses.__setitem__, name))

        def unconfirmed() -> list[str]:
            stopped = {name for name, status in statuses.items() if _stays_still(status, state)}
            # A dropped robot may be switched off.
            expected = [name for name in state.robots if name in _members(state) or name in statuses]
            return [name for name in expected if name not in stopped]

        if not _spin_until(node, lambda: not unconfirmed(), deadline):
            raise RunError(
                f"the team is disarmed, but the guard of {', '.join(unconfirmed())} did not confirm. Check the robot."
            )

        def restless() -> str:
            active = _members(state)
            watched = {name: status for name, status in statuses.items() if name in active or status.pose}
            return "; ".join(f"{name}: {status.unrest}" for name, status in watched.items() if status.unrest)

        if not _spin_until(node, lambda: not restless(), time.monotonic() + SETTLING):
            raise RunError(f"the team is disarmed, but may not be standing. {restless()}.")
    return sorted(statuses)


def drop(name: str, timeout: float, dropped: bool = True, at: Point | None = None, gone: bool = False) -> str:
    """Let the team go on without a robot, or take it back. Returns what the team now takes of it, as a sentence.

    A dropped robot is an obstacle where it is seen or was last seen, unless it stands `at` a point or is `gone`.
    """
    deadline = time.monotonic() + timeout
    with visitor("caql_drop") as node:
        before = _team(node, deadline)
        if name not in before.robots:
            raise InputError(f"the team has no robot {not_one_of(name, before.robots)}")
        if gone or at:
            word = f"{at[0]!r} {at[1]!r}" if at else protocol.GONE
            request = SetParameters.Request(
                parameters=[Parameter(protocol.STANDS_AT + name, value=word).to_parameter_msg()]
            )
            client: Any = node.create_client(SetParameters, f"{protocol.HUB}/set_parameters")
            refusal = next(_answers(node, client, request, deadline, "hub")).results[0].reason
        else:
            refusal = next(_ask(node, protocol.topic(name, protocol.DROP), dropped, deadline))
        if refusal:
            raise RunError(f"{name} cannot be dropped: {refusal}")
        index = before.robots.index(name)
        if dropped:
            return f"The team goes on without {name}{_whereabouts(_team(node, deadline + timeout), index)}."
        moved = before.membership[index] in (Membership.PLACED, Membership.GONE)
        return f"{name} is back in the team." + " It drives after the next `caql arm`." * moved


def _whereabouts(state: RunState, index: int) -> str:
    pose = state.last_seen[index]
    if pose is None or state.membership[index] is not Membership.DROPPED:
        return ""
    return (
        f", which was last seen at ({pose[0]:.2f}, {pose[1]:.2f}). If it is moved, say so with `--at X Y` or `--gone`"
    )


def _members(state: RunState) -> list[str]:
    return [name for name, word in zip(state.robots, state.membership, strict=True) if word is Membership.MEMBER]


def _stays_still(status: Status, disarmed: RunState) -> bool:
    """A guard that holds for a passing cause would drive on, so it must have heard that the team is disarmed."""
    return status.run == disarmed.run and status.revision >= disarmed.revision and bool(status.hold)


def _ask(node: Node, service: str, value: bool, deadline: float, server: str = "hub") -> Iterator[str]:
    """Ask a `SetBool` service again and again until the deadline, and yield each refusal, or "" for a yes."""
    client: Any = node.create_client(SetBool, service)
    return (answer.message for answer in _answers(node, client, SetBool.Request(data=value), deadline, server))


def _answers(node: Node, client: Any, request: Any, deadline: float, server: str) -> Iterator[Any]:
    """Raises if nobody answers."""
    answered, futures = False, []
    while _spin_until(node, client.service_is_ready, deadline) and time.monotonic() < deadline:
        # A request is lost if the hub has not yet found this client. An earlier one may also just be slow.
        futures.append(client.call_async(request))
        retry = time.monotonic() + RETRY
        if _spin_until(node, lambda: any(future.done() for future in futures), retry):
            answered = True
            yield next(future for future in futures if future.done()).result()
            futures.clear()
            _spin_until(node, lambda: False, retry)
    if not answered:
        raise _no_answer(node, client.srv_name, server)


def _team(node: Node, deadline: float) -> RunState:
    states: list[RunState] = []
    protocol.listen(node, protocol.RUN, RunState, states.append, protocol.LATCHED)
    if not _spin_until(node, lambda: bool(states), deadline):
        raise _no_answer(node, protocol.RUN, "hub")
    return states[-1]


def _no_answer(node: Node, name: str, server: str) -> RunError:
    return RunError(
        f"no {server} answers on {name} in ROS domain {node.context.get_domain_id()}. "
        f"Start `caql {'run' if server == 'hub' else 'robot'}`, with the same ROS_DOMAIN_ID as here."
    )


def _spin_until(node: Node, condition: Callable[[], bool], deadline: float) -> bool:
    while not condition() and time.monotonic() < deadline:
        rclpy.spin_once(node, timeout_sec=0.02)
    return condition()
