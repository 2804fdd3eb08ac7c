"""The state of the robots and their jobs, as `caql status` shows it."""

from __future__ import annotations

import math
from itertools import islice
from typing import Any

from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.job import ENDINGS
from caql_ros.jobs.member import Member

LISTED = 100  # Open jobs. The overview is sent several times a second, so it has to stay small.


def overview(dispatcher: Dispatcher) -> dict[str, Any]:
    """Plain JSON data."""
    ledger = dispatcher.ledger
    return {
        "scenario": dispatcher.scenario.name,
        "seconds": round(ledger.seconds, 3),
        "laps": dispatcher.routine.laps,
        "robots": {member.name: _robot(member) for member in dispatcher.team},
        "counts": {"open": len(ledger.open), **{state.value: ledger.endings[state.value] for state in ENDINGS}},
        "jobs": [job.brief() for job in islice(ledger.open.values(), LISTED)],
        "keep_outs": dispatcher.keep_outs,
    }


def _robot(member: Member) -> dict[str, Any]:
    absence, place = member.absence, member.trip and member.trip.stop.place
    return {
        "pose": [round(value, 4) for value in member.pose] if all(map(math.isfinite, member.pose)) else None,
        "state": member.state,
        "text": absence.text if absence else member.status.text if member.status else "",
        "job": member.job and member.job.id,
        "goal": place and list(place.point),
        "place": place and str(place),
        "battery": member.charge,
    }
