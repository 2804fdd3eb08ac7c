"""One robot's whole behaviour.

poses, goals, scan -> quantize -> Q of the near group -> ABAP -> move -> follow -> guard -> base
                        ^                                                   |
                        +---- learn: seconds taken, ways blocked, plays seen
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.coordination.encounters import COORDINATORS
from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.motion.follower import Follower
from caql_ros.motion.unicycle import STOP, Command
from caql_ros.pilot import memory
from caql_ros.pilot.lookout import Lookout
from caql_ros.pilot.navigator import Navigator
from caql_ros.pilot.policy import DEFAULT_LEARNER, Policy, memory_of, own_team
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.pilot.step_policy import StepPolicy
from caql_ros.safety.speed_limit import CollisionGuard
from caql_ros.safety.stop_count import StopCount
from caql_ros.team.policy_file import pack_team
from caql_ros.world.scenario import Scenario


class Pilot:
    """Drives the robot `name` of a scenario. It sees the shared poses and goals, and tells no teammate anything.

    Parameters
    ----------
    seed : seeds ABAP's samples.
    learn : with False it keeps to the floor plan's costs. It still avoids what it sees, and ABAP still remembers plays.
    coordinator : "abap", or a baseline: "central" (argmax) or "uncoordinated".
    policy : a policy file, a checkpoint or a loaded `Team` to start from. It takes a copy. Where the learner is not the
        default one, that learner picks the moves, through `step_policy`.
    """

    def __init__(
        self,
        scenario: Scenario,
        name: str,
        seed: int = 0,
        learn: bool = True,
        coordinator: str = "abap",
        policy: Policy = None,
    ) -> None:
        if scenario.is_points:
            raise InputError(
                f"{scenario.name}: points cannot be driven. Give each robot a model, such as `model: burger`."
            )
        if coordinator not in COORDINATORS:
            raise InputError(f"unknown coordinator {not_one_of(coordinator, COORDINATORS)}")
        self.scenario, self.index = scenario, scenario.index(name)
        self._guard = CollisionGuard(scenario, self.index)
        self._lookout = Lookout(scenario, self.index)
        self._follower = Follower(scenario, self.index)
        rng = np.random.default_rng([seed, 2, self.index])
        self._navigator = Navigator(scenario, self.index, self._follower, learn, coordinator, rng)
        self._shapes = (len(scenario.robots), 3), (len(scenario.robots), 2)
        self._now, self._hold = -math.inf, "it has no pose yet"
        self._set_back = 0.0
        self._stops = StopCount(scenario.robots[self.index].model)
        self.team = own_team(policy, scenario, seed, coordinator)
        if learned := memory_of(self.team, name):
            self.restore(learned)
        self.step_policy: StepPolicy | None = None
        if self.team.learner_name != DEFAULT_LEARNER:
            self.step_policy = StepPolicy(self.team.agents[self.index], self._guard, self._follower, learn)

    def drive(self, now: float, poses: ArrayLike, goals: ArrayLike, scan: ArrayLike | None = None) -> Command:
        """The speed (m/s) and turn rate (rad/s) for the base, as the guard passes them. Call it 20 times a second.

        Parameters
        ----------
        now : seconds, from any origin.
        poses : (N, 3) x, y and heading, in the scenario's order. A row of NaN is stale; one of inf has left the floor.
        goals : (N, 2). Any may change at any call. A row of NaN is an idle robot.
        scan : None, or new ranges from the robot's centre, evenly spaced anticlockwise from straight ahead.
        """
        poses, goals = np.asarray(poses, float), np.asarray(goals, float)
        if (poses.shape, goals.shape) != self._shapes:
            count = len(self.scenario.robots)
            raise InputError(f"poses must be ({count}, 3) and goals ({count}, 2), not {poses.shape} and {goals.shape}")
        if not math.isfinite(now):
            raise InputError(f"`now` must be a number of seconds, not {now}")
        # Everything that it remembers is dated, so a clock that is set back must not take it back in time.
        self._set_back = max(self._set_back, self._now - now)
        now += self._set_back
        guard, self._now = self._guard, now
        guard.observe(now, poses)
        if scan is not None and not guard.blind:
            self._read_scan(now, np.asarray(scan, float))
        self._hold = self._why_hold(now)
        if self._hold:
            return guard.limit(STOP)
        if self.step_policy:
            self.step_policy.steer(now, goals, self.goal_heading)
        else:
            self._navigator.steer(now, guard.own, guard.team, goals)
        wanted = self._follower.command(guard.own, self._lookout.things)
        command = guard.limit(wanted, self._lookout.echoes)
        stopped = bool(guard.cause) and command[0] == 0
        if stopped:
            self._follower.slide_along(guard.in_the_way)
        self._stops.tick(stopped, guard.own.velocity[0])
        return command

    @property
    def guard_stops(self) -> int:
        """How often its guard has brought it to a stop against its command."""
        return self._stops.total

    @property
    def status(self) -> PilotStatus:
        """What it is doing."""
        if self._hold:
            return PilotStatus(Activity.HOLDING, self._hold)
        return self.step_policy.status if self.step_policy else self._navigator.status(self._guard.own)

    @property
    def goal_heading(self) -> float | None:
        """How to face once at the goal, in radians; None if any way will do."""
        return self._navigator.goal_heading

    @goal_heading.setter
    def goal_heading(self, heading: float | None) -> None:
        self._navigator.goal_heading = heading

    def keep_out(self, boxes: ArrayLike) -> None:
        """Replace the run's keep-out areas (B, 4). Every Pilot of a team must be given the same ones."""
        areas = np.array(boxes, float).reshape(-1, 4)
        self._navigator.experience.set_keep_out(areas)
        if self.step_policy:
            self.step_policy.keep_out = areas

    def sent(self, command: Command) -> None:
        """Say what the base was really sent, where something outside the Pilot changed its last command."""
        self._guard.own.command = command

    def memory(self) -> dict[str, np.ndarray]:
        """A copy of all that it has learned."""
        return memory.pack(self._navigator.experience, self._navigator.encounters)

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take up what `memory` gave, on this floor or on one that has been edited a little."""
        memory.unpack(arrays, self._navigator.experience, self._navigator.encounters)

    def checkpoint(self) -> dict[str, np.ndarray]:
        """A copy of its policy with all that it has learned since, for `team.policy_file.write_policy`."""
        self.team.memories = {self.scenario.names[self.index]: self.memory()}
        return pack_team(self.team)

    def _read_scan(self, now: float, ranges: np.ndarray) -> None:
        own, experience = self._guard.own, self._navigator.experience
        things = self._lookout.read(now, ranges, own, self._guard.team)
        if things is not None:
            experience.changed |= experience.blockages.observe(now, own.point, own.heading, ranges, things)

    def _why_hold(self, now: float) -> str:
        team = self._guard.team
        if team.unplaced:
            unseen = np.flatnonzero(np.isnan(team.points) & ~team.gone)
            return "it has never had a pose of " + ", ".join(self.scenario.names[k] for k in unseen)
        if self._guard.blind:
            return "its own pose is stale"
        return "its scans have stopped, or show nothing" if self._lookout.blind(now) else ""
