from caql_ros.records.frames import Frames


def test_a_backlog_of_one_robot_is_matched_by_time():
    frames = Frames(2)
    assert [frames.add(0, k * 0.05, (k, 0, 0)) for k in range(3)] == [None] * 3
    assert [frames.add(1, k * 0.05, (k, 1, 0)) for k in range(3)] == [
        (k * 0.05, [(k, 0, 0), (k, 1, 0)]) for k in range(3)
    ]


def test_a_moment_that_one_stream_lacks_is_dropped():
    frames = Frames(2)
    frames.add(0, 0.05, "early")
    frames.add(0, 0.10, "first")
    assert frames.add(1, 0.10, "second") == (0.10, ["first", "second"])


def test_streams_out_of_phase_are_still_paired():
    frames = Frames(2)
    found = [frames.add(robot, k * 0.05 + robot * 0.02, k) for k in range(5) for robot in (0, 1)]
    assert [frame[1] for frame in found if frame] == [[k, k] for k in range(5)]
