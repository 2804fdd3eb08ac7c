"""Python calls.

Each call on a small and a large input, in CPU time and without imports: rates, single decisions, and whole calls.
"""

from __future__ import annotations

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import caql_ros
from benchmarks.commands import write_inputs
from benchmarks.runs import TimedPilot
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros.coordination.bap import play_bap
from caql_ros.games.absorption import Absorption
from caql_ros.games.best_replies import best_replies
from caql_ros.games.finite import matrix_game
from caql_ros.games.line import LineGame
from caql_ros.games.policy_chain import inertial
from caql_ros.papers.optimum import optimum
from caql_ros.pettingzoo_env import TeamEnv
from caql_ros.team.phased_play import play_phases
from caql_ros.team.training import restarted
from caql_ros.world.simulator import StepSimulator

SMALL, LARGE = "corridor", "swap16"
Timing = tuple[str, str, str]  # The call, its input, and the figure.


def timed(call: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, float]:
    """A call's result, and its CPU seconds."""
    began = time.process_time()
    return call(*args, **kwargs), time.process_time() - began


def rates() -> Iterator[Timing]:
    """Steps a second."""
    for name in ("paper_room", "paper_corridor", "room", "corridor", LARGE):
        scenario, rng = caql_ros.load_scenario(name), np.random.default_rng(0)
        simulator, batch = StepSimulator(scenario, rng), 4096
        positions, seconds = simulator.random_starts(batch), []
        for _ in range(100):
            outcome, spent = timed(simulator.step, positions, rng.integers(scenario.n_moves, size=positions.shape[:2]))
            positions = restarted(simulator, outcome)
            seconds.append(spent)
        yield "`StepSimulator.step`", f"`{name}`, {batch:,} teams", f"{batch / np.median(seconds):,.0f} team steps/s"
    for trials, steps in ((1, 100_000), (1000, 10_000)):
        seconds = timed(play_phases, LineGame(), 2, steps, trials, rho=0.2)[1]
        yield "`play_phases`", f"line game, {trials:,} trial(s)", f"{2 * steps * trials / seconds:,.0f} steps/s"
    for name, env in (
        (f"`{SMALL}`", TeamEnv(SMALL)),
        (f"`{LARGE}`", TeamEnv(LARGE)),
        ("`aisles`, 100 robots, local, endless", TeamEnv("aisles", robots=100, observation="local", goals="endless")),
    ):
        env.reset(seed=0)
        seconds = sum(timed(env.step, dict.fromkeys(env.agents, step % 4))[1] for step in range(500))
        yield "`TeamEnv.step`", name, f"{500 / seconds:,.0f} team steps/s"


def decisions(team: Any) -> Timing:
    """One robot's `decide` along real episodes. It is asked alone, as in its node."""
    paths = caql_ros.evaluate(team, 20, trace=True).paths
    seconds = []
    for number, episode in enumerate(paths.swapaxes(0, 1)):
        agent = team.agents[number % len(team.agents)]
        team.forget_calls()
        live = episode[~team.scenario.at_goal(episode).all(axis=1) | team.scenario.is_points]
        seconds += [timed(agent.decide, positions[None])[1] for positions in live]
    median, tail = 1e3 * np.quantile(seconds, [0.5, 0.99])
    return "`Agent.decide`", f"`{team.scenario.name}`", f"median {median:.2f} ms, 99th percentile {tail:.2f} ms"


def team_calls(name: str, folder: Path) -> Iterator[Timing]:
    """A team's life, from the scenario file to a test."""
    rows = []

    def run(label: str, call: Callable[..., Any], *args: Any) -> Any:
        result, seconds = timed(call, *args)
        rows.append((label, f"`{name}`", f"{seconds:.3f} s"))
        return result

    scenario = run("`load_scenario`", caql_ros.load_scenario, name)
    run("`describe`", caql_ros.describe, scenario)
    run("`save_team`", caql_ros.save_team, run("`train`", caql_ros.train, scenario), folder / "team.npz")
    team = run("`load_team`", caql_ros.load_team, folder / "team.npz")
    starts = StepSimulator(scenario, np.random.default_rng(0)).random_starts(1000)
    run("`Team.act` of a loaded team, which first solves its tables", team.act, starts[:1])
    run("`Team.act`, 1,000 episodes", team.act, starts)
    run("`evaluate`, 100 episodes", caql_ros.evaluate, team, 100)
    yield from [*rows, decisions(team)]
    if scenario.is_points:
        run("`optimum`", optimum, scenario)
        yield rows[-1]
    else:
        run("`world_sdf`", caql_ros.world_sdf, scenario)
        run("`Team.aim`, all goals new", team.aim, scenario.starts)
        yield from rows[-2:]


