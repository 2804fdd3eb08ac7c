"""Which processes simulate and show a run, given what a machine has. `test/gazebo` runs them."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from rclpy.validate_full_topic_name import validate_full_topic_name

from caql_ros import InputError, load_scenario
from caql_ros.bringup import gazebo, rviz
from caql_ros.bringup.process import OnExit
from caql_ros.gazebo.topics import control_service
from caql_ros.ros.settings import Settings


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a package's program in an otherwise empty workspace. It is never started."""
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "workspace"))

    def add(package, name):
        program = tmp_path / "workspace" / "lib" / package / name
        program.parent.mkdir(parents=True)
        program.touch(0o755)
        return str(program)

    return add


def planned(module, folder, **options):
    return {p.name: p for p in module.processes(Settings(load_scenario("corridor"), folder, **options))}


def test_the_bridge_replaces_the_relay_where_it_is_installed(install, tmp_path):
    assert list(planned(gazebo, tmp_path, backend="gazebo")) == ["gazebo", "relay", "pacing"]
    bridge = install("ros_gz_bridge", "parameter_bridge")
    processes = planned(gazebo, tmp_path, backend="gazebo")
    assert list(processes) == ["gazebo", "bridge", "bridged_pacing"]
    program, service, *_, configuration = processes["bridge"].command
    assert (program, service) == (bridge, "/world/corridor/control@ros_gz_interfaces/srv/ControlWorld")
    assert len(yaml.safe_load(Path(configuration.removeprefix("config_file:=")).read_text())) == 4


@pytest.mark.parametrize("backend", ["gazebo", "classic"])
def test_the_window_needs_a_display_and_ends_the_run(backend, tmp_path, monkeypatch):
    assert "gazebo_window" not in planned(gazebo, tmp_path, backend=backend)
    monkeypatch.setenv("DISPLAY", ":99")
    assert "gazebo_window" not in planned(gazebo, tmp_path, backend=backend, headless=True)
    assert planned(gazebo, tmp_path, backend=backend)["gazebo_window"].on_exit is OnExit.END


@pytest.mark.parametrize(("speed", "rate"), [(0.5, 500), (0, 1000), (8, 1000)])
def test_classic_never_outruns_real_time(speed, rate, tmp_path):
    command = planned(gazebo, tmp_path, backend="classic", speed=speed)["gazebo"].command
    assert f"<real_time_update_rate>{rate}<" in Path(command[command.index("gzserver") + 1]).read_text()


def test_classic_is_started_directly_with_its_setup_and_a_port_of_its_own(tmp_path, monkeypatch):
    for folder in ("bin", "share/gazebo"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "share/gazebo/setup.sh").write_text("export SHADERS=found GAZEBO_MASTER_URI=http://localhost:11345")
    for program in (tmp_path / "bin/gzserver", tmp_path / "bin/gzclient"):  # Each only tells how it was started.
        program.write_text('#!/bin/sh\necho $PPID $SHADERS "${GAZEBO_MASTER_URI##*:}"; exit 5')
        program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("DISPLAY", ":99")
    processes = planned(gazebo, tmp_path, backend="classic").values()
    server, window = (subprocess.run(process.argv, capture_output=True, text=True) for process in processes)
    parent, shaders, port = server.stdout.split()
    assert (server.returncode, int(parent), shaders, window.stdout) == (5, os.getpid(), "found", server.stdout)
    assert port != "11345"


@pytest.mark.parametrize("name", ["3rd floor", "größe", "x" * 250])
def test_any_file_name_gives_a_service_that_ros_accepts(name):
    validate_full_topic_name(control_service(replace(load_scenario("room"), name=name)), is_service=True)


def test_rviz_looks_at_the_floor_and_can_retarget_each_robot(install, tmp_path):
    with pytest.raises(InputError, match="RViz is not installed"):
        planned(rviz, tmp_path)
    install("rviz2", "rviz2")
    manager = yaml.safe_load(Path(planned(rviz, tmp_path)["rviz"].command[-1]).read_text())["Visualization Manager"]
    assert [manager["Views"]["Current"][axis] for axis in "XY"] == [2.5, 2.5]
    topics = [part["Topic"]["Value"] for part in manager["Displays"] + manager["Tools"] if "Topic" in part]
    assert topics == ["/team/markers", *(f"/robot{k}/{tool}" for tool in ("goal_pose", "initialpose") for k in (1, 2))]
