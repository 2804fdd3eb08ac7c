"""The bounded history of plays, and the search for similar states in it (sections 4.2, 7.3 and 7.4)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

Similarity = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""(states (E, N, F), past (H, N, F), weights (E, N): 1 for the robots that count) -> (E, H) squared distances."""

Quantizer = Callable[[np.ndarray], np.ndarray]
"""States (E, N, F) -> what the similarity is to see of them, (E, N, F): few values, so that many states are alike."""

_Memo = tuple[tuple[object, ...], tuple[np.ndarray, np.ndarray]] | None  # the last arguments, and their result
_BLOCK = 15_000  # Distances held at a time. Above 128 kB, malloc asks the kernel for new pages for each array.


def squared_distance(states: np.ndarray, past: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The Euclidean norm, squared."""
    count = len(states)
    weighted, flat = (states * weights[..., None]).reshape(count, -1), past.reshape(len(past), -1)
    own = (weighted * states.reshape(count, -1)).sum(1, keepdims=True)
    distance = (-2 * weighted) @ flat.T
    distance += weights @ np.einsum("hnf,hnf->nh", past, past)
    distance += own
    return distance


class History:
    """The last `capacity` states and the joint moves played in them, most recent first."""

    def __init__(self, capacity: int, robots: int, features: int) -> None:
        self.capacity = capacity
        self.states = np.empty((0, robots, features))
        self.plays = np.empty((0, robots), np.int64)
        self._answered: _Memo = None
        self._latest: _Memo = None

    def __len__(self) -> int:
        return len(self.plays)

    def record(self, states: np.ndarray, plays: np.ndarray) -> None:
        """Add states (T, N, F) and plays (T, N), oldest first."""
        self.states = np.concatenate([states[::-1], self.states])[: self.capacity]
        self.plays = np.concatenate([plays[::-1], self.plays])[: self.capacity]
        self._answered = self._latest = None

    def clear(self) -> None:
        """Forget every play."""
        self.states, self.plays = self.states[:0], self.plays[:0]
        self._answered = self._latest = None

    def nearest(
        self,
        states: np.ndarray,
        members: np.ndarray,
        count: int,
        similarity: Similarity = squared_distance,
        quantizer: Quantizer | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """S_m: the ages and squared distances (E, m) of the states nearest to each, judged by the robots `members`."""
        # Robots that share one history ask the same question in turn, and the search is most of ABAP's time.
        question = (states.tobytes(), members.tobytes(), count, similarity, quantizer)
        if self._answered is None or self._answered[0] != question:
            weights = np.zeros(states.shape[:2])
            weights[np.arange(len(states))[:, None], members] = 1
            if quantizer is None:
                answer = _search(states, self.states, weights, count, similarity)
            else:
                kept, past = self._latest_of_each_set(quantizer, count)
                sets = quantizer(states)
                kind, rank = _group(np.c_[sets.reshape(len(sets), -1), weights])
                first = np.flatnonzero(rank == 0)
                found, distances = _search(sets[first], past, weights[first], count, similarity)
                row = kind[first].argsort()[kind]
                answer = kept[found[row]], distances[row]
            self._answered = question, answer
        return self._answered[1]

    def _latest_of_each_set(self, quantizer: Quantizer, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The ages and sets of the past states that can be among the nearest.

        Ties go to the most recent, so of those with the same sets only the latest `count` can.
        """
        if self._latest is None or self._latest[0] != (quantizer, count):
            sets = quantizer(self.states)
            kept = np.flatnonzero(_group(sets.reshape(len(sets), -1))[1] < count)
            self._latest = (quantizer, count), (kept, sets[kept])
        return self._latest[1]


def _group(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, a number from 0 that it shares with equal rows, and how many of those come before it."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    starts = np.r_[True, (ordered[1:] != ordered[:-1]).any(1)]
    kind, rank = np.empty_like(order), np.empty_like(order)
    kind[order] = starts.cumsum() - 1
    rank[order] = np.arange(len(rows)) - np.flatnonzero(starts)[kind[order]]
    return kind, rank


def _search(
    states: np.ndarray, past: np.ndarray, weights: np.ndarray, count: int, similarity: Similarity
) -> tuple[np.ndarray, np.ndarray]:
    count, size = min(count, len(past)), max(_BLOCK // len(past), 1)
    ages, distances = np.empty((len(states), count), np.intp), np.empty((len(states), count))
    recency = np.arange(len(past)) * 1e-11  # Ties go to the most recent.
    for start in range(0, len(states), size):
        block = slice(start, start + size)
        distance = similarity(states[block], past, weights[block]) + recency
        ages[block] = distance.argpartition(count - 1, axis=1)[:, :count]
        distances[block] = distance[np.arange(len(distance))[:, None], ages[block]]
    return ages, distances
