import pytest
import rclpy
from stand_in.faults import lanes
from stand_in.lab import Lab

from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RunNode, visitor


def test_commands_follow_a_base_that_starts_late_and_returns_with_the_other_type(tmp_path):
    with Lab(tmp_path, lanes(9.0)) as lab, visitor("context"):
        node = RunNode("guard", "a", cli_args=["--ros-args", "-p", f"scenario:={lab.file}"])
        drive = Drive(node, lab.scenario.robots[0])
        assert not drive.connected
        for stamped, command, obeyed in [(True, (0.129, 0.009), (0.12, 0.0)), (False, (0.5, -0.5), (0.211, -0.5))]:
            lab.start_base(0, stamped=stamped)
            lab.truth["command"] = 0

            def heard(command=command):
                rclpy.spin_once(node, timeout_sec=0.05)
                drive.send(command)
                return not lab.at_rest()

            lab.wait(heard)
            assert lab.truth["command"][0] == pytest.approx(obeyed)
            lab.processes["a_base"].terminate()
            lab.processes["a_base"].wait()
        node.destroy_node()
