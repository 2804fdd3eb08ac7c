"""AMCL starts at the robot's mark whenever the robot's side is started, wherever the robot is."""

import math

import pytest
from stand_in.bench import Bench, hall

MARK = (1.0, 1.0, 0.0)


def amcl_says(bench, pose):
    source = bench.sensing.source
    source.read_stamped(bench.now, bench.now, tuple(bench.body.odometry))
    source.update(bench.now, tuple(pose))
    bench.run(1.0)


def restarted(tmp_path, run, **floor):
    """It has driven 1.5 m and turned round. AMCL and the guard have then started again."""
    bench = Bench(hall(localization="amcl", **floor), memory=tmp_path / "anchor")
    amcl_says(bench, MARK)
    bench.arm()
    for command in [(0.15, 0.0)] * 5 + [(0.0, math.pi / 2)]:
        bench.run(2.0, command)
        bench.run(0.2)
        amcl_says(bench, bench.me["pose"])
    bench.restart_guard()
    bench.run_id, bench.armed = run, run == "first"
    bench.run(1.0)
    return bench


@pytest.mark.parametrize("run", ["first", "second"])
def test_it_is_seeded_where_the_robot_stopped(tmp_path, run):
    bench = restarted(tmp_path, run)
    amcl_says(bench, MARK)
    assert bench.senses.pose is None and bench.sensing.source.seed == pytest.approx(bench.me["pose"], abs=0.03)
    amcl_says(bench, bench.sensing.source.seed)
    assert (bench.senses.hold, bench.faults, bench.sensing.source.seed) == ("", [], None) and bench.error < 0.03


def test_a_robot_that_was_carried_to_its_mark_keeps_that_seed(tmp_path):
    bench = restarted(tmp_path, "second")
    bench.me["carry"] = MARK - bench.me["pose"]
    amcl_says(bench, MARK)
    assert not bench.arm().senses.hold and bench.sensing.source.seed is None and bench.error < 0.03


def test_where_both_places_look_alike_the_operator_is_asked(tmp_path):
    bench = restarted(tmp_path, "second", size=(3.5, 2.0))
    amcl_says(bench, MARK)
    assert "Say which" in bench.senses.hold and bench.sensing.source.seed is None
    bench.sensing.anchor.tell(False)
    bench.tick()
    assert bench.sensing.source.seed == pytest.approx(bench.me["pose"], abs=0.03)


def test_an_amcl_that_outlived_the_guard_is_believed(tmp_path):
    bench = restarted(tmp_path, "second", size=(3.5, 2.0))
    amcl_says(bench, bench.me["pose"])
    assert not bench.senses.hold and bench.sensing.source.seed is None
