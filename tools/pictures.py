"""Draws the manual's pictures into docs/img. Run it as `make pictures`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gazebo_user import call_gazebo, virtual_display
from live_run import simulation
from PIL import Image, ImageGrab

from caql_ros import load_scenario, train
from caql_ros.plots.saving import save_figure
from caql_ros.plots.scenario import draw_scenario
from caql_ros.plots.values import value_figure
from caql_ros.world.scenario_file import builtin_names

FOLDER = Path("docs/img")
CAMERA = "pose {position {x: 2.5 y: 3.1 z: 2.0} orientation {x: -0.3234 y: 0.3234 z: 0.6288 w: 0.6288}}"


def shrink(path: Path) -> None:
    Image.open(path).convert("RGB").quantize(255, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def plots() -> None:
    for name in builtin_names():
        draw_scenario(load_scenario(name), FOLDER / f"{name}.png")
        shrink(FOLDER / f"{name}.png")
    save_figure(value_figure(train(load_scenario("corridor")), "robot1", {"robot2": (2.5, 4.5)}), FOLDER / "values.png")


def animation() -> None:
    with tempfile.TemporaryDirectory() as record:
        with simulation("corridor", "--laps", 2, "--record", record) as run:
            run.finish()
        subprocess.run(["caql", "animate", record, "--out", FOLDER / "corridor.gif"], check=True)


def gazebo() -> None:
    """The window, as the robots are about to pass."""
    with virtual_display() as display:
        os.environ["DISPLAY"] = display
        with simulation("corridor", "--backend", "gazebo", "--speed", 1) as run:
            run.wait_for_step(lambda step: step.step > 5)
            call_gazebo(run, "/gui/move_to/pose", "GUICamera", CAMERA)
            run.wait_for_step(lambda step: step.poses and step.poses[1][0] - step.poses[0][0] < 0.45)
            ImageGrab.grab(xdisplay=display).resize((600, 500), Image.Resampling.LANCZOS).save(FOLDER / "gazebo.png")


if __name__ == "__main__":
    for draw in (plots, animation, gazebo):
        if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
            draw()
