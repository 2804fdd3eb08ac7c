import open_floor
from run_state import armed_state

from caql_ros.hub.progress import Progress
from caql_ros.jobs.member import Member
from caql_ros.messages import Phase


def test_laps_and_changes_of_phase_are_said_at_once_and_the_rest_at_a_readable_pace():
    lines, state = [], armed_state(open_floor.load(), goals=[(3, 4), (0, 1)])
    team = [Member(k, name, (0, 0, 0), able=True) for k, name in enumerate("ab")]
    progress = Progress(3, state, team, lines.append)
    for n in range(6):
        team[1].pose = (0, n / 10, 0)
        progress.update(n / 2)
    team[1].able, state.why = False, "b: no scan"
    progress.update(4.0)
    state.lap, state.phase = 1, Phase.WAITING
    progress.update(4.1)
    assert lines == [
        "Lap 1 of 3. To go: a 5.0 m, b 0.6 m",
        "Lap 1 of 3. To go: a 5.0 m. Holding: b: no scan",
        "Lap 1 of 3 finished",
        "Waiting: b: no scan",
    ]
