"""What the hub knows of each robot: its guard's latest status, and when that came."""

from __future__ import annotations

import math

from caql_ros.control.messages import Status, Step
from caql_ros.motion.unicycle import Pose
from caql_ros.world.scenario import Scenario


class Roster:
    """Staleness goes by the time of receipt on the hub's clock, so the robots' clocks may be hours off."""

    def __init__(self, scenario: Scenario, timeout: float) -> None:
        self.scenario, self._timeout = scenario, timeout
        self.last_poses: list[Pose] = [(*map(float, robot.start), robot.heading) for robot in scenario.robots]
        self.latest: list[Status | None] = [None] * len(scenario.robots)
        self.heard = [-math.inf] * len(scenario.robots)

    def hear(self, index: int, status: Status, now: float) -> None:
        """Take a status. A repeat of the last one does not make it fresh."""
        latest, self.latest[index] = self.latest[index], status
        if latest is None or status.time != latest.time:
            self.heard[index] = now
        if status.pose is not None and status.scenario == self.scenario.digest:
            self.last_poses[index] = status.pose

    def statuses(self, now: float) -> list[Status | None]:
        """Each robot's status, or None where its guard is silent."""
        return [s if now - heard <= self._timeout else None for s, heard in zip(self.latest, self.heard, strict=True)]

    def awaited(self, step: Step, now: float) -> str:
        """Every active robot that cannot drive, and why; "" when all can."""
        holds: dict[str, list[str]] = {}
        for name, status in self._active(step, now):
            holds.setdefault(self._hold(name, status, step), []).append(name)
        return "; ".join(f"{', '.join(names)}: {hold}" for hold, names in holds.items() if hold)

    def faults(self, step: Step, now: float) -> str:
        """The faults since the last arming."""
        current = [(n, s) for n, s in self._active(step, now) if s and (s.run, s.arming) == (step.run, step.arming)]
        return "; ".join(f"{name}: {status.fault}" for name, status in current if status.fault)

    def blocked(self, step: Step, now: float) -> str:
        """The robots that wait for something in their way."""
        return "; ".join(f"{n}: something is in its way" for n, s in self._active(step, now) if s and s.blocked)

    def all_know(self, step: Step) -> bool:
        """Whether every guard has heard this revision of the step."""
        return all(s and (s.run, s.revision) == (step.run, step.revision) for s in self.latest)

    def _active(self, step: Step, now: float) -> list[tuple[str, Status | None]]:
        everyone = zip(self.scenario.names, self.statuses(now), step.active, strict=True)
        return [(name, status) for name, status, active in everyone if active]

    def _hold(self, name: str, status: Status | None, step: Step) -> str:
        if status is None:
            return f"no word from its guard on /{name}/guard"
        if status.scenario != step.scenario:
            return f"it runs another scenario (hash {status.scenario[:8]}, not {step.scenario[:8]})"
        return status.hold or ("its guard does not hear this hub" if status.run != step.run else "")
