"""Driving by a learner of whole steps: `online`, `phased` or an outside one.

Such a learner is trained in the step simulator, where all robots move at once. Here no robot waits for another. Each
asks for its next move just before its last one ends, so that a repeated move is one run, and reads its teammates'
moves from how far they have gone meanwhile.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from caql_ros.errors import InputError
from caql_ros.motion.follower import ARRIVED, Follower
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.safety.speed_limit import STALE, CollisionGuard, braking_distance
from caql_ros.team.agent import Agent
from caql_ros.world.floor import MOVE_NAMES, WAIT, box_distance
from caql_ros.world.steps import Steps

STAND = 0.5  # s that a step lasts if it goes nowhere: enough for a teammate's move to show.
SHIFTED = 0.05  # m. A robot that has gone less far has waited, as far as a noisy pose can tell.
SPARE = 1.0  # s beyond those of a half turn without coming nearer, after which a step counts as cut short.
_IDLE = PilotStatus(Activity.IDLE)


@dataclass
class _Step:
    """One of this robot's steps. Positions are (N, 2), and this robot's own is where its last step was meant to end."""

    before: np.ndarray
    move: int
    play: int
    end: complex
    ends_at: float
    """When a step that goes nowhere is over, or any other is given up unless the robot comes nearer."""
    goes: bool
    nearest: float = math.inf


class StepPolicy:
    """Gives one robot's `Follower` its route.

    Attributes
    ----------
    keep_out : (B, 4) the run's keep-out areas.
    explore : how many more steps the learner's exploring policy drives.
    refits : whether the learner's heavy work is done here. A node that has a thread for that turns it off.
    """

    def __init__(self, agent: Agent, guard: CollisionGuard, follower: Follower, learn: bool) -> None:
        self.agent, self._guard, self._follower, self._learn = agent, guard, follower, learn
        self.keep_out = np.empty((0, 4))
        self.explore, self.refits = 0, True
        self._scenario, self._index = agent.scenario, agent.index
        self._robot = robot = agent.scenario.robots[agent.index]
        # The next move is asked for this far before a step's end, where the follower has not yet begun to brake.
        self._lead = ARRIVED + braking_distance(robot.model.max_speed, robot.model)
        self._patience = math.pi / robot.model.max_turn_rate + SPARE
        self._step: _Step | None = None
        self._aimed_at: tuple[np.ndarray, np.ndarray] | None = None
        self._refusal = ""
        self.status = _IDLE

    def steer(self, now: float, goals: np.ndarray, heading: float | None) -> None:
        """Call it at every tick, once the guard has seen the poses. `heading` is how to face at the goal."""
        if self._step and not self._is_over(self._step, now):
            return
        last, self._step = self._step, None
        positions, active = self._view(goals)
        rolls_on = False
        if last:
            rolls_on = last.goes and abs(last.end - self._guard.own.point) <= self._lead
            if rolls_on:
                positions[self._index] = last.end.real, last.end.imag
            self._observe(last, positions, was_cut=last.goes and not rolls_on)
        if active[self._index]:
            self._aim(np.where(active[:, None], goals, positions), active)
        if self._refusal or not active[self._index]:
            self._follower.follow([])
            self.status = PilotStatus(Activity.NO_WAY, self._refusal) if active[self._index] else _IDLE
            return
        self._begin(now, positions, active, self._follower.route[-2:-1] if rolls_on else [], heading)

    def _view(self, goals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions (N, 2), and which robots are under way. The others are obstacles to a learner."""
        team = self._guard.team
        points = team.points.copy()
        points[self._index] = self._guard.own.point
        # A learner has a seat for every robot, so one that has left the floor is put at its start.
        positions = np.where(np.isfinite(points)[:, None], np.c_[points.real, points.imag], self._scenario.starts)
        return positions, np.isfinite(goals).all(1) & (team.silent_for <= STALE) & ~team.gone

    def _aim(self, goals: np.ndarray, active: np.ndarray) -> None:
        if self._aimed_at and (active == self._aimed_at[1]).all():
            shifts = np.abs(goals - self._aimed_at[0]).max(1)
            if (shifts <= np.where(active, 0, SHIFTED)).all():
                return
        self._aimed_at, self._refusal = (goals, active), ""
        try:
            self.agent.learner.aim(goals, active)
        except InputError as error:
            self._refusal = f"{self._robot.name} has not learned the way: {error}"

    def _begin(
        self, now: float, positions: np.ndarray, active: np.ndarray, behind: list[complex], heading: float | None
    ) -> None:
        """Choose a move at `positions`, and set off. `behind` is the start of the leg that is still being driven."""
        floor, index, goals = self._scenario.floor, self._index, self.agent.learner.goals
        decision = self.agent.decide(positions[None], explore=self.explore > 0)
        move, play, start = int(decision.move[0]), int(decision.play[0]), complex(*positions[index])
        length = self._length(positions[index], move)
        end, face = start + length * complex(*floor.directions[move]), None
        activity = Activity.DRIVING if length > SHIFTED else Activity.WAITING
        # A learner's task ends when all are near their goals, and it knows no move shorter than a step.
        home = self._scenario.at_goal(positions, goals)
        if not self.explore and home[index] and (move == WAIT or home[active].all()):
            move, play, end, face = WAIT, WAIT, complex(*goals[index]), heading
            activity = Activity.ARRIVED if self._is_at(end, heading) else Activity.DRIVING
        goes = move != WAIT and length > SHIFTED
        self._step = _Step(positions, move, play, end, now + (self._patience if goes else STAND), goes)
        self._follower.follow([*behind, start, end], face)
        text = f"its learner chooses {MOVE_NAMES[move]}" if activity != Activity.ARRIVED else ""
        self.status = PilotStatus(activity, text, MOVE_NAMES[move], ((end.real, end.imag),))
        self.explore = max(self.explore - 1, 0)

    def _length(self, start: np.ndarray, move: int) -> float:
        """How far a move goes: up to a wall, and nowhere into a keep-out area or against a one-way lane."""
        scenario, clearance = self._scenario, self._robot.clearance
        # The length is drawn as in the step simulator, because that is the motion that was learned.
        length = float(scenario.floor.reach(start, move, clearance, self.agent.rng.uniform(*self._robot.step)))
        direction = scenario.floor.directions[move]
        against = [
            box for box, heading in scenario.one_way if direction @ (math.cos(heading), math.sin(heading)) < -0.1
        ]
        ends = np.array([start, start + length * direction])
        before, after = box_distance(ends, self.keep_out)
        enters = (after < np.minimum(before, clearance)).any()
        return 0.0 if enters or not box_distance(ends, np.reshape(against, (-1, 4))).all() else length

    def _is_at(self, goal: complex, heading: float | None) -> bool:
        own = self._guard.own
        return abs(own.point - goal) < SHIFTED and (heading is None or not any(own.command))

    def _is_over(self, step: _Step, now: float) -> bool:
        left = abs(step.end - self._guard.own.point)
        if step.goes and left < step.nearest - ARRIVED:
            step.nearest, step.ends_at = left, now + self._patience
        return now >= step.ends_at or (step.goes and left <= self._lead)

    def _observe(self, step: _Step, after: np.ndarray, was_cut: bool) -> None:
        """Tell the agent of a step that is over. A teammate's guard and virtual play cannot be seen."""
        cut = (np.arange(len(after)) == self._index) & was_cut
        moves = moves_seen(after - step.before, self._scenario.floor.directions)
        plays = moves.copy()
        moves[self._index], plays[self._index] = step.move, step.play
        if not self._learn:
            self.agent.remember(step.before[None], plays[None])
            return
        self.agent.observe(Steps(*(part[None] for part in (step.before, moves, after, cut, plays))))
        if self.refits and self.agent.learner.due:
            self.agent.learner.refit()


def moves_seen(shifts: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """(N,): the move that best explains how far each robot has gone, `shifts` (N, 2)."""
    along = shifts @ directions[:WAIT].T
    return np.where(along.max(1) > SHIFTED, along.argmax(1), WAIT)
