"""The runs behind Tables 1 to 4. Each function is one job for a worker, and gives one row a seed and controller."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from caql_ros.learning.online import Online
from caql_ros.papers.optimum import optimum
from caql_ros.team.evaluation import Evaluation, evaluate
from caql_ros.team.team import Team
from caql_ros.team.training import learn, train
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import load_scenario
from caql_ros.world.steps import Steps

PAPER_STEPS = 10_000
CONTROLLERS = {
    "abap": "CAQL",
    "abap_by_value": "CAQL, ties by value",
    "central": "Centralized",
    "uncoordinated": "Uncoordinated",
}
STATISTICS = ("return_mean", "crashes_mean", "success_rate", "suboptimal_mean")


class Table(NamedTuple):
    """One of the paper's experiments."""

    number: int
    scenario: str
    partition: str


class Run(NamedTuple):
    """The test of one trained team under one controller."""

    table: int
    method: str
    controller: str
    seed: int
    return_mean: float
    crashes_mean: float
    success_rate: float
    suboptimal_mean: float


def online_runs(table: Table, seeds: range, episodes: int, rule: str = "per_cell") -> list[Run]:
    """The paper's experiment: Algorithm 1 for 10⁴ steps, with ABAP's printed rule."""
    scenario = _as_published(table, rule)
    method = f"online{'' if rule == 'per_cell' else ', equation (9)'}, {PAPER_STEPS:,} steps"
    return [run for s in seeds for run in _test(table, method, train(scenario, PAPER_STEPS, "online", s), s, episodes)]


def long_runs(table: Table, seeds: range, episodes: int, steps: int) -> list[Run]:
    """The same for longer. Virtual plays do not touch θ, and the history forgets, so only the last 10⁴ make any."""
    scenario = _as_published(table)
    early = Team.untrained(scenario, f"{__name__}:_SideBySide")
    many = early.agents[0].learner
    assert isinstance(many, _SideBySide)
    many.begin(len(seeds))
    learn(early, len(seeds) * (steps - PAPER_STEPS), seed=2**32 + seeds[0])
    found = []
    for index, seed in enumerate(seeds):
        team = Team.untrained(scenario, "online", seed)
        team.agents[0].learner.restore({name: array[index] for name, array in many.state().items()})
        learn(team, PAPER_STEPS, seed=seed)
        found += _test(table, f"online, {steps:,} steps", team, seed, episodes)
    return found


def replay_runs(table: Table, seeds: range, episodes: int) -> list[Run]:
    """The package's default learner, on its own hard or soft partition."""
    scenario = replace(load_scenario(table.scenario), learning={"partition": table.partition})
    method = f"replay, {PAPER_STEPS:,} steps"
    return [run for s in seeds for run in _test(table, method, train(scenario, PAPER_STEPS, "replay", s), s, episodes)]


def optimum_runs(tables: list[Table], seed: int, episodes: int) -> list[Run]:
    """The optimum of the scenario that these tables share."""
    tested = optimum(load_scenario(tables[0].scenario), episodes, seed)
    return [Run(table.number, "optimum", "central", seed, *_statistics(tested)) for table in tables]


class _SideBySide(Online):
    """Independent runs of Q-SSA in one batch, because the updates of one run cannot be batched."""

    interleaved = False

    def begin(self, runs: int) -> None:
        self.runs, self.parallel, self.qssa = runs, runs * self.parallel, self.new_tables(runs)

    def learn(self, steps: Steps) -> None:
        self.teach(steps, self.runs)


def _as_published(table: Table, rule: str = "per_cell") -> Scenario:
    learning = {"online": {"partition": table.partition, "rule": rule, "repeat": 0}}
    return replace(load_scenario(table.scenario), learning=learning, abap={"ties": "random"})


def _test(table: Table, method: str, team: Team, seed: int, episodes: int) -> list[Run]:
    """Test under each controller; `abap` is the printed rule, and `abap_by_value` the package's default."""
    found = []
    for controller in CONTROLLERS:
        for agent in team.agents:
            agent.settings = replace(agent.settings, ties="random" if controller == "abap" else "value")
        tested = evaluate(team, episodes, controller.removesuffix("_by_value"), seed)
        found.append(Run(table.number, method, controller, seed, *_statistics(tested)))
    return found


def _statistics(tested: Evaluation) -> list[Any]:
    summary = tested.summary()
    return [summary[name] for name in STATISTICS]
