"""A learner from outside the package, whose robots head for their goals and ignore each other."""

import numpy as np

from caql_ros.learning.base import Learner, Stage


class Beeline(Learner):
    def stage(self, positions, robot):
        ends = positions[:, robot, None] + 0.2 * self.scenario.floor.directions
        return Stage(np.full((len(positions), 1), robot), -10 * np.linalg.norm(ends - self.goals[robot], axis=-1))
