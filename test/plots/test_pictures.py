import dataclasses
import io

import numpy as np
import pytest
import short_day
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from PIL import Image, ImageSequence

from caql_ros import InputError, describe, evaluate, load_scenario, palette, parse_scenario, train
from caql_ros.plots.animation import animate, gif
from caql_ros.plots.curve import budgets, learning_curve
from caql_ros.plots.day import day_figure
from caql_ros.plots.footage import evaluation_footage, run_footage
from caql_ros.plots.losses import loss_figure
from caql_ros.plots.scenario import draw_scenario, scenario_figure
from caql_ros.plots.seconds_to_go import seconds_figure
from caql_ros.plots.stops import evaluation_stops_figure, run_stops_figure
from caql_ros.plots.values import value_map
from caql_ros.plots.words import look
from caql_ros.records.losses import losses
from caql_ros.records.record import load_record
from caql_ros.world.floor import E, Floor, N

CORRIDOR = load_scenario("corridor")


@pytest.fixture(scope="module")
def team():
    return train(CORRIDOR, 2000)


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    return load_record(short_day.write(tmp_path_factory.mktemp("run")))


def colour_at(figure, place):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    x, y = figure.axes[0].transData.transform(place).astype(int)
    return np.asarray(canvas.buffer_rgba())[-1 - y, x, :3] / 255


def where(image, colour, within=0.08):
    """The columns of the pixels that have this colour."""
    return np.nonzero(np.abs(np.asarray(image.convert("RGB")) / 255 - colour).max(-1) < within)[1]


def test_walls_and_robots_are_drawn_in_the_map_frame():
    turned = Floor(CORRIDOR.floor.bounds, CORRIDOR.floor.obstacles, 0.5)
    figure = scenario_figure(dataclasses.replace(CORRIDOR, floor=turned, name=r"costs $\x$"))
    assert colour_at(figure, turned.to_map([3.8, 3.8])) == pytest.approx(palette.WALL, abs=0.01)
    assert colour_at(figure, turned.to_map([4.4, 2.6])).min() > 0.8
    assert colour_at(figure, turned.to_map([2.5, -0.6])) == pytest.approx(palette.WALL, abs=0.01)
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


def test_a_runs_animation_shows_a_box_and_a_keep_out_area_while_they_last(record, tmp_path):
    animate(run_footage(record, frames=61), tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as animation:
        assert (animation.n_frames, animation.info["loop"]) == (61, 0)
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]
    keep_out = 0.85 + 0.15 * np.array(palette.ALARM)
    assert [len(where(frames[second], palette.PROP)) > 700 for second in (5, 35, 55)] == [False, True, True]
    assert [len(where(frames[second], keep_out, 0.02)) > 2000 for second in (5, 35, 55)] == [False, True, False]


def test_footage_marks_delays_and_can_be_cut(record):
    footage = run_footage(record, skip=5, seconds=20)
    assert footage.positions[[0, -1], 0].tolist() == [[2, 1], [4, 1]]
    assert footage.delayed[:, 0].mean() == pytest.approx(0.5, abs=0.05)
    assert footage.captions[-1] == "0:25, 0 jobs done"
    assert (run_footage(record, lap=1).goals[:, 0] == [5, 1]).all()
    assert run_footage(record, frames=10).captions[-1].startswith("0:19")
    with pytest.raises(InputError, match="no lap 3"):
        run_footage(record, lap=3)


def test_a_scenarios_picture_has_its_places_lanes_and_zones():
    figure = scenario_figure(short_day.FLAT)
    assert {"dock", "kitchen", "0.1 m/s"} <= {text.get_text() for text in figure.axes[0].texts}
    legend = [text.get_text() for text in figure.legends[0].get_texts()]
    assert legend == ["ann", "bob", "start", "home", "one-way lane", "slow zone", "place"]
    lane, zone = colour_at(figure, (1.05, 2.05)), colour_at(figure, (4.6, 3.1))
    assert lane[2] > lane[0] + 0.05
    assert zone[0] > zone[2] + 0.1


