"""The benchmarks' own machinery: stored rows, the page, generated floors and the PIBT peer."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks import instances, page, scenarios, store
from benchmarks.peers.pibt_driver import PibtTeam
from benchmarks.solvable import solvable_scenario
from caql_ros import parse_scenario, simulate

# Two robots must change places in a dead end, which plain priority inheritance never does.
DEAD_END = {"map": [".####", ".....", ".####"], "starts": [[1, 3], [1, 4]], "goals": [[1, 4], [1, 3]]}
RING = {"map": ["..", ".."], "starts": [[0, 0], [0, 1], [1, 1], [1, 0]], "goals": [[0, 1], [1, 1], [1, 0], [0, 0]]}


def test_the_page_is_that_of_the_stored_rows():
    assert page.PAGE.read_text(encoding="utf-8") == page.text(), "run `python -m benchmarks page`"


def test_a_run_replaces_only_the_cases_that_it_measures(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "RESULTS", tmp_path)
    monkeypatch.setattr(page, "PAGE", tmp_path / "results.md")
    for words in ("room corridor --seeds 2 --time-limit 1", "room --seeds 1", "corridor --seeds 1 --dry"):
        ran = CliRunner().invoke(scenarios.main, words.split())
        assert ran.exit_code == 0, ran.exception
    stored = [(row["Scenario"], row["Success"]) for row in store.read("scenarios")]
    assert stored == [("corridor", "0"), ("corridor", "0"), ("room", "1")]
    assert "| `corridor` | 0 of 2 |" in page.PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_floor_is_a_valid_scenario_with_somewhere_to_go(seed):
    scenario = parse_scenario(solvable_scenario(seed, most_robots=5)[1])
    assert 2 <= len(scenario.robots) <= 5 and np.abs(scenario.starts - scenario.goals).max() > 1


@pytest.mark.parametrize("instance", [DEAD_END, RING])
def test_pibt_swaps_in_a_dead_end_and_turns_a_full_ring(instance):
    scenario = instances.instance_scenario(instance)
    assert not simulate(scenario, laps=1, driver=PibtTeam(scenario, 0).driver, time_limit=60).failure


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("}", ",}", "not JSON"),
        ('"name": "ring", ', "", "'name' is a required"),
        ('"starts": [[0, 0]', '"starts": [["n/a", 0]', "starts[0][0]"),
        ('"starts": [[0, 0], ', '"starts": [', "has 3 starts, and 4 goals"),
        ('".."]', '"..."]', "differ in length"),
    ],
)
def test_a_mistake_in_a_file_of_instances_is_named_with_its_line(old, new, cause, tmp_path):
    good = json.dumps({"name": "ring", **RING})
    (tmp_path / "rings.jsonl").write_text(f"{good}\n\n{good.replace(old, new)}\n", encoding="utf-8-sig")
    ran = CliRunner().invoke(instances.main, [str(tmp_path / "rings.jsonl"), "--dry"])
    assert ran.exit_code == 1 and "line 3: " in ran.output and cause in ran.output
