"""What a team learns from its own floor, measured on the step simulator."""

import numpy as np

from caql_ros.team.evaluation import evaluate
from caql_ros.team.training import train
from caql_ros.world.floor import UNIT
from caql_ros.world.simulator import StepSimulator
from caql_ros.world.steps import Steps, join


class Limping(StepSimulator):
    """Moves are half their configured length, and drift to the left by a fifth of what is left."""

    def drive(self, before, moves):
        floor, clearance = self.scenario.floor.aligned, self.scenario.clearances
        lengths = np.linalg.norm(super().drive(before, moves) - before, axis=-1) / 2
        ahead, left = before + UNIT[moves] * lengths[..., None], np.array([3, 2, 0, 1, 4])[moves]
        return ahead + UNIT[left] * floor.reach(ahead, left, clearance, lengths / 5)[..., None]


def wander(scenario, steps, seed, simulator=StepSimulator, episodes=1):
    """Random moves. One episode is one unbroken walk from the starts, as on a real floor."""
    rng = np.random.default_rng(seed)
    world, parts = simulator(scenario, rng), []
    positions = scenario.starts[None] if episodes == 1 else world.random_starts(episodes)
    for moves in rng.integers(scenario.n_moves, size=(steps // episodes, *positions.shape[:2])):
        outcome = world.step(positions, moves)
        parts.append(Steps(positions, moves, outcome.after, outcome.cut, moves))
        positions = outcome.after
    return join(parts)


def success_from(scenario, experience, episodes, seed=0):
    return evaluate(train(scenario, experience=experience, seed=seed), episodes, seed=seed).success.mean()


def limping_teams(scenario, episodes, seed):
    """Evaluations on the limping robots of three teams: trained as configured, the same after 2,000 steps on the
    floor, and trained on the true motion alone."""
    team = train(scenario, seed=seed)
    configured = evaluate(team, episodes, seed=seed, simulator=Limping)
    team.observe(wander(scenario, 2000, seed, Limping))
    team.refit()
    true = train(scenario, seed=seed, experience=wander(scenario, 10_000, seed + 1000, Limping, episodes=100))
    return configured, *(evaluate(each, episodes, seed=seed, simulator=Limping) for each in (team, true))
