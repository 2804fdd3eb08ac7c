"""The rules by which one robot's guard passes its agent's command, slows it, or keeps the robot still."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.messages import Hold, Membership, RunState, Status
from caql_ros.motion.unicycle import STOP, Command, Pose
from caql_ros.safety.speed_limit import CollisionGuard, speed_to_stop_within
from caql_ros.safety.stop_count import StopCount
from caql_ros.safety.team_view import TeamView
from caql_ros.safety.tuning import Tuning
from caql_ros.sensing.senses import Senses
from caql_ros.world.scenario import Scenario

SCAN_AGE = 0.1  # s. A lidar takes up to 0.2 s to go round, so an echo is this old on average when it arrives.
LEAST_GAP = 0.015  # m that a robot leaves to any echo, even where a wall or a teammate should be.
CRAWL = 0.05  # m/s. With room for less the robot stands, or a lidar's noise would let it creep up on a person.


class Guard:
    """Decides once a tick, on its own clock. `team` takes what the hub says."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self._scenario, self._index, self._robot = scenario, index, scenario.robots[index]
        self.timeout = Tuning(**scenario.ros).timeout
        self.team = TeamView(scenario, index)
        self._collisions = CollisionGuard(scenario, index)
        self.status = Status(scenario.digest, -math.inf)
        self._wanted, self._wanted_time = STOP, -math.inf
        self._fault, self._arming = "", ("", 0)
        self._stops = StopCount(self._robot.model)

    def hear_command(self, command: Command, answers: float) -> None:
        """Take the agent's answer to the status of time `answers`, so that a late command is as stale as it is."""
        if all(map(math.isfinite, command)) and answers <= self.status.time + 1e-6:
            self._wanted, self._wanted_time = command, answers

    def live_run(self, now: float) -> RunState | None:
        """The run that a hub is heard to hold, on this robot's scenario."""
        state = self.team.state
        return state if state and self.team.hears_hub(now) and state.scenario == self.status.scenario else None

    def in_action(self, now: float) -> bool:
        """Whether the robot may set off with no word from the operator. People may carry any other about."""
        state = self.live_run(now)
        faulted = state and self._fault and (state.run, state.arming) == self._arming
        return bool(state and state.armed and state.membership[self._index] is Membership.MEMBER and not faulted)

    @property
    def others(self) -> np.ndarray:
        """Where the robots were last seen, (N, 2), with NaN for one that is not on the floor."""
        points = self._collisions.team.points
        return np.column_stack([points.real, points.imag])

    def tick(self, now: float, senses: Senses) -> Status:
        """Decide what the base is sent: the status's `command`."""
        pose = senses.pose if senses.pose is not None and all(map(math.isfinite, senses.pose)) else None
        self._collisions.observe(now, self.team.poses(now, pose))
        self._latch(now, senses.fault)
        status = Status(self.status.scenario, now, pose, fault=self._fault, unrest=senses.unrest)
        status.battery_low, status.charge = senses.battery_low, senses.charge
        if state := self.team.state:
            status.run, status.revision = state.run, state.revision
        status.hold, status.why = self._own_hold(now, pose, senses) or self._team_hold(now)
        if not status.hold:
            status.command, status.limit = self._limit(senses)
            self._stops.tick(bool(status.limit) and not status.command[0], status.command[0])
        self._collisions.own.command, status.stops = status.command, self._stops.total
        self.status = status
        return status

    def _latch(self, now: float, fault: str) -> None:
        """A fault lasts until the next arming. So does the doubt about a robot that the operator has moved."""
        if not (state := self.live_run(now)):
            return
        if (state.run, state.arming) != self._arming:
            self._fault, self._arming = "", (state.run, state.arming)
        if state.membership[self._index] in (Membership.PLACED, Membership.GONE):
            self._fault = "it has been moved by hand. Check that its pose shows where it is"
        elif self.in_action(now):
            self._fault = fault

    def _own_hold(self, now: float, pose: Pose | None, senses: Senses) -> tuple[Hold, str] | None:
        if senses.hold or pose is None:
            return Hold.SENSING, senses.hold or "its pose is not a finite number"
        if self._scenario.floor.distance(np.array([pose[:2]]))[0] < self._robot.model.radius / 2:
            return Hold.SENSING, f"its pose ({pose[0]:.2f}, {pose[1]:.2f}) is in a wall or off the floor"
        if now - self._wanted_time > self.timeout:
            return Hold.NO_AGENT, "its agent is starting or silent"
        return None

    def _team_hold(self, now: float) -> tuple[Hold, str]:
        state, ours = self.team.state, self.status.scenario
        if state is None or not self.team.hears_hub(now):
            return Hold.NO_HUB, "it hears no hub. Start `caql run --backend real`, with the same ROS_DOMAIN_ID"
        if state.scenario != ours:
            return Hold.OTHER_SCENARIO, f"it runs another scenario (hash {ours[:8]}, not {state.scenario[:8]})"
        if state.membership[self._index] is not Membership.MEMBER:
            return Hold.DROPPED, "it has been dropped"
        if not state.armed:
            return Hold.DISARMED, "the team is disarmed"
        if self._fault:
            return Hold.FAULT, f"{self._fault}. Then it needs `caql arm` again"
        # Teammates take a robot that they do not see to have stopped.
        if now - self.team.seen_by_team > self.timeout:
            return Hold.UNSEEN, "its pose does not come back on /team/poses"
        if self._collisions.blind:
            return Hold.UNSEEN, "it has never had a pose of some teammate"
        return Hold.NONE, ""

    def _limit(self, senses: Senses) -> tuple[Command, str]:
        """The agent's command as the floor plan, the teammates and the lidar allow it, and what limited it."""
        speed, turn = self._collisions.limit(self._wanted)
        cause = self._collisions.cause
        room = min(senses.free_ahead - self._robot.margin, senses.clear_ahead - LEAST_GAP)
        allowed = speed_to_stop_within(room - self.status.command[0] * SCAN_AGE, self._robot.model)
        if speed and allowed < max(speed, CRAWL):
            speed, cause = allowed if allowed >= CRAWL else 0.0, "obstacle"
        if turn and not senses.free_to_turn[turn < 0]:
            return STOP, "obstacle"
        return (speed, turn), cause
