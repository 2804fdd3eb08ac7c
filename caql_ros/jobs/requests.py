"""Requests as they are written in JSON, on a topic or by the client."""

from __future__ import annotations

import json
import math
from functools import cache
from typing import Any

from caql_ros.errors import InputError
from caql_ros.files import CONFIG, read_yaml, validate
from caql_ros.jobs.admission import Wish
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.job import Job, Source, check_length
from caql_ros.values.limit import solo_seconds
from caql_ros.world.scenario import Place, Scenario


def prepare(scenario: Scenario) -> None:
    """Do now the imports, rasters and lanes that the first request would otherwise keep a tick waiting for."""
    check({"places": [[0, 0]]}, "job")
    for index, robot in enumerate(scenario.robots):
        scenario.check_spot(index, robot.start)
        solo_seconds(scenario, index, (*robot.start, robot.heading), scenario.robots[0].start)


def submit_request(dispatcher: Dispatcher, text: str) -> Job:
    """Queue or refuse the job that `text` asks for."""
    request: dict[str, Any] = {}
    try:
        request = parse(text)
        check(request, "job")
    except InputError as error:
        return dispatcher.refuse(label(request, "job"), str(error))
    wishes = [_wish(stop, request.get("dwell", 0.0)) for stop in request["places"]]
    source = Source.GOAL if request.get("preempt") else Source.USER
    if source == Source.GOAL and not request.get("robot"):
        return dispatcher.refuse(label(request, "job"), "a job with `preempt` needs a `robot`.")
    return dispatcher.submit(wishes, request.get("robot"), request.get("job"), source)


def parse(text: str) -> dict[str, Any]:
    """A request's keys, not yet checked."""
    check_length(text)
    try:
        request = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not JSON: {error}") from error
    if not isinstance(request, dict):
        raise InputError('the request is not a JSON object, such as {"places": ["kitchen"]}.')
    return request


def check(request: dict[str, Any], kind: str) -> None:
    """Raise an `InputError` unless this is a request of its `kind`: "job" or "keep_out"."""
    try:
        json.dumps(request, ensure_ascii=False).encode()  # Its words come back in messages, logs and records.
        validate(request, _schemas()[kind], "the request")
    except UnicodeError as error:
        raise InputError("the request has text that is not UTF-8.") from error
    except RecursionError as error:
        raise InputError("the request is nested too deeply.") from error


def label(request: dict[str, Any], key: str) -> str:
    """The id under `key`, by which even a bad request is answered; empty if it has none."""
    return request[key] if isinstance(request.get(key), str) and request[key].isprintable() else ""


def _wish(stop: Any, dwell: float) -> Wish:
    if isinstance(stop, dict):
        stop, dwell = stop["place"], stop.get("dwell", dwell)
    if isinstance(stop, str):
        return stop, dwell
    x, y, *degrees = map(float, stop)
    return Place(x, y, math.radians(degrees[0]) if degrees else None), dwell


@cache
def _schemas() -> dict[str, Any]:
    return read_yaml(CONFIG / "schema" / "requests.yaml")
