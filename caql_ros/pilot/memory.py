"""What a Pilot has learned, as arrays for a policy file.

Moves are stored by their two ends on the map, and not by number, so that they survive a small edit of the map.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from caql_ros.coordination.encounters import Encounters, new_history
from caql_ros.learning.experience import Experience
from caql_ros.world.plane import to_complex, to_rows


class LearnedMap(NamedTuple):
    """The moves about which something was learned, and the seconds that each cause adds to them."""

    starts: np.ndarray
    """(M, 2)."""
    ends: np.ndarray
    slowness: np.ndarray
    """(M,)."""
    oncoming: np.ndarray
    blocked: np.ndarray
    often_shut: np.ndarray
    """(M,): the share of the time for which each is taken to be shut."""


def learned_map(arrays: Mapping[str, np.ndarray]) -> LearnedMap:
    """The part of a Pilot's memory that pictures show."""
    return LearnedMap(*(arrays[key] for key in LearnedMap._fields))


def pack(experience: Experience, encounters: Encounters) -> dict[str, np.ndarray]:
    """A copy of all that was learned."""
    lanes, slow, blockages = experience.travel.lanes, experience.slow_floor, experience.blockages
    by_move = {
        "slowness": lanes.lengths / experience.travel.speed * (slow.pace - 1),
        "oncoming": experience.traffic.waits(),
        "blocked": blockages.usual_waits(),
        "often_shut": blockages.often,
        "pace": slow.pace,
        "pace_weight": slow.weight,
        "passes": experience.traffic.passes,
        "visits": blockages.visits,
        "shut": blockages.shut,
    }
    known = np.any([by_move[key] > 1e-3 for key in by_move.keys() - {"pace"}], axis=0)
    arrays = {key: values[known].astype(np.float32) for key, values in by_move.items()}
    arrays["starts"], arrays["ends"] = (to_rows(lanes.places[ends[known]]) for ends in (lanes.tails, lanes.heads))
    arrays["watched"] = np.array(experience.traffic.watched)
    arrays["stood"] = np.array(experience.traffic.stood)
    for teammate, history in encounters.histories.items():
        arrays[f"encounters/{teammate}/states"] = history.states.copy()
        arrays[f"encounters/{teammate}/plays"] = history.plays.copy()
    return arrays


def unpack(arrays: Mapping[str, np.ndarray], experience: Experience, encounters: Encounters) -> None:
    """Take up what `pack` gave. Each move learns from the nearest stored one that goes the same way."""
    lanes, slow, blockages = experience.travel.lanes, experience.slow_floor, experience.blockages
    starts, ends = to_complex(arrays["starts"]), to_complex(arrays["ends"])
    if len(starts):
        # Directions are scaled so that 30° counts as much as a lane.
        stored, present = (
            np.hstack([to_rows(middles), 2 * lanes.width * to_rows(vectors / np.abs(vectors))])
            for middles, vectors in (((starts + ends) / 2, ends - starts), (lanes.middles, lanes.vectors))
        )
        distance, nearest = cKDTree(stored).query(present)
        # An edit can shift the lanes by half their spacing on both axes, which is 0.7 of it in all. On the same floor,
        # the next lane is at least two clearances away, and must learn nothing from this one.
        moves = np.flatnonzero(distance < 0.95 * 2 * lanes.clearance)
        nearest = nearest[moves]
        slow.pace[moves], slow.weight[moves] = arrays["pace"][nearest], arrays["pace_weight"][nearest]
        experience.traffic.passes[moves] = arrays["passes"][nearest]
        blockages.visits[moves], blockages.shut[moves] = arrays["visits"][nearest], arrays["shut"][nearest]
    experience.traffic.watched = float(arrays["watched"])
    # A file of version 0.2.0 lacks the waits. It is read as if one robot had always stood, which keeps its lanes.
    experience.traffic.stood = float(arrays.get("stood", arrays["watched"]))
    experience.changed = True
    for key in arrays:
        if key.startswith("encounters/") and key.endswith("/states"):
            teammate = int(key.split("/")[1])
            history = encounters.histories[teammate] = new_history()
            history.record(arrays[key][::-1], arrays[f"encounters/{teammate}/plays"][::-1])
