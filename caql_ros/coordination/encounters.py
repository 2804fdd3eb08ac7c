"""ABAP for robots that drive: on which side two robots pass, and which goes first.

Where both outcomes of a conflict are within ε of the best, the two robots face a coordination game. Their views differ
by noise, so the very best outcome may not be the same one for both. ABAP picks from the ε-optimal set instead, by what
that teammate did in the most similar encounters. With no history it falls back on a custom: keep right, and the robot
that comes first in the scenario goes first.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from caql_ros.coordination.abap import biased_play
from caql_ros.coordination.history import History

COORDINATORS = ("abap", "central", "uncoordinated")
CUSTOM, CONTRARY = 0, 1
"""A robot's two plays: with the custom, or against it."""
_REMEMBERED = 60  # Encounters with each teammate.
_SIMILAR, _SAMPLE = 12, 3  # m and K of Algorithm 1, with m = K (N + 2) for two robots.
_FEATURES = 5
_OTHER_QUESTION = 1e3  # Added to the state, so that an encounter about another question is never similar.
_FORGOTTEN = 40.0  # s after which an encounter that has come to no end is dropped.


class Question(IntEnum):
    """What an encounter must settle."""

    SIDE = 0
    ORDER = 1


@dataclass
class Encounter:
    """One that is under way."""

    question: Question
    state: np.ndarray
    """Where the teammate was and how it faced, seen from this robot, when it began."""
    began: float
    offset: complex
    """From this robot to the teammate, then."""
    place: complex
    """Where they would have met."""
    own_play: int = CUSTOM
    sample: np.ndarray = field(default_factory=lambda: np.empty((0, 2), int))
    """K of the joint plays in the m most similar encounters, most recent first: this robot's, and the teammate's."""


class Encounters:
    """One robot's coordinator: `abap`, or one of the baselines `central` (argmax) and `uncoordinated`."""

    def __init__(self, index: int, coordinator: str, rng: np.random.Generator) -> None:
        self._index, self.coordinator, self._rng = index, coordinator, rng
        self.histories: dict[int, History] = {}
        self._open: dict[int, Encounter] = {}

    def begin(
        self,
        now: float,
        teammate: int,
        question: Question,
        offset: complex,
        headings: tuple[float, float],
        place: complex,
    ) -> None:
        """Note an encounter in which both plays are ε-optimal. `headings` has this robot's first."""
        if teammate in self._open and self._open[teammate].question == question:
            return
        seen, facing = offset / abs(offset) / cmath.rect(1, headings[0]), cmath.rect(1, headings[1] - headings[0])
        state = np.array([[[question * _OTHER_QUESTION, seen.real, seen.imag, facing.real, facing.imag]]])
        encounter = self._open[teammate] = Encounter(question, state, now, offset, place)
        # The sample is drawn once, since a robot that drew again at each decision would waver.
        if history := self.histories.get(teammate):
            ages, distances = history.nearest(state, np.zeros((1, 1), int), _SIMILAR)
            ages = self._rng.permutation(ages[distances < _OTHER_QUESTION])[:_SAMPLE]
            encounter.sample = history.plays[np.sort(ages), 0]

    def play(self, teammate: int | None, losses: tuple[float, float]) -> int:
        """The play, given the seconds that the pair loses if both play CUSTOM, and if both play CONTRARY.

        `teammate` is None for the guess at how two other robots will settle theirs.
        """
        if self.coordinator == "central":
            return int(losses[CONTRARY] < losses[CUSTOM])
        if self.coordinator == "uncoordinated":
            return int(self._rng.integers(2))
        if teammate is None:
            return CUSTOM
        encounter = self._open[teammate]
        if len(encounter.sample):
            # Robots that play differently are in each other's way, so the ε-optimal set D is the diagonal.
            own, others = encounter.sample.T[:, None]
            encounter.own_play = int(biased_play(np.eye(2, dtype=bool)[None], own, others)[0].argmax())
        return encounter.own_play

    def observe(self, now: float, points: np.ndarray) -> None:
        """See how the open encounters end, and remember what each teammate did."""
        here = points.item(self._index)
        for teammate, encounter in list(self._open.items()):
            play = self._seen_play(teammate, encounter, here, points.item(teammate))
            if play is not None:
                history = self.histories.setdefault(teammate, new_history())
                history.record(encounter.state, np.array([[[encounter.own_play, play]]]))
            if play is not None or now - encounter.began > _FORGOTTEN:
                del self._open[teammate]

    def _seen_play(self, teammate: int, encounter: Encounter, here: complex, there: complex) -> int | None:
        swung = cmath.phase((there - here) / encounter.offset)
        if encounter.question == Question.SIDE:
            # A robot that keeps right sees the other swing round to its left.
            return None if abs(swung) < math.pi / 2 else CUSTOM if swung > 0 else CONTRARY
        own, other = abs(here - encounter.place), abs(there - encounter.place)
        # The place is taken once one robot is on it and the other is not.
        if min(own, other) > abs(here - there) / 3:
            return None
        return CUSTOM if (own < other) == (self._index < teammate) else CONTRARY


def new_history() -> History:
    """An empty history of the encounters with one teammate. A play is a pair: this robot's, and the teammate's."""
    history = History(_REMEMBERED, 1, _FEATURES)
    history.plays = np.empty((0, 1, 2), np.int64)
    return history
