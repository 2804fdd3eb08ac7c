"""Plain drivers, for tests of the simulator itself."""

import math

from caql_ros.motion.unicycle import wrap


class Steady:
    """Always gives one command, and keeps all that it is shown."""

    def __init__(self, scenario, name, command=(0.0, 0.0)):
        self.scenario, self.command = scenario, command
        self.views, self.scans = [], []

    def drive(self, now, poses, goals, scan):
        self.views.append(poses)
        self.scans.append(scan)
        return self.command


class Straight:
    """Heads for its goal through whatever is in the way."""

    def __init__(self, scenario, name):
        self.index = scenario.index(name)

    def drive(self, now, poses, goals, scan):
        x, y = goals[self.index] - poses[self.index, :2]
        if not math.hypot(x, y) > 0.05:
            return 0.0, 0.0
        error = wrap(math.atan2(y, x) - poses[self.index, 2])
        return (1.0 if abs(error) < 0.4 else 0.0), 2 * error


def play(simulation, seconds, goals=None):
    end = simulation.now + seconds - 1e-6
    while simulation.now < end:
        simulation.tick(simulation.world.scenario.goals if goals is None else goals)
    return simulation
