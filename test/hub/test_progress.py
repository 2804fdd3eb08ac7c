from dataclasses import replace

from caql_ros.control.messages import DRIVING, HOLDING, Step
from caql_ros.ros.progress import Progress


def test_laps_and_holds_are_said_at_once_and_steps_at_a_readable_pace():
    lines = []
    progress = Progress(3, lines.append)
    step = Step("", "", ["a", "b"], [(3, 4), (0, 1)], [True, True], [(0, 0, 0)] * 2, phase=DRIVING, armed=True)
    for n in range(1, 7):
        progress.update(replace(step, step=n), n / 2)
    progress.update(replace(step, step=7, lap=1, phase=HOLDING, why="b: no scan"), 3.1)
    assert lines == [
        "Lap 1 of 3, step 1. To go: a 5.0 m, b 1.0 m",
        "Lap 1 of 3, step 5. To go: a 5.0 m, b 1.0 m",
        "Lap 1 of 3 finished, at step 6",
        "Holding: b: no scan",
    ]
