"""Ways that are blocked by something that is not on the map: now, or often.

One rule serves a person, a box and a door: a link costs its travel plus the wait that is expected there.
"""

from __future__ import annotations

import math

import numpy as np

from caql_ros.values.lanes import Lanes
from caql_ros.world.plane import segment_distances, to_rows

LONG_STAY = 300.0
"""Seconds for which a thing that is no passer-by is expected to stay."""
_BRIEF_STAY = 1.0  # s for which a passer-by blocks one link, on average.
_PASSERS_BY = 200.0  # For each thing that stays. With the brief stay, this makes 5 s the turning point.
_CHANGE = 120.0  # s over which what was last seen of a link stops saying how it is now.
_HABIT = 3600.0  # s over which a link's record of being shut fades, so that a robot tries it again.
_NEW_VISIT = 10.0  # s out of sight after which a look at a link is a new sample of how often it is shut.
_SIGHT = 3.0  # m within which a lidar is trusted to see what stands on a link.
_TIGHTEST = 0.9  # The share of its clearance that a robot needs beside a thing, whose echoes are noisy.


def expected_wait(stood: np.ndarray) -> np.ndarray:
    """The seconds for which something will go on standing, if it has stood for so long."""
    stays = 1 / (1 + _PASSERS_BY * np.exp(-stood / _BRIEF_STAY))
    return _BRIEF_STAY + stays * LONG_STAY


class Blockages:
    """What one robot knows of each link. Only `often` outlasts the present."""

    def __init__(self, lanes: Lanes, learn: bool) -> None:
        self._lanes, self._learn = lanes, learn
        count = len(lanes.tails) // 2
        self._starts, self._ends = lanes.places[lanes.tails[::2]], lanes.places[lanes.heads[::2]]
        self.stood = np.full(count, -1.0)
        """Seconds for which each link has been seen blocked; negative if it was last seen free."""
        self.looked = np.full(count, -math.inf)
        self.visits, self.shut = np.zeros(count), np.zeros(count)
        """How often each was looked at, and found blocked by something that stayed; the older the less each counts."""
        self._counted = np.zeros(count, bool)

    @property
    def often(self) -> np.ndarray:
        """The share of the time for which each link is shut. One free visit is assumed, as the map shows it free."""
        return self.shut / (self.visits + 1)

    def covered(self, points: np.ndarray, radius: float = 0.0) -> np.ndarray:
        """The links that a robot cannot drive, for things of this radius at these points."""
        lanes, apart = self._lanes, radius + _TIGHTEST * self._lanes.clearance
        near = lanes.checkpoint_tree.query_ball_point(to_rows(points), apart + lanes.lengths.max(initial=0) / 2)
        things = np.repeat(np.arange(len(points)), [len(found) for found in near])
        links = np.concatenate([np.empty(0, int), *near]).astype(int) - len(lanes.places)
        things, links = things[links >= 0], links[links >= 0]
        return np.unique(links[segment_distances(points[things], self._starts[links], self._ends[links]) < apart])

    def observe(self, now: float, origin: complex, heading: float, ranges: np.ndarray, things: np.ndarray) -> bool:
        """Take in a scan, and those of its echoes that are from no wall or teammate. Returns whether a cost changed."""
        lanes = self._lanes
        links = np.array(lanes.checkpoint_tree.query_ball_point((origin.real, origin.imag), _SIGHT), int)
        links = links[links >= len(lanes.places)] - len(lanes.places)
        # Only links that are or were blocked need watching.
        links = links[(self.stood[links] >= 0) | (self.shut[links] > 0)]
        if not len(links) and not len(things):
            return False
        blocked = self.covered(things) if len(things) else links[:0]
        free = np.setdiff1d(links[self._in_view(links, origin, heading, ranges)], blocked)
        self._count_visits(now, np.r_[free, blocked])
        changed = bool((self.stood[free] >= 0).any() or (now - self.looked[free] > _NEW_VISIT).any())
        gap = now - self.looked[blocked]
        # A thing that is there again after a while has stood there all along.
        self.stood[blocked] = np.where(self.stood[blocked] < 0, 0.0, self.stood[blocked] + gap)
        self.stood[free], self.looked[free], self.looked[blocked] = -1.0, now, now
        staying = blocked[(expected_wait(self.stood[blocked]) > LONG_STAY / 2) & ~self._counted[blocked]]
        if self._learn:
            self.shut[staying] += 1
            self._counted[staying] = True
        return changed or bool((self.stood[blocked] < 2 * _NEW_VISIT).any())

    def in_sight(self, link: int, now: float) -> bool:
        """Whether the latest scans show something on a link."""
        return self.stood.item(link) >= 0 and now - self.looked.item(link) < _BRIEF_STAY

    def waits(self, now: float) -> np.ndarray:
        """The expected wait at each move."""
        waits = np.zeros(len(self.stood))
        known = np.flatnonzero((self.stood >= 0) | (self.shut > 0))
        age = now - self.looked[known]
        stood = self.stood[known]
        as_seen = np.where(stood >= 0, expected_wait(stood.clip(0)), 0.0)
        usually = self.often[known] * np.exp(-age / _HABIT) * LONG_STAY
        # A passer-by is soon gone, so the less long a thing is expected to stay, the sooner the sight of it ages.
        fresh = np.exp(-age / np.where(stood >= 0, np.minimum(as_seen, _CHANGE), _NEW_VISIT))
        waits[known] = fresh * as_seen + (1 - fresh) * usually
        return waits.repeat(2)

    def _in_view(self, links: np.ndarray, origin: complex, heading: float, ranges: np.ndarray) -> np.ndarray:
        """Whether the beams pass both ends and the middle of each link."""
        offsets = np.stack([self._starts[links], self._lanes.middles[2 * links], self._ends[links]]) - origin
        beams = np.round((np.angle(offsets) - heading) / math.tau * len(ranges)).astype(int) % len(ranges)
        return (ranges[beams] > np.abs(offsets)).all(0)

    def _count_visits(self, now: float, links: np.ndarray) -> None:
        links = links[now - self.looked[links] > _NEW_VISIT]
        kept = np.exp(-(now - self.looked[links]) / _HABIT)
        self.visits[links], self.shut[links] = self.visits[links] * kept + 1, self.shut[links] * kept
        self._counted[links] = False
