"""Jobs as real Pilots drive them, each with its own late and noisy view."""

import math

import numpy as np
import pytest

from caql_ros import Pilot, parse_scenario
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.simulation.loop import Simulation

TWO_DOORS = {"size": [5, 4], "obstacles": [[2.4, 0, 2.6, 0.6], [2.4, 1.4, 2.6, 2.8], [2.4, 3.6, 2.6, 4]]}
NEAR_DOOR, FAR_DOOR = [2.2, 0.6, 2.8, 1.4], [2.2, 2.8, 2.8, 3.6]


class Team:
    def __init__(self, starts, **keys):
        robots = [{"name": f"r{k}", "model": "burger", "start": start} for k, start in enumerate(starts)]
        places = {"west": [1, 1, 135], "east": [4, 1, -90]}
        scenario = parse_scenario({"world": TWO_DOORS, "places": places, "robots": robots, **keys})
        self.simulation, self.dispatcher = Simulation(scenario, Pilot), Dispatcher(scenario)
        self.send = self.dispatcher.submit

    def finish(self, *jobs):
        """The true poses, (ticks, N, 3), until these jobs have ended."""
        simulation, dispatcher, poses = self.simulation, self.dispatcher, []
        while not all(job.ended for job in jobs):
            dispatcher.tick(simulation.now, simulation.reported, [pilot.status for pilot in simulation.drivers])
            for pilot, heading in zip(simulation.drivers, dispatcher.headings, strict=True):
                pilot.goal_heading = heading
                pilot.keep_out(dispatcher.keep_out_boxes)
            simulation.tick(dispatcher.goals)
            poses.append(simulation.world.poses.copy())
        assert simulation.contacts == 0
        return np.array(poses)


def enters(poses, box):
    return bool(((poses[..., :2] > box[:2]) & (poses[..., :2] < box[2:])).all(-1).any())


def test_three_robots_take_turns_at_one_place_and_each_arrives_exactly():
    team = Team([[0.5, 3], [4.5, 3], [4, 2]], goal_tolerance=0.05)
    waiting = [team.send([("west", 4)], f"r{k}") for k in (0, 2, 1)]
    for job in waiting:
        poses = team.finish(job)[:, int(job.robot[1])]
        assert job.state == "done"
        assert np.hypot(*(poses[-80:, :2] - 1).T).max() < 0.05
        assert math.degrees(math.remainder(poses[-1, 2], math.tau)) == pytest.approx(135, abs=5)


def test_an_idle_robot_in_the_only_door_steps_aside():
    team = Team([[1, 1], [2.5, 1]])
    team.dispatcher.keep_out("far door", FAR_DOOR)
    job = team.send(["east"], "r0")
    assert not enters(team.finish(job), FAR_DOOR)
    assert (job.state, job.seconds < 40) == ("done", True)


def test_a_keep_out_area_is_driven_round_until_it_is_lifted():
    team = Team([[1, 1]])
    team.dispatcher.keep_out("spill", NEAR_DOOR)
    assert not enters(team.finish(there := team.send(["east"])), NEAR_DOOR)
    team.dispatcher.keep_out("spill", None)
    assert enters(team.finish(back := team.send(["west"])), NEAR_DOOR)
    assert (there.state, back.state) == ("done", "done")


def test_a_job_that_is_shut_off_fails_and_says_why():
    team = Team([[1, 1]])
    team.dispatcher.keep_out("wall", [2, 0, 3, 4])
    team.finish(job := team.send(["east"]))
    assert (job.state, job.reason, "r0" in job.text) == ("failed", "no_way", True)


def test_a_one_way_lane_is_driven_one_way_and_a_slow_zone_slowly():
    team = Team(
        [[1, 1]], one_way=[{"box": NEAR_DOOR, "heading": "east"}], slow_zones=[{"box": NEAR_DOOR, "speed": 0.1}]
    )
    there = team.finish(team.send(["east"]))[:, 0, :2]
    in_door = there[np.abs(there[:, 0] - 2.5) < 0.25]
    assert np.hypot(*np.diff(in_door, axis=0).T).max() / 0.05 == pytest.approx(0.1, abs=0.01)
    assert not enters(team.finish(back := team.send(["west"])), NEAR_DOOR)
    assert back.state == "done"
