"""Who can drive in a section, by name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import click

from benchmarks import store
from benchmarks.peers.orca import Orca, Setting
from benchmarks.peers.pibt_driver import PibtTeam
from caql_ros.world.scenario import Scenario

NAMES = {
    "pilots": "Pilots",
    "pilots8": "Pilots, `moves: 8`",
    "no-learn": "Pilots, `--no-learn`",
    "orca": "ORCA",
    "pibt": "PIBT",
}
PEERS = (NAMES["orca"], NAMES["pibt"])


def option(*default: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """--contender, which can be repeated."""
    return click.option("--contender", "contenders", type=click.Choice(list(NAMES)), multiple=True, default=default)


def entered(contender: str, scenario: Scenario) -> Scenario:
    """The scenario as this contender gets it. ORCA moves at any angle, so its limit is that of eight moves."""
    return replace(scenario, moves=8) if contender in ("pilots8", "orca") else scenario


def arguments(contender: str, scenario: Scenario, seed: int) -> dict[str, Any]:
    """What `simulate` needs in order to run this contender."""
    if contender == "orca":
        tuned = {row["Scenario"]: [float(row[key]) for key in Setting._fields] for row in store.read("orca_tuning")}
        return {"driver": partial(Orca, setting=Setting(*tuned.get(scenario.name, ())))}
    if contender == "pibt":
        return {"driver": PibtTeam(scenario, seed).driver}
    return {"learn": contender != "no-learn"}
