"""The bounded history of plays, and the search for similar states in it (sections 4.2, 7.3 and 7.4)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

Similarity = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""(states (E, N, F), past (H, N, F), weights (E, N): 1 for the robots that count) -> (E, H) squared distances."""

_BLOCK = 65_536  # distances held at a time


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

    def __len__(self) -> int:
        return len(self.plays)

    def record(self, states: np.ndarray, plays: np.ndarray) -> None:
        """Add states (T, N, F) and plays (T, N), oldest first."""
        self.states = np.concatenate([states[::-1], self.states])[: self.capacity]
        self.plays = np.concatenate([plays[::-1], self.plays])[: self.capacity]

    def clear(self) -> None:
        """Forget every play."""
        self.states, self.plays = self.states[:0], self.plays[:0]

    def nearest(
        self, states: np.ndarray, members: np.ndarray, count: int, similarity: Similarity = squared_distance
    ) -> tuple[np.ndarray, np.ndarray]:
        """S_m: the ages and squared distances (E, m) of the states nearest to each, judged by the robots `members`."""
        weights = np.zeros(states.shape[:2])
        weights[np.arange(len(states))[:, None], members] = 1
        count, size = min(count, len(self)), max(_BLOCK // len(self), 1)
        ages, distances = np.empty((len(states), count), np.intp), np.empty((len(states), count))
        recency = np.arange(len(self)) * 1e-11  # Ties go to the most recent.
        for start in range(0, len(states), size):
            block = slice(start, start + size)
            distance = similarity(states[block], self.states, weights[block]) + recency
            ages[block] = distance.argpartition(count - 1, axis=1)[:, :count]
            distances[block] = distance[np.arange(len(distance))[:, None], ages[block]]
        return ages, distances
