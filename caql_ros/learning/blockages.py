"""Ways that are blocked by something that is not on the map: now, or often.

One rule serves a person, a box and a door: a move costs its travel plus the seconds that it is expected to lose.
A thing in sight is expected to stay the longer, the longer it has stood. A way that is out of sight is shut as often
as it has been found so, and then costs the way round it.
"""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from caql_ros.sensing.obstacles import SAME_THING
from caql_ros.values.travel import Travel
from caql_ros.world.plane import segment_distances, to_rows

LONG_STAY = 300.0
"""Seconds for which a thing that is no passer-by is expected to stay."""
_BRIEF_STAY = 1.0  # s for which a passer-by blocks one move, on average.
_PASSERS_BY = 100.0  # For each thing that stays. With the brief stay, this makes 4.6 s the turning point.
_STANDS = 1.5  # s after which a thing that is not seen to leave counts as having shut its way.
_PAUSE = 20.0  # s. A thing that is seen to leave within this time was someone who had stopped, and shut nothing.
_CHANGE = 120.0  # s over which what was last seen of a move stops saying how it is now.
_HABIT = 1200.0  # s over which the record of visits fades, so that a robot tries a shut way again.
_REMEMBERED = 8.0  # Visits that a record is worth at most, so that it follows a change.
_AWAY, _LONGEST_VISIT = 10.0, 60.0  # s out of sight, or in sight, after which a look is a new visit.
_SIGHT = 3.3  # m within which a lidar is trusted to show that a thing has gone.
_TIGHTEST = 0.9  # The share of its clearance that a robot needs beside a thing, whose echoes are noisy.
_NEARER = 0.02  # m by which a move must close on a thing to be blocked by it. So a robot beside one can leave.
_ON_A_MOVE = 0.1  # m from a move within which a robot is on it.
_RARELY = 0.02  # A way that is shut for less than this share of the time is taken for free.


def expected_wait(stood: np.ndarray) -> np.ndarray:
    """The seconds for which something will go on standing, if it has stood for so long."""
    stays = 1 / (1 + _PASSERS_BY * np.exp(-stood / _BRIEF_STAY))
    return _BRIEF_STAY + stays * LONG_STAY


