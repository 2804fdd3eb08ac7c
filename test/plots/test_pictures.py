import dataclasses
import io

import numpy as np
import pytest
import short_run
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image, ImageSequence

from caql_ros import InputError, evaluate, load_scenario, palette, train
from caql_ros.plots.animation import animate, gif
from caql_ros.plots.curve import budgets, learning_curve
from caql_ros.plots.floor import draw_scenario, scenario_figure
from caql_ros.plots.footage import evaluation_footage, run_footage
from caql_ros.plots.stops import evaluation_stops_figure, run_stops_figure
from caql_ros.plots.values import value_map
from caql_ros.records.record import load_record
from caql_ros.world.floor import E, Floor, N

CORRIDOR = load_scenario("corridor")


@pytest.fixture(scope="module")
def team():
    return train(CORRIDOR, 2000)


@pytest.fixture
def record(tmp_path):
    return load_record(short_run.write(tmp_path / "run"))


def colour_at(figure, place):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    x, y = figure.axes[0].transData.transform(place).astype(int)
    return np.asarray(canvas.buffer_rgba())[-1 - y, x, :3] / 255


def where(image, colour):
    """The columns of the pixels that have this colour."""
    return np.nonzero(np.abs(np.asarray(image.convert("RGB")) / 255 - colour).max(-1) < 0.08)[1]


def test_walls_and_robots_are_drawn_in_the_map_frame():
    turned = Floor(CORRIDOR.floor.bounds, CORRIDOR.floor.obstacles, 0.5)
    figure = scenario_figure(dataclasses.replace(CORRIDOR, floor=turned, name=r"costs $\x$"))
    assert colour_at(figure, turned.to_map([3.8, 3.8])) == pytest.approx(palette.WALL, abs=0.01)
    assert colour_at(figure, turned.to_map([4.4, 2.6])).min() > 0.8
    assert colour_at(figure, CORRIDOR.starts[0] + [-0.05, 0.05]) == pytest.approx(palette.colour(0), abs=0.01)


def test_a_picture_takes_the_format_of_its_name(tmp_path):
    draw_scenario(load_scenario("paper_room"), tmp_path / "room.pdf")
    assert (tmp_path / "room.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match=r"\.png"):
        draw_scenario(CORRIDOR, tmp_path / "corridor.yaml")


def test_in_an_episodes_animation_the_robots_swap_ends(team):
    frames = [frame.copy() for frame in ImageSequence.Iterator(Image.open(io.BytesIO(gif(evaluation_footage(team)))))]
    first, last = ([np.median(where(frames[k], palette.colour(robot))) for robot in (0, 1)] for k in (0, -1))
    assert len(frames) > 40
    assert first[0] < first[1]
    assert last[0] > last[1]


def test_a_runs_animation_shows_a_stop_from_its_step_on(record, tmp_path):
    animate(run_footage(record), tmp_path / "run.gif")
    shown = [len(where(frame, palette.ALARM)) > 0 for frame in ImageSequence.Iterator(Image.open(tmp_path / "run.gif"))]
    assert (shown[0], shown[-1]) == (False, True)


def test_one_lap_can_be_picked(record):
    footage = run_footage(record, lap=2)
    assert footage.positions[[0, -1], 0].tolist() == [[4.4, 4.5], [4.2, 4.5]]
    assert (footage.goals == CORRIDOR.starts).all()
    with pytest.raises(InputError, match="no lap 3"):
        run_footage(record, lap=3)


def test_the_value_map_leads_to_the_goal_and_round_the_teammate(team):
    found = value_map(team, "robot1", {"robot2": (2.5, 4.5)})

    def at(x, y):
        return np.unravel_index(np.linalg.norm(found.places - [x, y], axis=-1).argmin(), found.values.shape)

    assert found.values[at(4.5, 4.5)] > found.values[at(3.5, 4.5)] > found.values[at(0.5, 4.5)]
    assert found.best[at(3.5, 4.5)][E]
    assert found.best[at(4.5, 2.5)][N]
    assert not found.best[at(2.1, 4.5)][E]
    assert np.isnan([found.values[at(2.5, 4.5)], found.values[at(2.5, 2.5)]]).all()
    with pytest.raises(InputError, match="inside a wall"):
        value_map(team, "robot1", {"robot2": (2.5, 2.5)})


def test_the_stop_maps_mark_every_stop(record):
    assert run_stops_figure(record).axes[0].lines[0].get_xydata().tolist() == [[0.65, 4.5]]
    clumsy = evaluate(train(load_scenario("room"), 0), 30, "uncoordinated", trace=True)
    cuts = np.zeros_like(clumsy.cuts)
    cuts[3, 7, 1] = True
    figure = evaluation_stops_figure(load_scenario("room"), dataclasses.replace(clumsy, cuts=cuts))
    assert figure.axes[0].lines[0].get_xydata().tolist() == [clumsy.paths[4, 7, 1].tolist()]


def test_the_curve_climbs_to_the_optimum():
    curve = learning_curve(load_scenario("paper_room"), steps=2000)
    assert curve.steps == budgets(2000) == [1, 10, 100, 1000, 2000]
    assert curve.best == pytest.approx(39.8, abs=0.5)
    assert curve.scores[0, 0] < curve.scores[0, -1] == pytest.approx(curve.best, rel=0.06)
