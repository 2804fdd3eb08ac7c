import json
import math

import pytest
from gliders import lab
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.requests import submit_request
from caql_ros.world.scenario import Place

LAB = lab()


def test_every_form_of_a_place_and_a_dwell():
    places = ["desk", [1, 2], {"place": [2, 2.5, 90], "dwell": 0}, {"place": "kitchen"}]
    job = submit_request(Dispatcher(LAB), json.dumps({"job": "tea 1", "robot": "bo", "dwell": 2, "places": places}))
    assert (job.id, job.wanted, job.state) == ("tea 1", "bo", "queued")
    expected = [LAB.place("desk"), Place(1, 2), Place(2, 2.5, math.pi / 2), LAB.place("kitchen")]
    assert job.stops == tuple(zip(expected, (2, 2, 0, 2), strict=True))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('"places": "desk"', "a list of 1 to 100 places"),
        ('"places": [[1]]', "[x, y] in metres"),
        ('"places": [[NaN, 1]]', "a finite number"),
        ('"places": [{"place": "desk", "dwel": 1}]', "Did you mean 'dwell'"),
        ('"places": ["desk"], "dwell": -1', "0 to 86400 seconds"),
        ('"places": ["desk"], "preempt": true', "needs a `robot`"),
        ('"places": ["k\\udcfcche"]', "not UTF-8"),
    ],
)
def test_a_bad_request_is_refused_under_its_own_id(keys, message):
    job = submit_request(Dispatcher(LAB), f'{{"job": "mine", {keys}}}')
    assert (job.id, job.state, job.reason, message in job.text) == ("mine", "refused", "bad_request", True)


KEYS = st.sampled_from(["job", "robot", "dwell", "places", "place", "preempt"])
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("a ü\n\udcfc")
    | st.sampled_from(["desk", "ada", 1])
)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=8)


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(st.dictionaries(KEYS, VALUES))
def test_any_json_gets_an_answer_and_never_takes_the_hub_down(request):
    job = submit_request(Dispatcher(LAB), json.dumps(request))
    assert job.state == "queued" or (job.state == "refused" and job.text)
