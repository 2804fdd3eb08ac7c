"""What a run reads from the user's folders, and what it leaves there."""

import resource
import subprocess
import sys
from pathlib import Path

import pytest
from live_run import PATIENCE, caql, environment

from caql_ros import InputError, load_record, load_scenario, save_team, train
from caql_ros.bringup.compose import team_plan


def test_a_checkpoint_never_replaces_the_policy(tmp_path):
    (tmp_path / "robot2.npz").write_text("mine")
    with pytest.raises(InputError, match="would overwrite the policy"):
        team_plan("room", "builtin", policy=tmp_path / "robot2.npz", checkpoints=tmp_path)


def test_a_node_does_not_import_from_the_current_folder(tmp_path):
    for module in ("random", "json", "importlib"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit(7)")
    plan = team_plan("room", "builtin", learner="online", train_steps=0)
    (trainer,) = (process for process in plan.processes if process.name == "trainer")
    status = subprocess.run(trainer.argv, cwd=tmp_path, env=environment(), timeout=PATIENCE).returncode
    plan.conclude()
    assert status == 0


def test_the_record_holds_what_each_robot_loaded(tmp_path):
    given, resumed, record = tmp_path / "given.npz", tmp_path / "kept/robot2.npz", tmp_path / "record"
    save_team(train(load_scenario("room"), 100), given)
    save_team(train(load_scenario("room"), 200), resumed)
    loaded = {"robot1": given.read_bytes(), "robot2": resumed.read_bytes()}
    options = "--policy", given, "--checkpoints", resumed.parent, "--record", record
    result = caql("run", "room", "--backend", "builtin", "--speed", 0, "--steps", 2, *options)
    assert result.returncode == 0, result.stderr
    assert {name: file.read_bytes() for name, file in load_record(record).policy_files.items()} == loaded
    assert all(load_record(record).memory(name) for name in loaded)


def test_a_record_that_cannot_grow_is_named(tmp_path):
    result = subprocess.run(
        [sys.executable, "-B", "-c", f"import pathlib, short_day; short_day.write(pathlib.Path({str(tmp_path)!r}))"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert f"RunError: the record {tmp_path} cannot be written: File too large" in result.stderr


@pytest.mark.parametrize("option", [{"policy": Path("lab.npz")}, {"train_steps": 0}, {"checkpoints": Path("kept")}])
def test_the_workstation_refuses_what_only_a_robot_can_use(option):
    with pytest.raises(InputError, match="give it to each `caql robot`"):
        team_plan("room", "real", **option)


def test_a_longer_timeout_needs_a_wider_margin(tmp_path):
    text = "world: {size: [3, 3]}\nros: {timeout: 0.8}\n"
    text += "robots: [{name: a, model: burger, start: [1, 1], goal: [2, 2]%s}]"
    (tmp_path / "lab.yaml").write_text(text % "")
    with pytest.raises(InputError, match=r"a needs `margin: 0\.1[56]"):
        team_plan(tmp_path / "lab.yaml", "real")
    (tmp_path / "lab.yaml").write_text(text % ", margin: 0.16")
    team_plan(tmp_path / "lab.yaml", "real").conclude()
