"""Which processes simulate and show a run, given what a machine has. `test/gazebo` runs them."""

from pathlib import Path

import pytest
import yaml

from caql_ros import InputError, load_scenario
from caql_ros.bringup import gazebo, rviz
from caql_ros.bringup.process import OnExit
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
    assert command[:4] == ["ros2", "launch", "gazebo_ros", "gzserver.launch.py"]
    assert f"<real_time_update_rate>{rate}<" in Path(command[4].removeprefix("world:=")).read_text()


def test_rviz_looks_at_the_floor_and_can_retarget_each_robot(install, tmp_path):
    with pytest.raises(InputError, match="RViz is not installed"):
        planned(rviz, tmp_path)
    install("rviz2", "rviz2")
    manager = yaml.safe_load(Path(planned(rviz, tmp_path)["rviz"].command[-1]).read_text())["Visualization Manager"]
    assert [manager["Views"]["Current"][axis] for axis in "XY"] == [2.5, 2.5]
    topics = [part["Topic"]["Value"] for part in manager["Displays"] + manager["Tools"] if "Topic" in part]
    assert topics == ["/team/markers", "/robot1/goal_pose", "/robot2/goal_pose"]
