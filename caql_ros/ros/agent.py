"""One robot's agent: decides its own move from the shared snapshot, drives it, and reports it."""

from __future__ import annotations

import math

import numpy as np
from geometry_msgs.msg import TwistStamped
from std_msgs.msg import String

from caql_ros.control.controller import Move, plan_line
from caql_ros.control.messages import DRIVING, ENDED, Report, Status, Step
from caql_ros.motion.unicycle import STOP, Command, Pose
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings
from caql_ros.ros.study import Study
from caql_ros.world.floor import WAIT

REPEAT = 0.3  # s between repeats of a report.
ASTRAY = 0.1  # m. Further than this from its snapshot, the robot has moved in this step before the agent started.


class AgentNode(RunNode):
    """Answers each status of its guard with a command. It stays silent until it has a policy."""

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__("agent", settings, name)
        self._index = self.scenario.index(name)
        self._robot = self.scenario.robots[self._index]
        self._rng = np.random.default_rng([settings.seed, self._index])
        self._study: Study | None = None
        self._step: Step | None = None
        self._move: tuple[Move, Report] | None = None
        self._reported = -math.inf
        self._raw = TwistStamped()
        self._commands = self.create_publisher(TwistStamped, protocol.RAW, protocol.RELIABLE)
        self._report = protocol.sender(self, protocol.REPORT)
        self._awaiting_policy = self.create_timer(0.05, self._load)

    def close(self) -> None:
        """Keep what has been learned."""
        if self._study:
            self.read_inbox()  # The last step's outcome may be waiting.
            self._study.close()

    def _load(self) -> None:
        if self.settings.policy or self.settings.policy_file.exists():
            self.destroy_timer(self._awaiting_policy)
            self._study = Study(self.settings, self._robot.name, self.get_logger())
            hear_step = protocol.decoder(self, protocol.STEP, Step, self._hear_step)
            self.subscribe_quietly(String, protocol.STEP, hear_step, protocol.LATEST)
            protocol.listen(self, protocol.STATUS, Status, self._answer)

    def _hear_step(self, step: Step) -> None:
        assert self._study
        if step.scenario != self.scenario.digest or not step.poses:
            return
        known, self._step = self._step, step
        if known is None or (step.run, step.step) != (known.run, known.step):
            self._move, self._reported = None, -math.inf
            self._study.begin(step)
        if step.phase in ENDED:
            self._study.save()

    def _answer(self, status: Status) -> None:
        self.read_inbox()
        self._raw.twist.linear.x, self._raw.twist.angular.z = map(float, self._drive(status))
        self._raw.header.stamp = protocol.stamp(status.time)
        self._commands.publish(self._raw)

    def _drive(self, status: Status) -> Command:
        assert self._study
        step = self._step
        if step is None or step.phase != DRIVING or not step.active[self._index] or status.pose is None:
            return STOP
        self._move = self._move or self._choose(step, status.pose)
        if self._move is None:
            return STOP
        move, report = self._move
        command = move.command(status)
        if move.finished and status.time - self._reported >= REPEAT:
            self._reported = status.time
            report.cut, report.stop, report.problem = report.cut or move.cut, move.stop, self._study.problem
            self._report(report)
        return command

    def _choose(self, step: Step, pose: Pose) -> tuple[Move, Report] | None:
        assert self._study
        astray = math.dist(pose[:2], step.poses[self._index][:2]) > ASTRAY
        choice = (WAIT, WAIT) if astray else self._study.decide(step)
        if choice is None:
            return None
        line = plan_line(self.scenario.floor, self._robot, pose, choice[0], self._rng.uniform(*self._robot.step))
        return Move(line, self._robot.model), Report(step.run, step.step, *choice, cut=astray)


if __name__ == "__main__":
    run_node(AgentNode)
