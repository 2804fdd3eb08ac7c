"""Where the lanes run: the lines, parallel to the floor's axes, whose crossings are the quantized places.

A cut across the floor meets stretches of free floor between walls. Each stretch would like to be divided evenly into
as many lanes as fit, and the narrower it is the more that matters. One set of lines serves the whole floor, so the
stretches vote.

    wall |  .  |     one lane: a door, an aisle
    wall | .  . |    two lanes: robots can pass
    wall | . . . . . . |
"""

from __future__ import annotations

import numpy as np

from caql_ros.world.floor import Floor

SPARE = 1.149
"""A lane is this many times as wide as its robot needs: 0.4 m for a Burger, so that two pass at full speed."""
_FINE = 0.025  # m between candidate lines: half a pixel of the usual map, so that a door's middle is one.
_CUT = 0.1  # m between cuts. A wall that is thinner is widened to one cut.
_FEW = 3  # Lanes. A stretch with more does not mind where they are.
_CROWDING = 0.4  # The share of two lines' votes that is lost if they leave no spare between them.


def lane_lines(floor: Floor, axis: int, clearance: float) -> np.ndarray:
    """The lines' coordinates along `axis` of the floor's frame, for robots that keep `clearance`."""
    votes = _votes(_free_cuts(floor, axis), clearance)
    return floor.bounds[axis] + _FINE * _best_lines(votes, clearance)


def _free_cuts(floor: Floor, axis: int) -> np.ndarray:
    """(cuts, candidates): whether the floor is free, along cuts that run along `axis`."""
    order = [1 - axis, axis]
    low, size, pitch = floor.bounds[:2][order], (floor.bounds[2:] - floor.bounds[:2])[order], np.array([_CUT, _FINE])
    free = np.ones(np.maximum(np.round(size / pitch), 1).astype(int), bool)
    firsts = np.floor((floor.obstacles[:, :2][:, order] - low) / pitch + 1e-6).astype(int).clip(0)
    lasts = np.ceil((floor.obstacles[:, 2:][:, order] - low) / pitch - 1e-6).astype(int)
    for (i0, j0), (i1, j1) in zip(firsts.tolist(), lasts.tolist(), strict=True):
        free[i0:i1, j0:j1] = False
    return free


def _votes(free: np.ndarray, clearance: float) -> np.ndarray:
    """For each candidate line, how much of the floor wants a lane there."""
    edges = np.nonzero(np.diff(np.pad(free, [(0, 0), (1, 1)]), axis=1))[1].reshape(-1, 2)
    stretches, cuts = np.unique(edges, axis=0, return_counts=True)
    anywhere, evenly = np.zeros((2, free.shape[1] + 1))
    for (first, last), count in zip(stretches.tolist(), cuts.tolist(), strict=True):
        widths = (last - first) * _FINE / (2 * clearance)
        lanes = max(int(widths / SPARE), min(int(widths), 2))
        if lanes:
            weight = count / lanes**3  # A robot has no other choice in a single lane, and plenty in a hall.
            room = min(round(clearance * SPARE / _FINE), (last - first) // (2 * lanes))
            anywhere[first + room : max(last - room + 1, 0)] += weight
            if lanes <= _FEW:
                evenly[np.round(first + (np.arange(lanes) + 0.5) * (last - first) / lanes).astype(int)] += weight
    # Having one more lane counts for more than having them evenly spaced.
    return 2 * anywhere + evenly


def _best_lines(votes: np.ndarray, clearance: float) -> np.ndarray:
    """The candidates with the most votes among which neighbours can pass each other, and leave no lane out."""
    tightest, usual = int(np.ceil(2 * clearance / _FINE - 1e-6)), round(2 * clearance * SPARE / _FINE)
    gaps = np.arange(tightest, 2 * usual)
    total, previous = votes.copy(), np.full(len(votes), -1)
    by_the_wall = usual + tightest // 2  # The first and the last line are within this of the floor's edges.
    for line in range(tightest, len(votes)):
        before = line - gaps[gaps <= line]
        crowded = line - before < usual
        # Where no stretch has a wish, gaps near the usual one are preferred.
        uneven = 1e-6 * (line - before - usual) ** 2
        scores = total[before] - crowded * _CROWDING * (votes[before] + votes[line] + 1e-3) - uneven
        if line >= by_the_wall or scores.max() > 0:
            previous[line] = before[scores.argmax()]
            total[line] += scores.max()
    first_of_last = max(len(votes) - by_the_wall, 0)
    lines = [first_of_last + int(total[first_of_last:].argmax())]
    while previous[lines[-1]] >= 0:
        lines.append(previous[lines[-1]])
    return np.array(lines[::-1])
