"""Which jobs are taken on, and which robots could do them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from caql_ros.errors import InputError
from caql_ros.jobs.job import Reason, Stop
from caql_ros.world.floor import Box
from caql_ros.world.scenario import Place, Scenario

MAX_STOPS = 100
MAX_COORDINATE = 100_000.0  # m, as in a scenario.
MAX_DWELL = 86_400.0  # s: a day.

Wish = str | Place | tuple[str | Place, float]
"""A stop as it is asked for: a place or its name, alone or with the seconds to stay."""


class Refusal(InputError):
    """A job is not taken on."""

    def __init__(self, reason: Reason, text: str) -> None:
        super().__init__(text)
        self.reason = reason


def resolve(scenario: Scenario, wishes: Sequence[Wish]) -> tuple[Stop, ...]:
    """The stops that are asked for, with names looked up."""
    if not 1 <= len(wishes) <= MAX_STOPS:
        raise Refusal(Reason.BAD_REQUEST, f"a job has 1 to {MAX_STOPS} places, and this has {len(wishes)}.")
    stops = []
    for wish in wishes:
        place, dwell = (wish, 0.0) if isinstance(wish, str | Place) else wish
        try:
            place = scenario.place(place) if isinstance(place, str) else place
        except InputError as error:
            raise Refusal(Reason.UNKNOWN_PLACE, str(error)) from error
        if not all(abs(number) <= MAX_COORDINATE for number in (place.x, place.y, place.heading or 0.0)):
            raise Refusal(Reason.BAD_REQUEST, f"{place} is not a finite point and heading of the map.")
        if not 0 <= dwell <= MAX_DWELL:
            raise Refusal(Reason.BAD_REQUEST, f"a dwell is 0 to {MAX_DWELL:,.0f} s, and this is {dwell:g}.")
        stops.append(Stop(place, float(dwell)))
    return tuple(stops)


def capable_robots(scenario: Scenario, stops: Sequence[Stop], wanted: str) -> list[int]:
    """The robots that fit at all the stops and can get there. Refuses the job if there is none."""
    try:
        asked = [scenario.index(wanted)] if wanted else range(len(scenario.robots))
    except InputError as error:
        raise Refusal(Reason.UNKNOWN_ROBOT, str(error)) from error
    objections: dict[tuple[float, int], str] = {}
    for index in asked:
        if scenario.grounds[index] not in objections:
            objections[scenario.grounds[index]] = _objection(scenario, index, stops)
    capable = [index for index in asked if not objections[scenario.grounds[index]]]
    if not capable:
        raise Refusal(Reason.UNREACHABLE, objections[min(objections)])
    return capable


def check_open(stops: Sequence[Stop], keep_outs: Mapping[str, Box]) -> None:
    """Refuse a job with a stop in a keep-out area."""
    for place, _ in stops:
        for name, (x_min, y_min, x_max, y_max) in keep_outs.items():
            if x_min <= place.x <= x_max and y_min <= place.y <= y_max:
                raise Refusal(Reason.KEEP_OUT, f"{place} is in the keep-out area '{name}'.")


def _objection(scenario: Scenario, index: int, stops: Sequence[Stop]) -> str:
    try:
        for place, _ in stops:
            scenario.check_spot(index, place.point, f"goal '{place.name}'" if place.name else "goal")
    except InputError as error:
        return str(error)
    return ""
