"""A run of three steps on `corridor`, with known figures, written as the monitor would write it."""

from caql_ros import load_scenario
from caql_ros.control.messages import Step
from caql_ros.records.tally import Tally
from caql_ros.records.writer import RecordWriter

CORRIDOR = load_scenario("corridor")
GOALS, STARTS = CORRIDOR.goals.tolist(), CORRIDOR.starts.tolist()
# The snapshots. The second step is cut by robot2's guard and ends lap 1 all the same; the third begins lap 2.
POSES = [
    [[4.0, 4.5, 0.0], [1.0, 4.5, 3.0]],
    [[4.2, 4.5, 0.0], [0.8, 4.5, 3.0]],
    [[4.4, 4.5, 0.0], [0.65, 4.5, 3.0]],
    [[4.2, 4.5, 3.0], [0.65, 4.5, 3.0]],
]
MOVES = [[2, 3], [2, 3], [3, 4]]
STOPS = [["", ""], ["", "a wall"], ["", ""]]
BEGAN = 100.0


def messages():
    for index, poses in enumerate(POSES):
        step = Step("run", CORRIDOR.digest, list(CORRIDOR.names), GOALS if index < 2 else STARTS, [True, True], poses)
        step.step, step.lap, step.time = index + 1, index // 2, BEGAN + 2 * index
        if index:
            moves, stops = MOVES[index - 1], STOPS[index - 1]
            step.last = {
                "step": index,
                "lap": (index - 1) // 2,
                "explore": False,
                "before": POSES[index - 1],
                "goals": GOALS if index < 3 else STARTS,
                "moves": moves,
                "plays": moves,
                "cut": [bool(stop) for stop in stops],
                "stops": stops,
            }
        yield step


def write(folder, scenario=CORRIDOR, policy=None, truthful=True):
    writer = RecordWriter(folder, scenario, {"backend": "builtin", "seed": 7})
    tally = Tally(scenario, truthful, writer)
    for step in messages():
        tally.hear_step(step)
        tally.hear_poses(step.time, step.poses)
        tally.hear_step(step)
    writer.close(tally.summary(), dict.fromkeys(scenario.names, policy) if policy else {})
    return folder