class Blockages:
    """What one robot knows of each move. Only `visits` and `shut` outlast the present."""

    def __init__(self, travel: Travel, learn: bool) -> None:
        self._lanes, self._speed, self._learn = travel.lanes, travel.speed, learn
        self._starts, self._ends = travel.lanes.places[travel.lanes.tails], travel.lanes.places[travel.lanes.heads]
        count = len(self._starts)
        self.visits, self.shut = np.zeros(count), np.zeros(count)
        """How often each was looked at, and found shut; the older the less each counts."""
        self._stood = np.full(count, -1.0)  # Seconds for which each was seen blocked; negative if last seen free.
        self._things = self._ends.copy()  # Where to look for what blocks it.
        self._looked, self._visit_began = np.full(count, -math.inf), np.zeros(count)
        self._found_shut = np.zeros(count, bool)  # In the present visit.
        self._aged = math.nan
        self._ways_round: dict[bytes, float] = {}

    def covered(
        self, points: np.ndarray, radius: float = 0.0, starts: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The moves that would run into things of this radius at these points, and the nearest point to each.

        `starts` is where each move is driven from, if not from its tail.
        """
        lanes = self._lanes
        reach = radius + lanes.clearance + lanes.lengths.max(initial=0) / 2
        near = lanes.checkpoint_tree.query_ball_point(to_rows(points), reach) if len(points) else []
        moves, kept = self._moves_of(np.concatenate([np.empty(0, int), *near]))
        things = points.repeat([len(found) for found in near])[kept].repeat(2)
        room = self._room(moves, things, self._starts if starts is None else starts, radius)
        hits = np.flatnonzero(room < 0)
        hits = hits[room[hits].argsort()]
        moves, first = np.unique(moves[hits], return_index=True)
        return moves, things[hits[first]]

    def observe(self, now: float, origin: complex, heading: float, ranges: np.ndarray, things: np.ndarray) -> bool:
        """Take in a scan, and those of its echoes that are from no wall or teammate. Returns whether a cost changed."""
        around, _ = self._moves_of(self._lanes.checkpoint_tree.query_ball_point((origin.real, origin.imag), _SIGHT))
        # Of a move that the robot is on, only the part ahead of it counts.
        under = around[segment_distances(np.array(origin), self._starts[around], self._ends[around]) < _ON_A_MOVE]
        starts = self._starts.copy()
        starts[under] = origin
        blocked, self._things[blocked] = self.covered(things, starts=starts)
        behind = under[(self._stood[under] >= 0) & (self._room(under, self._things[under], starts) >= 0)]
        offsets = self._things[around] - origin
        beams = np.round((np.angle(offsets) - heading) / math.tau * len(ranges)).astype(int) % len(ranges)
        # A beam that grazes a door ends further along it, so the beams to both sides must pass the place too.
        reach = np.minimum.reduce([ranges[(beams + side) % len(ranges)] for side in (-1, 0, 1)])
        free = np.setdiff1d(np.append(around[reach > np.abs(offsets) + SAME_THING], behind), blocked)
        seen = np.concatenate([free, blocked])
        away = now - self._looked[seen] > _AWAY
        self._begin_visits(now, seen[away | (now - self._visit_began[seen] > _LONGEST_VISIT)])

        # A passer-by who has gone out of sight has gone. What had stood, and is there again, has stood all along.
        passed = (self._stood >= 0) & (self._stood < _STANDS) & (now - self._looked > _BRIEF_STAY)
        self._stood[passed] = -1.0
        left = free[self._stood[free] >= 0]
        self._count_shut(left[self._stood[left] < _PAUSE], False)
        self._stood[blocked] = np.where(self._stood[blocked] < 0, 0, self._stood[blocked] + now - self._looked[blocked])
        self._stood[free], self._looked[seen] = -1.0, now
        self._count_shut(blocked[self._stood[blocked] >= _STANDS], self._learn)
        news = away & ((self.shut[seen] > 0) | (self._stood[seen] >= 0))
        return bool(len(left) or passed.any() or news.any() or (self._stood[blocked] < _AWAY).any())

    def in_sight(self, move: int, now: float) -> bool:
        """Whether the latest scans show something on a move."""
        return self._stood.item(move) >= 0 and now - self._looked.item(move) < _BRIEF_STAY

    def forget_unseen(self, now: float) -> None:
        """Forget the things that are out of sight."""
        self._stood[now - self._looked > _BRIEF_STAY] = -1.0

    def waits(self, now: float) -> np.ndarray:
        """The seconds that each move is expected to lose."""
        if now > self._aged:
            for counts in (self.visits, self.shut):
                counts *= math.exp((self._aged - now) / _HABIT)
        self._aged = now
        waits = self.usual_waits()
        known = np.flatnonzero((self._stood >= 0) | (waits > 0))
        stood = self._stood[known]
        as_seen = np.where(stood >= 0, np.maximum(expected_wait(stood.clip(0)), waits[known]), 0.0)
        fresh = np.exp((self._looked[known] - now) / np.where(stood >= 0, _CHANGE, _AWAY))
        waits[known] += fresh * (as_seen - waits[known])
        return waits

    @property
    def often(self) -> np.ndarray:
        """The share of the time for which each move is shut. The map shows every way free, and counts as a visit."""
        return self.shut / (self.visits + 1)

    def usual_waits(self) -> np.ndarray:
        """`waits`, for a robot that has not looked lately."""
        often, waits = self.often, np.zeros(len(self.shut))
        moves = np.flatnonzero(often > _RARELY)
        if not len(moves):
            return waits
        # Moves that share a place are taken to be shut by the same thing.
        lanes, known, self._ways_round = self._lanes, self._ways_round, {}
        things = connected_components(self._graph(moves))[1][lanes.tails[moves]]
        for thing in np.unique(things):
            together = moves[things == thing]
            key = together.tobytes()
            self._ways_round[key] = known[key] if key in known else self._way_round(together)
            waits[together] = often[together] * self._ways_round[key]
        return waits

    def _room(self, moves: np.ndarray, things: np.ndarray, starts: np.ndarray, radius: float = 0.0) -> np.ndarray:
        """The metres that each move has to spare beside a thing; negative if it is blocked by it."""
        # A move that is blocked stays so until it has all of its clearance, or noise would open and shut it in turn.
        apart = radius + self._lanes.clearance * np.where(self._stood[moves] < 0, _TIGHTEST, 1.0)
        needed = np.minimum(apart, np.abs(things - starts[moves]) - _NEARER)
        return segment_distances(things, starts[moves], self._ends[moves]) - needed

    def _way_round(self, shut: np.ndarray) -> float:
        """The seconds from the start of the most often shut of these moves, to the far side of them all."""
        lanes = self._lanes
        graph = self._graph(np.setdiff1d(np.arange(len(lanes.tails)), np.r_[shut, shut ^ 1]))
        # A place with no other link is under the thing, and no side of it.
        sides = np.unique(lanes.graph[lanes.heads[shut]].indices)
        sides = sides[np.diff(graph.indptr)[sides] > 0]
        starts = shut[np.isin(lanes.tails[shut], sides)]
        if not len(starts):
            return 0.0
        metres = dijkstra(graph, indices=lanes.tails[starts[self.shut[starts].argmax()]])[sides]
        return min(metres[np.isfinite(metres)].max() / self._speed, LONG_STAY)

    def _graph(self, moves: np.ndarray) -> sparse.csr_matrix:
        lanes = self._lanes
        return sparse.csr_matrix((lanes.lengths[moves], (lanes.tails[moves], lanes.heads[moves])), lanes.graph.shape)

    def _moves_of(self, checkpoints: list[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Both moves of each checkpoint that is the middle of a link, and which checkpoints those are."""
        links = np.array(checkpoints, int) - len(self._lanes.places)
        return (2 * links[links >= 0, None] + [0, 1]).ravel(), links >= 0

    def _begin_visits(self, now: float, moves: np.ndarray) -> None:
        kept = (_REMEMBERED - 1) / np.maximum(self.visits[moves], _REMEMBERED - 1)
        self.visits[moves], self.shut[moves] = self.visits[moves] * kept + 1, self.shut[moves] * kept
        self._visit_began[moves], self._found_shut[moves] = now, False

    def _count_shut(self, moves: np.ndarray, shut: bool) -> None:
        """Count the present visit to these moves as one that found them shut, or take that back."""
        self.shut[moves] = np.maximum(self.shut[moves] + shut - self._found_shut[moves], 0.0)
        self._found_shut[moves] = shut
