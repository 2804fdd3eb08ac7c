"""ABAP for robots that drive: on which side two robots pass, and which goes first.

Where both outcomes of a conflict are within ε of the best, the two robots face a coordination game. Their views differ
by noise, so the very best outcome may not be the same one for both. ABAP picks from the ε-optimal set instead, by what
that teammate did in the most similar encounters. With no history it falls back on a custom: keep right, and the robot
that comes first in the scenario goes first.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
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
_UNLIKE = 1.0  # The squared distance between states beyond which an encounter is no guide: 60° in bearing or heading.
_FORGOTTEN = 15.0  # s without a plan for it after which an encounter that has come to no end is dropped.
_OVER = 2.0  # The same for one that has ended. Until then a tie is part of it, and begins no new one.
_CONTESTED = 3.0  # s. A tie that is gone sooner was broken by where the robots stood, and shows no habit.
_PATIENCE = (1.4, 2.2)  # s for a teammate to move over. The earlier robot waits longer, so that only one gives in.
_PAST = 0.3  # m beyond their meeting place at which a robot has gone first. One that gives way may stand on the place.


class Question(IntEnum):
    """What an encounter must settle."""

    SIDE = 0
    ORDER = 1


@dataclass
class Encounter:
    """One that is under way."""

    state: np.ndarray
    """Where the teammate was and how it faced, seen from this robot, when it began."""
    points: tuple[complex, complex]
    """Where this robot and the teammate were then."""
    place: complex
    """Where they would have met."""
    own_play: int
    asked: float
    """When the robot last planned for it."""
    tied_since: float = math.inf
    head_on_since: float = math.inf
    contested: bool = False
    """Whether the robots' plays settle it, and not where they happened to stand. Only then does it show a habit."""
    ended: bool = False


class Encounters:
    """One robot's coordinator: `abap`, or one of the baselines `central` (argmax) and `uncoordinated`."""

    def __init__(self, index: int, coordinator: str, rng: np.random.Generator) -> None:
        self._index, self.coordinator, self._rng = index, coordinator, rng
        self.histories: dict[int, History] = {}
        self._open: dict[tuple[int, Question], Encounter] = {}

    def meet(
        self,
        now: float,
        teammate: int,
        question: Question,
        points: tuple[complex, complex],
        headings: tuple[float, float],
        place: complex,
    ) -> Encounter:
        """The encounter with a teammate, new or under way. The pairs have this robot's first.

        ABAP's play is chosen once for each encounter, since a robot that drew anew at each decision would waver.
        """
        if (teammate, question) not in self._open:
            seen = cmath.rect(1, cmath.phase(points[1] - points[0]) - headings[0])
            facing = cmath.rect(1, headings[1] - headings[0])
            state = np.array([[[question * _OTHER_QUESTION, seen.real, seen.imag, facing.real, facing.imag]]])
            play = self._adaptive_play(teammate, state)
            self._open[teammate, question] = Encounter(state, points, place, play, now)
        encounter = self._open[teammate, question]
        encounter.asked = now
        return encounter

    def under_way(self, teammate: int, question: Question) -> bool:
        """Whether an encounter with a teammate has begun, and has not been settled."""
        return (teammate, question) in self._open and not self._open[teammate, question].ended

    def runs_out_of_patience(self, encounter: Encounter, teammate: int, head_on: bool) -> bool:
        """Whether a teammate that should move over has kept coming head on for too long."""
        encounter.head_on_since = min(encounter.head_on_since, encounter.asked) if head_on else math.inf
        return encounter.asked - encounter.head_on_since > _PATIENCE[self._index < teammate]

    def play(self, encounter: Encounter | None, losses: tuple[float, float]) -> int:
        """The play in a near tie, given the seconds that the pair loses if both play CUSTOM, and if both CONTRARY.

        `encounter` is None for the guess at how two other robots will settle theirs.
        """
        if encounter:
            encounter.tied_since = min(encounter.tied_since, encounter.asked)
            encounter.contested |= encounter.asked - encounter.tied_since >= _CONTESTED
        if self.coordinator == "central":
            return int(losses[CONTRARY] < losses[CUSTOM])
        if self.coordinator == "uncoordinated":
            return int(self._rng.integers(2))
        return encounter.own_play if encounter else CUSTOM

    def observe(self, now: float, points: np.ndarray) -> None:
        """See how the open encounters end, and remember what each teammate did."""
        for (teammate, question), encounter in list(self._open.items()):
            if now - encounter.asked > (_OVER if encounter.ended else _FORGOTTEN):
                del self._open[teammate, question]
            elif not encounter.ended:
                pair = points.item(self._index), points.item(teammate)
                if question == Question.SIDE:
                    play = _side(encounter, pair)
                else:
                    play = _order(encounter, pair, self._index < teammate)
                encounter.ended = play is not None
                if encounter.ended and encounter.contested:
                    history = self.histories.setdefault(teammate, new_history())
                    history.record(encounter.state, np.array([[[encounter.own_play, play]]]))

    def _adaptive_play(self, teammate: int, state: np.ndarray) -> int:
        """Biased adaptive play on K of the joint plays in the m most similar encounters."""
        if not (history := self.histories.get(teammate)):
            return CUSTOM
        ages, distances = history.nearest(state, np.zeros((1, 1), int), _SIMILAR)
        ages = self._rng.permutation(ages[distances < _UNLIKE])[:_SAMPLE]
        if not len(ages):
            return CUSTOM
        # Robots that play differently are in each other's way, so the ε-optimal set D is the diagonal.
        own, others = history.plays[np.sort(ages), 0].T[:, None]
        return int(biased_play(np.eye(2, dtype=bool)[None], own, others)[0].argmax())


def _side(encounter: Encounter, points: tuple[complex, complex]) -> int | None:
    """How two robots passed, once they are abreast. One that keeps right sees the other swing round to its left."""
    swung = cmath.phase(points[1] - points[0]) - cmath.phase(encounter.points[1] - encounter.points[0])
    return (CUSTOM if math.sin(swung) > 0 else CONTRARY) if math.cos(swung) < 0 else None


def _order(encounter: Encounter, points: tuple[complex, complex], comes_first: bool) -> int | None:
    """Which robot went first, once one is well past the place where they would have met."""
    own, other = (
        ((point - encounter.place) / cmath.rect(1, cmath.phase(encounter.place - start))).real
        for point, start in zip(points, encounter.points, strict=True)
    )
    return (CUSTOM if (own > other) == comes_first else CONTRARY) if max(own, other) > _PAST else None


def new_history() -> History:
    """An empty history of the encounters with one teammate. A play is a pair: this robot's, and the teammate's."""
    history = History(_REMEMBERED, 1, _FEATURES)
    history.plays = np.empty((0, 1, 2), np.int64)
    return history
