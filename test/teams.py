"""Teams of Pilots on floors that are drawn as text."""

import math

from caql_ros import Pilot, parse_scenario
from caql_ros.simulation.loop import Simulation

CELL = 0.6


def drawn(starts, goals, models=None, cell=CELL, **keys):
    """A scenario from two pictures of one floor: `#` is a wall, and a letter is a robot's start, or its goal."""
    starts, goals = starts.split(), goals.split()

    def find(rows, wanted):
        return {
            (mark, column, len(rows) - 1 - row)
            for row, line in enumerate(rows)
            for column, mark in enumerate(line)
            if wanted(mark)
        }

    def centres(rows):
        return {mark: [(x + 0.5) * cell, (y + 0.5) * cell] for mark, x, y in find(rows, str.isalpha)}

    walls = [[x * cell, y * cell, (x + 1) * cell, (y + 1) * cell] for _, x, y in sorted(find(starts, "#".__eq__))]
    robots = [
        {"name": name, "model": (models or {}).get(name, "burger"), "start": start, "goal": centres(goals)[name]}
        for name, start in sorted(centres(starts).items())
    ]
    world = {"size": [len(starts[0]) * cell, len(starts) * cell], "obstacles": walls}
    return parse_scenario({"world": world, "robots": robots, **keys})


def pilots(scenario, seed=0, **options):
    """A simulation in which each robot has its own Pilot, and its own late and noisy view."""
    return Simulation(scenario, lambda floor, name: Pilot(floor, name, seed=seed), seed, **options)


def drive_until(simulation, goals, done, limit):
    """The simulated seconds until `done()`, or infinity. Nothing may touch on the way."""
    start = simulation.now
    while not done() and simulation.now - start < limit:
        simulation.tick(goals)
    assert simulation.contacts == 0
    return simulation.now - start if done() else math.inf


def lap(simulation, scenario, limit, goals=None):
    """The simulated seconds until all robots are at their goals at once, or infinity."""
    goals = scenario.goals if goals is None else goals
    return drive_until(simulation, goals, lambda: scenario.at_goal(simulation.world.poses[:, :2], goals).all(), limit)
