"""The team's health on `/diagnostics`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from caql_ros.messages import Hold, Phase, RunState, Status
from caql_ros.ros.node import RunNode

TOPIC = "/diagnostics"
LEVELS = {"ok": DiagnosticStatus.OK, "warning": DiagnosticStatus.WARN, "error": DiagnosticStatus.ERROR}


class Diagnostics:
    """The hub speaks of the run and of each guard, and a real robot's guard of the checks that `caql doctor` makes."""

    def __init__(self, node: RunNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, TOPIC, 1)

    def show_run(self, state: RunState, statuses: Sequence[Status | None]) -> None:
        """Publish once. A silent guard's status is None."""
        level = "error" if state.phase is Phase.FAILED else "warning" if state.armed and state.why else "ok"
        entries = [self._entry("team", "run", level, ": ".join(filter(None, [state.phase.value, state.why])))]
        for name, status in zip(state.robots, statuses, strict=True):
            entries.append(self._entry(name, "guard", *_judge(name, status)))
        self._publish(entries)

    def show_findings(self, robot: str, findings: Mapping[str, tuple[str, str]]) -> None:
        """Publish one robot's level and text for each subject."""
        self._publish([self._entry(robot, subject, *finding) for subject, finding in findings.items()])

    def _entry(self, owner: str, subject: str, level: str, text: str) -> DiagnosticStatus:
        entry = DiagnosticStatus(level=LEVELS[level], name=f"{owner}: {subject}", message=text, hardware_id=owner)
        entry.values = [KeyValue(key="scenario", value=self._node.scenario.digest)]
        return entry

    def _publish(self, entries: list[DiagnosticStatus]) -> None:
        array = DiagnosticArray(status=entries)
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)


def _judge(name: str, status: Status | None) -> tuple[str, str]:
    if status is None:
        return "error", f"silent. Check `caql robot` aboard {name}, and the network"
    if status.hold:
        return "ok" if status.hold in (Hold.DISARMED, Hold.DROPPED) else "error", status.why
    return ("warning", "something is in its way") if status.limit == "obstacle" else ("ok", "armed")