def pilot_calls(name: str, folder: Path) -> Iterator[Timing]:
    """A minute of endless goals, and its record."""
    scenario, record, label = caql_ros.load_scenario(name), folder / name, f"`{name}`"
    yield "`Pilot`", label, f"{timed(caql_ros.Pilot, scenario, scenario.names[0])[1]:.3f} s"
    ticks = []

    class Listing(TimedPilot):
        def drive(self, *view: Any) -> Any:
            command = super().drive(*view)
            ticks.append(self.latest)
            return command

    seconds = timed(caql_ros.simulate, scenario, minutes=1, driver=Listing, record=record)[1]
    median, tail, worst = 1e3 * np.quantile(ticks, [0.5, 0.99, 1])
    yield "`Pilot.drive`", label, f"median {median:.2f} ms, 99th percentile {tail:.2f} ms, worst {worst:.0f} ms"
    yield "`simulate`, 1 minute, recorded", label, f"{seconds:.3f} s, of which {sum(ticks):.3f} in Pilots"
    loaded, seconds = timed(caql_ros.load_record, record)
    yield "`load_record`", label, f"{seconds:.3f} s"
    yield "`export_csv`", label, f"{timed(caql_ros.export_csv, loaded, folder / 'tables')[1]:.3f} s"
    comparison = caql_ros.Comparison([scenario], seeds=[0], minutes=0.25)
    yield "`Comparison.run`, 15 s of one seed", label, f"{timed(comparison.run, 1)[1]:.3f} s"


def starter_calls(folder: Path) -> Iterator[Timing]:
    """A first scenario, for the maps of the section on commands."""
    write_inputs(folder)
    for name, robots in (("small", 2), ("large", 32)):
        seconds = timed(caql_ros.starter_scenario, folder / f"{name}.yaml", robots)[1]
        yield "`starter_scenario`", f"{name} map, {robots} robots", f"{seconds:.3f} s"


def game_calls() -> Iterator[Timing]:
    """The analysis and BAP, on random teams."""
    for shape in ((3, 3), (256, 256), (15, 15, 15)):
        game, size = matrix_game(np.random.default_rng(0).random(shape)), " × ".join(map(str, shape))
        replies, listing = timed(best_replies, game)
        yield (
            "`best_replies`, `Absorption`",
            size,
            f"{listing + timed(Absorption, replies, inertial([0.5] * 3))[1]:.3f} s",
        )
    for trials in (1, 1000):
        yield (
            "`play_bap`, 200 rounds",
            f"3 × 3, {trials:,} trial(s)",
            f"{timed(play_bap, np.eye(3), 200, trials)[1]:.3f} s",
        )


@section("Call", "Input")
def main() -> Iterator[Row]:
    for name in ("paper_room", SMALL):  # These leave the imports out of what follows.
        caql_ros.evaluate(caql_ros.train(caql_ros.load_scenario(name), 100), 1)
    caql_ros.Comparison([caql_ros.load_scenario("room")], seeds=[0], minutes=0.1).run(1)
    with tempfile.TemporaryDirectory() as folder:
        timings = itertools.chain(
            *(pilot_calls(name, Path(folder)) for name in (SMALL, "aisles")),
            starter_calls(Path(folder)),
            *(team_calls(name, Path(folder)) for name in ("paper_corridor", SMALL, LARGE)),
            rates(),
            game_calls(),
        )
        yield from (dict(zip(("Call", "Input", "CPU time"), timing, strict=True)) for timing in timings)