def test_a_scenarios_picture_marks_a_gap_that_is_too_tight():
    world = {"size": [4, 3], "obstacles": [[1.9, 0, 2.1, 1.35], [1.9, 1.65, 2.1, 3]]}
    scenario = parse_scenario({"world": world, "robots": [{"name": "a", "model": "burger", "start": [1, 1]}]})
    figure = scenario_figure(scenario, describe(scenario)["too_tight"])
    assert figure.axes[0].lines[-1].get_xydata() == pytest.approx(np.array([[2, 1.5]]), abs=0.11)
    assert figure.legends[0].get_texts()[-1].get_text() == "too tight"


def test_the_labels_of_places_that_lie_close_do_not_cover_each_other():
    places = {f"shelf_{k}": [40 + k % 2, 10 + k // 2] for k in range(4)}
    robot = {"name": "a", "model": "burger", "start": [1, 1]}
    figure = scenario_figure(parse_scenario({"world": {"size": [80, 20]}, "places": places, "robots": [robot]}))
    boxes = [text.get_window_extent(FigureCanvasAgg(figure).get_renderer()) for text in figure.axes[0].texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 4


def test_the_largest_disc_is_where_most_time_was_lost(record):
    figure = loss_figure(record.scenario, losses(record, 0.6))
    red, green, blue = colour_at(figure, (3, 1))
    assert red > green > blue + 0.3
    assert "waiting for a teammate" in [text.get_text() for text in figure.legends[0].get_texts()]


def test_the_day_has_a_row_for_each_robot(record):
    figure = day_figure(record)
    seen = [to_hex(colour_at(figure, moment)) for moment in ((5, 0), (15, 0), (27, 1), (50, 1))]
    assert seen == [look(activity).colour for activity in ("driving", "waiting", "blocked", "dropped")]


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


def test_a_pilots_map_gives_seconds_and_obeys_a_one_way_lane():
    def drawn(scenario):
        mesh, arrows = seconds_figure(scenario, "robot1").axes[0].collections[1:3]
        corners = mesh.get_coordinates()[:-1, :-1].reshape(-1, 2)
        at_start = mesh.get_array().ravel()[np.linalg.norm(corners - [0.5, 4.5], axis=1).argmin()]
        return at_start, arrows.U[np.linalg.norm(arrows.get_offsets() - [1.2, 4.5], axis=1).argmin()]

    one_way = dataclasses.replace(CORRIDOR, one_way=(((2, 4, 3, 5), np.pi),))
    assert drawn(CORRIDOR) == (pytest.approx(4 / 0.21, abs=3), 1)
    assert drawn(one_way)[0] > 10 / 0.21


def test_in_a_crowd_a_pilots_map_keeps_right_and_still_shows_true_seconds():
    crowd = load_scenario("swap16")
    goal, speed = crowd.goals[0], crowd.robots[0].model.max_speed
    mesh, arrows = seconds_figure(crowd, "robot1").axes[0].collections[1:3]
    ahead = goal - arrows.get_offsets()
    either_way = np.abs(ahead).min(1) > 0.8  # Two moves are then equally quick, and one leads right of the goal.
    assert either_way.sum() > 50
    assert (ahead[:, 0] * arrows.V - ahead[:, 1] * arrows.U < 0)[either_way].mean() > 0.9
    corners = mesh.get_coordinates()[:-1, :-1].reshape(-1, 2)
    far = mesh.get_array().ravel()[np.linalg.norm(corners - [0.6, 0.6], axis=1).argmin()]
    assert far == pytest.approx(np.abs(goal - 0.6).sum() / speed, abs=2)


def test_the_stop_maps_mark_every_stop(record):
    assert run_stops_figure(record).axes[0].lines[0].get_xydata().tolist() == [[3, 1]]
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


def test_a_team_that_is_at_hand_ends_the_curve():
    room = load_scenario("paper_room")
    fresh, given = (learning_curve(room, steps=10, last=last).scores for last in (None, train(room, 0, "online")))
    assert given[0, 0] == fresh[0, 0] and given[0, 1] < fresh[0, 1] - 10
