"""The team's health on `/diagnostics`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from caql_ros.control.messages import FAILED, HOLDING, Status, Step
from caql_ros.ros.node import RunNode

TOPIC = "/diagnostics"
LEVELS = {"ok": DiagnosticStatus.OK, "warning": DiagnosticStatus.WARN, "error": DiagnosticStatus.ERROR}


class Diagnostics:
    """One status for the run, one for each guard, and one for each check that `caql doctor` makes of a real robot."""

    def __init__(self, node: RunNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, TOPIC, 1)

    def publish(self, step: Step, statuses: Sequence[Status | None]) -> None:
        """Publish once. A silent guard's status is None."""
        level = {HOLDING: "warning", FAILED: "error"}.get(step.phase, "ok")
        array = DiagnosticArray()
        array.header.stamp = self._node.get_clock().now().to_msg()
        array.status = [_entry("team", "run", level, f"{step.phase}: {step.why}" if step.why else step.phase)]
        for name, status in zip(self._node.scenario.names, statuses, strict=True):
            array.status.extend(_entries(name, status))
        self._publisher.publish(array)


def _entries(name: str, status: Status | None) -> Iterator[DiagnosticStatus]:
    if status is None:
        yield _entry(name, "guard", "error", f"silent. Check `caql robot` aboard {name}, and the network")
        return
    if status.fault or status.hold:
        yield _entry(name, "guard", "error", status.fault or status.hold)
    elif status.blocked:
        yield _entry(name, "guard", "warning", "waiting for something in its way")
    else:
        yield _entry(name, "guard", "ok", "armed" if status.armed else "disarmed")
    for subject, (level, text) in status.health.items():
        yield _entry(name, subject, level, text)


def _entry(owner: str, subject: str, level: str, text: str) -> DiagnosticStatus:
    return DiagnosticStatus(level=LEVELS[level], name=f"{owner}: {subject}", message=text, hardware_id=owner)
