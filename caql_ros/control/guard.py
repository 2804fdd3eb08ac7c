"""The rules by which one robot's guard passes its agent's command, or stops the robot."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from caql_ros.control.braking import braking_distance, in_the_way
from caql_ros.control.messages import DRIVING, ENDED, Status, Step
from caql_ros.control.tuning import Tuning
from caql_ros.motion.unicycle import STOP, Command, Pose, clamp
from caql_ros.sensing.senses import Senses
from caql_ros.world.scenario import Scenario

STEP_TIMEOUT = 1.5  # s. The hub repeats the step less often than the poses.
TEAMMATE_REACTION = 0.3  # s for which a teammate is taken to keep its velocity after its pose arrives.
SCAN_AGE = 0.1  # s. A lidar takes up to 0.2 s to go round, so an echo is this old on average when it arrives.
LEAST_GAP = 0.015  # m that a robot leaves to any echo, even where a wall or a teammate should be.


class Guard:
    """Decides once a tick, on its own clock. What it hears between two ticks counts as being as old as the first."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self.scenario, self.index = scenario, index
        self.robot = scenario.robots[index]
        self.tuning = Tuning(**scenario.ros)
        self.step: Step | None = None
        self.status = Status(scenario.digest, 0.0)
        self._step_time = self._wanted_time = -math.inf
        self._wanted = STOP
        self._fault = ""
        self._team = deque([(-math.inf, np.full((len(scenario.robots), 2), np.nan))], maxlen=5)

    def hear_step(self, step: Step) -> None:
        """Take the hub's state. A new arming clears a fault."""
        if self.step and (step.run, step.arming) != (self.step.run, self.step.arming):
            self._fault = ""
        self.step, self._step_time = step, self.status.time

    def hear_team(self, positions: np.ndarray) -> None:
        """Take every robot's live position, (N, 2) with NaN where one is stale."""
        if len(positions) == len(self.scenario.robots):
            self._team.append((self.status.time, positions))

    def hear_command(self, command: Command, answers: float) -> None:
        """Take the agent's answer to the status of time `answers`, so that a late command is as stale as it is."""
        if all(map(math.isfinite, command)) and answers <= self.status.time + 1e-6:
            model = self.robot.model
            self._wanted = max(0.0, clamp(command[0], model.max_speed)), clamp(command[1], model.max_turn_rate)
            self._wanted_time = answers

    def live_run(self, now: float) -> str:
        """The id of the run that the hub is heard to hold, or "" if it has ended or the hub is silent."""
        step = self.step
        return step.run if step and step.phase not in ENDED and now - self._step_time <= STEP_TIMEOUT else ""

    def positions(self) -> np.ndarray:
        """Where the robots are, (N, 2). A dropped one that has gone silent stays where it was last seen."""
        positions = self._team[-1][1].copy()
        if self.step and self.step.scenario == self.scenario.digest:
            for k, pose in enumerate(self.step.poses):
                if not self.step.active[k] and np.isnan(positions[k]).any():
                    positions[k] = pose[:2]
        return positions

    def tick(self, now: float, senses: Senses) -> Status:
        """Decide what the base is sent: the status's `command`."""
        step, before = self.step, self.status.command
        pose = senses.pose if senses.pose is not None and all(map(math.isfinite, senses.pose)) else None
        armed = step is not None and step.armed and step.scenario == self.scenario.digest
        if armed:
            self._fault = self._fault or senses.fault
        status = Status(self.scenario.digest, now, pose, fault=self._fault, health=senses.health, unrest=senses.unrest)
        status.hold = senses.hold or self._hold(now, pose)
        status.armed = armed and not self._fault and now - self._step_time <= STEP_TIMEOUT
        if step:
            status.run, status.arming, status.revision = step.run, step.arming, step.revision
        if pose is not None and status.armed and not status.hold and self._team_is_driving(now):
            if self._wanted[0] > 0:
                speed = max(self._wanted[0], before[0])
                distance = braking_distance(speed, self.robot.model)
                status.stop = in_the_way(self.scenario, self.index, pose, distance, self._paths(now))
                too_near = senses.clear_ahead < distance + speed * SCAN_AGE + LEAST_GAP
                status.blocked = not status.stop and (too_near or senses.free_ahead < self._room_needed())
            if self._wanted[1] and not status.stop:
                status.blocked |= not senses.free_to_turn[self._wanted[1] < 0]
            if not (status.stop or status.blocked):
                status.command = self._wanted
        self.status = status
        return status

    def awaited(self) -> str:
        """What this robot waits for, for someone who watches its own log; "" while it may drive."""
        step, status = self.step, self.status
        if step is None or status.time - self._step_time > STEP_TIMEOUT:
            hub = "no hub on /team/step. Start `caql run --backend real`, with the same ROS_DOMAIN_ID"
        elif step.scenario != status.scenario:
            hub = f"the hub runs another scenario (hash {step.scenario[:8]}, not {status.scenario[:8]})"
        else:
            return (step.why or status.fault or status.hold) if step.active[self.index] else "it has been dropped"
        return "; ".join(filter(None, [status.hold, hub]))

    def _hold(self, now: float, pose: Pose | None) -> str:
        if pose is None:
            return "its pose is not a finite number"
        if self.scenario.floor.distance(np.array([pose[:2]]))[0] < self.robot.model.radius / 2:
            return f"its pose ({pose[0]:.2f}, {pose[1]:.2f}) is in a wall or off the floor"
        if now - self._wanted_time > self.tuning.timeout:
            return "its agent is starting or silent"
        return ""

    def _team_is_driving(self, now: float) -> bool:
        assert self.step is not None
        heard, positions = self._team[-1]
        return (
            self.step.phase == DRIVING
            and self.step.active[self.index]
            and now - heard <= self.tuning.timeout
            and bool(np.isfinite(positions[self.step.active]).all())
        )

    def _room_needed(self) -> float:
        """Sized for full speed, so that a robot does not creep up on a person."""
        return braking_distance(self.robot.model.max_speed, self.robot.model) + self.robot.margin

    def _paths(self, now: float) -> np.ndarray:
        """Each robot's position, and where its present velocity takes it before it could stop: (N, 2, 2)."""
        (then, earlier), (heard, _) = self._team[0], self._team[-1]
        positions = self.positions()
        velocity = np.nan_to_num(positions - earlier) / max(heard - then, 0.1)
        return np.stack([positions, positions + velocity * (now - heard + TEAMMATE_REACTION)], axis=1)
