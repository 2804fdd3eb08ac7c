from stand_in import trials


def test_robots_pass_under_noisy_late_motion_capture_on_slipping_wheels(tmp_path):
    trials.rough_motion_capture(tmp_path, trials.hallway(2.0), laps=1)


def test_a_lap_finishes_over_a_lossy_network_that_is_cut(tmp_path):
    trials.lossy_network(tmp_path, trials.hallway(2.0), laps=1, cut_seconds=2)


def test_drifting_odometry_holds_before_any_contact(tmp_path):
    figures = trials.drifting_odometry(tmp_path, trials.hallway(3.0, odometry_budget=0.5), slip=0.02, veer=0.02)
    assert 0.45 < figures["driven"] < 0.6
