"""The nodes on their own, as `ros2 run` starts them."""

import subprocess
import sys
from pathlib import Path

import pytest
import rclpy
from live_run import PATIENCE, environment
from rcl_interfaces.srv import GetParameters
from stand_in.faults import lanes
from stand_in.lab import Lab

from caql_ros.ros.node import visitor

SCRIPTS = Path(__file__).parents[2] / "scripts"


def ros2_run(program, *arguments):
    return [sys.executable, SCRIPTS / program, "--ros-args", *arguments]


def test_nodes_that_are_given_parameters_and_a_remapping_drive_a_lap(tmp_path):
    content = lanes(2.0)
    content["robots"].pop()
    with Lab(tmp_path, content) as lab, visitor("operator") as node:
        scenario, remapped = ("-p", f"scenario:={lab.file}"), ("-r", "/a/cmd_vel_raw:=/wanted")
        lab.start_base(0)
        lab.start_program("hub", ros2_run("pose_hub", *scenario, "-p", "laps:=1"))
        lab.start_program("monitor", ros2_run("monitor", *scenario))
        lab.start_program("agent", ros2_run("agent", *scenario, *remapped, "-r", "__ns:=/a", "-p", "seed:=7"))
        for program in ("guard", "standby"):
            lab.start_program(program, ros2_run(program, *scenario, *remapped, "-p", "robot:=a"))
        client = node.create_client(GetParameters, "/a/agent/get_parameters")
        lab.wait(lambda: client.service_is_ready() and node.count_publishers("/wanted"))
        answers = []

        def answered():
            answers.append(client.call_async(GetParameters.Request(names=["seed", "robot"])))
            rclpy.spin_until_future_complete(node, answers[-1], timeout_sec=2)
            return answers[-1].done()

        lab.wait(answered)
        seed, robot = answers[-1].result().values
        assert (seed.integer_value, robot.string_value) == (7, "a")
        lab.arm()
        lab.wait(lambda: lab.processes["monitor"].poll() is not None)
        assert lab.processes["monitor"].returncode == 0 and "1 lap, " in lab.log("monitor"), lab.logs()
        assert lab.truth["pose"][0, 0] > 1.25 and not lab.contacts


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ([], "the parameter scenario is missing"),
        (["scenario:=room", "laps:=two"], "the parameter laps cannot be 'two'"),
        (["scenario:=room", "backend:=builtin"], "a node on its own serves real robots"),
        (["scenario:=room"], "Give the parameter robot"),
    ],
)
def test_a_bad_parameter_gets_one_message(parameters, cause):
    command = ros2_run("guard", *(word for parameter in parameters for word in ("-p", parameter)))
    result = subprocess.run(command, capture_output=True, text=True, env=environment(), timeout=PATIENCE)
    assert (result.returncode, result.stderr.count("\n"), cause in result.stderr) == (2, 1, True), result.stderr
