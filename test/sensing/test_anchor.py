import math

import pytest
from stand_in.bench import Bench, hall

MARK = (1.0, 1.0, 0.0)


def after_a_run(memory=None, scenario=None, **ros):
    """A robot that drove 1.5 m east in one run, and now hears the next."""
    bench = Bench(scenario or hall(**ros), memory=memory).arm()
    bench.drive(0.0, 1.5)
    bench.run(1.0)
    bench.run_id, bench.armed = "second", False
    return bench


def carry_to_mark(bench):
    bench.me["carry"] = MARK - bench.me["pose"]


@pytest.mark.parametrize("carried", [False, True])
def test_without_a_scan_the_operator_must_say_where_it_stands(carried):
    bench = after_a_run(scan=False)
    if carried:
        carry_to_mark(bench)
    bench.run(2.0)
    assert bench.senses.pose is None and "--on-mark" in bench.senses.hold and "(2.50, 1.00)" in bench.senses.hold
    assert bench.arm().senses.pose is None
    assert bench.sensing.anchor.tell(carried) == ""
    bench.run(0.1)
    bench.drive(math.pi / 2, 0.3)
    assert bench.error < 0.02 and not bench.senses.hold
    assert (bench.sensing.source.spent < 0.5) == carried


@pytest.mark.parametrize("carried", [False, True])
def test_a_scan_that_fits_one_place_settles_it(carried):
    bench = after_a_run()
    bench.run(1.0)
    if carried:
        carry_to_mark(bench)
    bench.run(1.0)
    bench.arm().drive(math.pi / 2, 0.3)
    assert bench.error < 0.02 and not bench.senses.hold


def test_a_scan_that_fits_both_places_or_neither_settles_nothing():
    bench = Bench(hall(size=(3.5, 2.0))).arm()
    bench.drive(0.0, 1.5)
    bench.drive(math.pi, 0.01)  # Now the room looks as it does from the mark.
    bench.run_id, bench.armed = "second", False
    bench.run(2.0)
    assert "Say which" in bench.senses.hold and "neither" not in bench.senses.hold
    bench.me["carry"] = (0, 0, 1.0)
    bench.run(1.0)
    assert "fits neither" in bench.senses.hold


def test_the_operators_word_is_checked_and_can_be_taken_back():
    bench = after_a_run()
    bench.tick()
    bench.sensing.anchor.tell(True)
    bench.run(1.0)
    assert "contradicts the floor plan" in bench.senses.hold
    bench.sensing.anchor.tell(False)
    bench.run(1.0)
    assert bench.error < 0.02 and not bench.senses.hold
    assert "caql stop" in bench.arm().sensing.anchor.tell(True)


@pytest.mark.parametrize("run", ["first", "second"])
@pytest.mark.parametrize("base_restarted", [False, True])
def test_a_restart_aboard_forgets_nothing(tmp_path, run, base_restarted):
    bench = after_a_run(tmp_path / "anchor", scan=False)
    bench.run_id = run
    bench.restart_guard()
    bench.body.odometry[2] += 0.2  # A gyro's creep.
    bench.me["reset_odometry"] = base_restarted
    bench.run(1.5)
    assert (bench.senses.pose is None) == (run == "second" or base_restarted)
    bench.sensing.anchor.tell(False)
    bench.tick()
    assert bench.senses.pose == pytest.approx(bench.me["pose"], abs=0.02)
    assert bench.sensing.source.spent == pytest.approx(1.5, abs=0.1)


def test_a_damaged_note_is_not_taken_for_a_robot_that_never_drove(tmp_path):
    (tmp_path / "anchor").write_text('{"run": "first", "fra')
    bench = Bench(hall(scan=False), memory=tmp_path / "anchor")
    assert "no note" in bench.senses.hold and "--on-mark" in bench.sensing.anchor.tell(False)
    bench.sensing.anchor.tell(True)
    assert bench.arm().senses.pose == pytest.approx(MARK)


def test_a_robot_without_its_anchor_does_not_join_a_run_under_way():
    bench = Bench(hall(scan=False))
    bench.run_id = "under way"
    bench.sensing.anchor.follow(bench.now, bench.run_id, armed=True, begun=True)
    assert "--on-mark" in bench.arm().senses.hold


def test_a_robot_that_has_not_driven_and_a_hub_that_was_only_cut_off_raise_no_question():
    bench = Bench(hall(scan=False)).arm()
    bench.run_id = "second"
    bench.drive(0.0, 0.5)
    for bench.run_id in ("", "second"):
        bench.run(1.0)
    assert bench.error < 0.02 and bench.me["driven"] > 0.45
