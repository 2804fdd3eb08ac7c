"""Draws the manual's pictures into docs/img. Run it as `make pictures`."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from encounter import Encounter
from gazebo_user import call_gazebo, virtual_display
from live_run import simulation
from PIL import Image, ImageGrab

from caql_ros import load_record, load_scenario, simulate
from caql_ros.plots.animation import animate
from caql_ros.plots.footage import run_footage
from caql_ros.plots.report import run_report
from caql_ros.plots.saving import save_figure
from caql_ros.plots.scenario import draw_scenario
from caql_ros.plots.seconds_to_go import seconds_figure
from caql_ros.world.scenario_file import builtin_names

FOLDER = Path("docs/img")
CAMERA = "pose {position {x: 2.5 y: 3.1 z: 2.0} orientation {x: -0.3234 y: 0.3234 z: 0.6288 w: 0.6288}}"


def shrink(path: Path) -> None:
    Image.open(path).convert("RGB").quantize(255, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def plots() -> None:
    for name in builtin_names():
        draw_scenario(load_scenario(name), FOLDER / f"{name}.png")
        shrink(FOLDER / f"{name}.png")
    save_figure(seconds_figure(load_scenario("warehouse"), "robot1"), FOLDER / "values.png")
    shrink(FOLDER / "values.png")


def animation() -> None:
    """The README's. Every robot is a Pilot in `caql simulate`."""
    with tempfile.TemporaryDirectory() as folder:
        simulate(load_scenario("swap16"), laps=1, record=Path(folder, "swap"))
        animate(run_footage(load_record(Path(folder, "swap"))), FOLDER / "swap16.gif", names=False)


def report() -> None:
    """The maps of a report."""
    with tempfile.TemporaryDirectory() as folder:
        simulate(load_scenario("aisles"), minutes=20, record=Path(folder, "aisles"))
        run_report(load_record(Path(folder, "aisles"))).write_pictures(folder)
        for name in ("lost.png", "learned.png"):
            shrink(Path(shutil.copy(Path(folder, name), FOLDER)))


def encounter() -> None:
    """docs/encounter.md, and its pictures."""
    lap = Encounter()
    (FOLDER.parent / "encounter.md").write_text(lap.page(), encoding="utf-8")
    for name, figure in lap.figures().items():
        save_figure(figure, FOLDER / name)
        shrink(FOLDER / name)


def gazebo() -> None:
    """The window, as the robots are about to pass."""
    with virtual_display() as display:
        os.environ["DISPLAY"] = display
        with simulation("corridor", "--backend", "gazebo", "--speed", 1, "--laps", 10) as run:
            run.wait_for_state(lambda state: state.lap == 1)  # By now the window is open.
            call_gazebo(run, "/gui/move_to/pose", "GUICamera", CAMERA)
            run.wait_for_state(lambda state: state.lap >= 2 and state.lap % 2 == 0)
            run.wait_in_run(lambda: run.poses[-1][1, 0] - run.poses[-1][0, 0] < 0.45)
            ImageGrab.grab(xdisplay=display).resize((600, 500), Image.Resampling.LANCZOS).save(FOLDER / "gazebo.png")


if __name__ == "__main__":
    for draw in (plots, animation, report, encounter, gazebo):
        if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
            draw()
