"""The runs behind Tables 1 to 4. Each function is one job for a worker, and gives one row a seed and controller."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from caql_ros.papers.optimum import optimum
from caql_ros.papers.side_by_side import train_side_by_side
from caql_ros.team.evaluation import Evaluation, evaluate
from caql_ros.team.team import Team
from caql_ros.team.training import train
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import load_scenario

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


class Setting(NamedTuple):
    """ABAP's ε and similarity. The defaults are the paper's, so far as it gives them."""

    epsilon: float | None = None
    """Held all through training and test. None is `online`'s falling schedule."""
    compare: str = "positions"

    @property
    def history(self) -> int:
        """The paper's 1,000 plays; by sets 5,000, so that even the rare sets have about m = 12 plays of their own."""
        return 5000 if self.compare == "sets" else 1000


SETTLED = {"hard": Setting(0.8, "sets"), "soft": Setting(0.6, "sets")}
"""By partition. Chosen in the room, on other random draws than any seed here makes: see docs/reproducing.md."""
SWEPT_TABLES = (1, 2)  # Those of the room, where the paper has CAQL well ahead.


class Swept(NamedTuple):
    """One trained table, tested at one ε and similarity. The last three are mean returns."""

    table: int
    steps: int
    compare: str
    epsilon: float
    seed: int
    abap: float
    central: float
    uncoordinated: float


class Sweep(NamedTuple):
    """Which other values of ε are tried on the tables of a job, and on which of its seeds."""

    epsilons: Sequence[float] = ()
    seeds: range = range(0)


def method_name(steps: int, rule: str = "per_cell") -> str:
    """What the results call a row of `online`."""
    return f"online{'' if rule == 'per_cell' else ', equation (9)'}, {steps:,} steps"


def online_runs(
    table: Table, seeds: range, episodes: int, steps: int, setting: Setting, sweep: Sweep, rule: str = "per_cell"
) -> list[Run | Swept]:
    """Algorithm 1 with ABAP's printed rule, at `setting` and at each of the sweep's."""
    others = [Setting(epsilon, compare) for compare in ("sets", "positions") for epsilon in sweep.epsilons]
    others = others if table.number in SWEPT_TABLES else []
    scenarios = {each: as_published(table, each, rule) for each in (setting, *others)}
    wanted = {seed: dict.fromkeys([setting, *(others if seed in sweep.seeds else [])]) for seed in seeds}
    teams = {seed: {each: Team.untrained(scenarios[each], "online", seed) for each in wanted[seed]} for seed in seeds}
    train_side_by_side([list(own.values()) for own in teams.values()], steps, seeds[0])
    found: list[Run | Swept] = []
    for seed, own in teams.items():
        rows = _test(table, method_name(steps, rule), own[setting], seed, episodes)
        [central] = (row.return_mean for row in rows if row.controller == "central")
        found += rows
        for each in others if seed in sweep.seeds else []:
            abap, alone = (
                float(evaluate(own[each], episodes, name, seed).returns.mean()) for name in ("abap", "uncoordinated")
            )
            found.append(Swept(table.number, steps, each.compare, each.epsilon or 0.0, seed, abap, central, alone))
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


def as_published(table: Table, setting: Setting, rule: str = "per_cell") -> Scenario:
    """The table's scenario, with uniform exploration and the printed tie rule."""
    online: dict[str, Any] = {"partition": table.partition, "rule": rule, "repeat": 0}
    if setting.epsilon is not None:
        online |= {"epsilon": setting.epsilon, "epsilon_power": 0}
    abap = {"ties": "random", "compare": setting.compare, "history": setting.history}
    return replace(load_scenario(table.scenario), learning={"online": online}, abap=abap)


def _test(table: Table, method: str, team: Team, seed: int, episodes: int) -> list[Run]:
    """Test under each controller; `abap` is the printed rule, and `abap_by_value` the package's default."""
    found = []
    for controller in CONTROLLERS:
        for agent in team.agents:
            agent.settings = replace(agent.settings, ties="random" if controller == "abap" else "value")
        tested = evaluate(team, episodes, controller.removesuffix("_by_value"), seed)
        found.append(Run(table.number, method, controller, seed, *_statistics(tested)))
    for agent in team.agents:
        agent.settings = replace(agent.settings, ties="random")
    return found


def _statistics(tested: Evaluation) -> list[Any]:
    summary = tested.summary()
    return [summary[name] for name in STATISTICS]
