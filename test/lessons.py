"""Small scenes in which a robot has something to learn. The tests and `benchmarks/learning.py` share them."""

import cmath
from dataclasses import replace

import numpy as np

from caql_ros import Pilot, parse_scenario
from caql_ros.motion.unicycle import STOP, wrap
from caql_ros.safety.speed_limit import CollisionGuard
from caql_ros.simulation.loop import Simulation
from caql_ros.simulation.views import Link

# A ring round a block. The way south of it is 4.8 m, and cannot be seen from either end. The way north is 6.8 m.
RING = {"size": [4, 3.4], "obstacles": [[0.8, 0.8, 3.2, 2.6]]}
RING_ENDS = [0.4, 1.2], [3.6, 1.2]
SOUTH_DOOR, SOUTH_FLOOR = [1.95, 0, 2.05, 0.8], [0, 0, 4, 0.8]


def scene(world, *trips, **rehearsal):
    """A Burger for each (start, goal)."""
    robots = [{"name": "ab"[k], "model": "burger", "start": a, "goal": b} for k, (a, b) in enumerate(trips)]
    for robot in robots:
        robot["heading"] = 90 * round(cmath.phase(complex(*robot["goal"]) - complex(*robot["start"])) / (np.pi / 2))
    return parse_scenario({"world": world, "robots": robots, "rehearsal": rehearsal})


def with_wall(world, box):
    return {**world, "obstacles": [*world.get("obstacles", []), box]}


class Shuttle:
    """Robots that go to their goals and back. Each is a Pilot with these `options`, unless it is `scripted`."""

    def __init__(self, scenario, seed=0, noise=0.01, memories=(), scripted=None, **options):
        def driver(briefing, name):
            return scripted(briefing) if scripted and name == "b" else Pilot(briefing, name, seed, **options)

        self.scenario, self.simulation = scenario, Simulation(scenario, driver, seed, Link(noise=noise))
        self.pilot, self._ends = self.simulation.drivers[0], [scenario.goals, scenario.starts]
        for pilot, memory in zip(self.simulation.drivers, memories, strict=False):
            if memory:
                pilot.restore(memory)

    @property
    def memories(self):
        return [driver.memory() for driver in self.simulation.drivers if isinstance(driver, Pilot)]

    @property
    def pose(self):
        return self.simulation.world.poses[0]

    def trip(self, limit=150, watch=lambda: None):
        """The robots' mean seconds to their goals; `limit` for one that did not get there."""
        simulation, goals = self.simulation, self._ends[0]
        began, seconds = simulation.now, np.full(len(goals), float(limit))
        while seconds.max() == limit and simulation.now - began < limit:
            simulation.tick(goals)
            watch()
            there = self.scenario.at_goal(simulation.world.poses[:, :2], goals)
            seconds = np.where(there, np.minimum(seconds, simulation.now - began), limit)
        assert not simulation.contacts
        self._ends.reverse()
        self.seconds = seconds
        return float(seconds.mean())

    def mean_of(self, trips, after=0):
        return float(np.mean([self.trip() for _ in range(after + trips)][after:]))


def a_box(seed):
    """A room, a trip across it, and a box on the way."""
    depth, left, right = np.random.default_rng(seed).uniform([0.2, 0.1, 0.1], [0.8, 0.6, 0.6]).tolist()
    return {"size": [5.6, 2.8]}, ([0.4, 1.4], [5.2, 1.4]), [4.7 - depth, 1.4 - right, 4.7, 1.4 + left]


def a_shut_door(seed):
    """A wall with two doors, a trip through the near one, and that one's leaf."""
    x, other = np.random.default_rng(seed).uniform([3.9, 2.0], [4.3, 3.2]).tolist()
    walls = [[x, 0, x + 0.1, 0.5], [x, 1.3, x + 0.1, other], [x, other + 0.7, x + 0.1, 4]]
    return {"size": [5.4, 4], "obstacles": walls}, ([0.3, 0.9], [5.0, 0.9]), [x, 0.5, x + 0.1, 1.3]


def seconds_behind_one_that_knew(world, trip, box, seed=0, lidar=True):
    """Against a robot that has the box on its map from the pose at which the box comes within the lidar's range."""
    run, seen = Shuttle(scene(world, trip, boxes=[box], lidar=lidar), seed), []
    seconds = run.trip(
        watch=lambda: seen.append((run.simulation.now, run.pose)) if box[0] - run.pose[0] > 3.5 else None
    )
    when, (x, y, heading) = seen[-1] if seen else (0, (*trip[0], 0))
    informed = scene(with_wall(world, box), ([float(x), float(y)], trip[1]))
    informed = replace(informed, robots=(replace(informed.robots[0], heading=heading),))
    return seconds - when - Shuttle(informed, seed).trip()


def ring(**rehearsal):
    return scene(RING, RING_ENDS, **rehearsal)


def north_way_seconds(seed=0):
    """A trip of a robot whose map has the south way walled up. It has come from the other end, as on a later trip."""
    return Shuttle(scene(with_wall(RING, SOUTH_DOOR), RING_ENDS), seed).mean_of(1, after=1)


CORRIDOR = {"size": [4, 1]}
SWAP = ([0.5, 0.5], [3.5, 0.5]), ([3.5, 0.5], [0.5, 0.5])
CROSSROADS = {"size": [2.8, 2.8], "obstacles": [[x, y, x + 1.1, y + 1.1] for x in (0, 1.7) for y in (0, 1.7)]}
CROSSING = ([0.3, 1.4], [2.5, 1.4]), ([1.4, 0.3], [1.4, 2.5])
DOORWAY = {"size": [4, 2], "obstacles": [[1.95, 0, 2.05, 0.7], [1.95, 1.3, 2.05, 2]]}
THROUGH = ([0.5, 1], [3.5, 1]), ([3.5, 1], [0.5, 1])


class KeepsLeft:
    """Robot b, scripted: it takes its left side once robot a is within `sight` metres, and never gives way."""

    def __init__(self, scenario, sight):
        self._guard, self._sight = CollisionGuard(scenario, 1), sight
        self._aside = scenario.floor.bounds[3] / 2 - 0.22

    def drive(self, now, poses, goals, scan):
        guard = self._guard
        guard.observe(now, poses)
        here, target = guard.own.point, complex(*goals[1])
        forward = np.sign((target - here).real)
        if -0.1 < (guard.team.points[0] - here).real * forward < self._sight:
            target = complex(here.real + 0.3 * forward, target.imag + self._aside * forward)
        off_course = wrap(cmath.phase(target - here) - guard.own.heading)
        return guard.limit((float(abs(off_course) < 1), 4 * off_course) if abs(target - here) > 0.03 else STOP)


def seconds_lost_in_encounters(world, trips, coordinator, count, seed=0, sight=None):
    """The seconds that the Pilots lose in each of `count` encounters, against their trips alone, with 2 cm of noise.

    Each encounter begins from the starts, and the robots keep what they have learned. With `sight`, b keeps left.
    """
    alone = [Shuttle(scene(world, trip), seed, 0.02).trip() for trip in trips[: 1 if sight else 2]]
    scenario, memories, lost = scene(world, *trips), [None, None], []
    scripted = sight and (lambda briefing: KeepsLeft(briefing, sight))
    for number in range(count):
        run = Shuttle(scenario, seed * count + number, 0.02, memories, scripted, coordinator=coordinator)
        run.trip(60)
        lost.append(float(sum(run.seconds[: len(alone)] - alone)))
        memories = run.memories
    return lost
