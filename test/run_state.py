"""What a hub says of a team that is armed and whole."""

from caql_ros.messages import RunState


def armed_state(scenario, scenario_hash=None, **changes):
    count = len(scenario.robots)
    fields = {
        "run": "run",
        "scenario": scenario_hash or scenario.digest,
        "robots": [*scenario.names],
        "goals": scenario.goals.tolist(),
        "headings": [None] * count,
        "membership": ["member"] * count,
        "stranded": [False] * count,
        "last_seen": [None] * count,
        "phase": "driving",
        "arming": 1,
    }
    return RunState(**fields | changes)
