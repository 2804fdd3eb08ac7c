"""Where a robot on odometry stands when a run begins: on its mark, or where it last stopped.

Wheels do not turn while a robot is carried, so odometry cannot tell the two apart. Once a robot has driven, neither is
assumed. The scan settles it if it fits just one of them, and otherwise the operator must.
"""

from __future__ import annotations

import json
import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from caql_ros.files import atomic_write
from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.frames import STANDING, compose, describe, differ, frame_that_puts
from caql_ros.sensing.pose_sources import Odometry

NOT_YET = "its guard hears no hub, or no odometry"  # The one refusal of `on_mark` after which to ask again.
AGREEING = 3  # Scans in a row that must fit the same one place.
# An echo off the walls may be a person, so a scan seldom rules a place out. But a place that puts this share of the
# echoes on walls, and this much more of them than the other place does, is not right by chance.
CLOSE_FIT, CLEAR_LEAD = 0.85, 0.15
SAME_PLACE = (0.08, 0.08)  # Metres and radians. From a mark this near to the truth, scan matching finds the rest.
UNSEEN = 0.5  # Metres that a robot can drive between its guard's last note and its standby's zero, and to spare.


class Anchor:
    """Ties odometry to the map when a run is armed. The tie holds for that run, and outlives the process in `file`."""

    def __init__(self, odometry: Odometry, file: Path | None = None) -> None:
        self._odometry, self._file = odometry, file
        self._writer = ThreadPoolExecutor(1)  # A slow SD card must not delay a command.
        self._writing: Future[None] | None = None
        self._noted: object = None
        self._run = ""  # The run that is heard now,
        self._tied_for: str | None = None  # and the one for which the tie was made.
        self._armed = self._in_question = False
        self._history_unknown = False  # It may have driven, and there is no note of where to.
        self._told: bool | None = None  # The operator's word on whether it is on its mark.
        self._fits: deque[tuple[bool, bool]] = deque(maxlen=AGREEING)  # The mark, and where it stopped.
        self._note: dict[str, Any] | None = None
        if file and file.exists():
            try:
                self._note = _read_note(file)
            except (OSError, ValueError, KeyError, TypeError):
                self._history_unknown = True

    def follow(self, now: float, run: str, armed: bool, begun: bool = False) -> None:
        """Keep up with `run`, which is "" while there is none. It has `begun` if it has ever been armed."""
        odometry = self._odometry
        if not odometry.tracker.ready:
            return
        if self._note:
            self._resume(self._note)
        if run != self._run:
            self._run, self._told = run, None
            self._history_unknown |= begun and not odometry.anchored
        self._armed = armed
        self._in_question = run != self._tied_for and (self._history_unknown or self._has_driven(now))
        if not self._in_question:
            self._fits.clear()
        on_mark = self._on_mark()
        odometry.on_mark = bool(on_mark)
        if armed and on_mark is not None:
            if on_mark:
                odometry.anchor(frame_that_puts(odometry.tracker.seen, at=odometry.start))
            self._tied_for, self._told, self._history_unknown, self._in_question = run, None, False, False
        if odometry.anchored:
            self._take_note(now)

    @property
    def tied(self) -> bool:
        """Whether the odometry's pose is known to be the robot's, so that a scan may correct it."""
        return not self._in_question and self._on_mark() is False

    def weigh(self, now: float, fit: Callable[[Pose], float | None]) -> None:
        """Take in a scan, as its `scan.fit` at any pose."""
        odometry = self._odometry
        if self._in_question:
            mark, stop = fit(odometry.start), fit(odometry.tracked(now)) if odometry.anchored else None
            if mark and stop and not differ(odometry.tracked(now), odometry.start, SAME_PLACE):
                stop = None
            self._fits.append((_plausible(mark, stop), _plausible(stop, mark)))

    def tell(self, on_mark: bool) -> str:
        """Take the operator's word that the robot is on its mark, or has not been moved. Returns why not, or ""."""
        if not (self._run and self._odometry.tracker.ready):
            return NOT_YET
        if self._armed and not self._in_question:
            return "it is armed. Run `caql stop` before moving it" if on_mark else ""
        if not on_mark and self._history_unknown:
            return "it does not know where it stopped. Put it on its mark, and use `--on-mark`"
        self._told = on_mark
        return ""

    def unsettled(self, now: float) -> str:
        """Says what to do, if it is not known where the robot stands."""
        if self._on_mark() is not None:
            return ""
        odometry, mark = self._odometry, f"its mark at {describe(self._odometry.start)}"
        if self._history_unknown:
            return f"it may have driven, and has no note of where to. Put it on {mark}, and run `caql arm --on-mark`"
        nowhere = " The scan fits neither." if self._fits and not any(self._fits[-1]) else ""
        return (
            f"it has driven, and may be on {mark} or where it stopped, at {describe(odometry.tracked(now))}.{nowhere} "
            "Say which with `caql arm --on-mark` or `caql arm --not-moved`"
        )

    def close(self) -> None:
        """Wait until the last note is on disk."""
        self._writer.shutdown()

    def _on_mark(self) -> bool | None:
        """True if the robot is on its mark, False if it is where its odometry says, and None if that is not known."""
        if self._told is not None:
            return self._told or not self._odometry.anchored
        if not self._in_question:
            return not self._odometry.anchored or (self._tied_for is not None and self._run != self._tied_for)
        for verdict in (True, False):
            if self._fits.count((verdict, not verdict)) == AGREEING:
                return verdict
        return None

    def _has_driven(self, now: float) -> bool:
        odometry = self._odometry
        return odometry.anchored and (odometry.spent > 0 or differ(odometry.tracked(now), odometry.start))

    def _resume(self, note: dict[str, Any]) -> None:
        """Go on from an earlier guard's note. The base may have restarted since, and a gyro creeps at rest."""
        reading, self._note = self._odometry.tracker.seen, None
        moved = math.dist(reading[:2], note["reading"][:2])
        from_zero = math.hypot(*reading[:2]) < STANDING[0] < moved
        broken = from_zero or moved > UNSEEN
        frame = note["frame"]
        if broken or (note["resting"] and moved < STANDING[0]):
            frame = frame_that_puts(reading, at=compose(frame, note["reading"]))
        self._odometry.anchor(frame, *note["wear"])
        self._tied_for = "an earlier run" if broken else note["run"]
        self._history_unknown = broken and not from_zero  # Something else has driven it.

    def _take_note(self, now: float) -> None:
        odometry = self._odometry
        if self._writing and self._writing.done():
            self._writing.result()  # Without its note the next run would assume the mark, so a failure ends this one.
        reading, resting = odometry.tracker.seen, odometry.reckoning.resting(now)
        # A note at every 0.1 m or rad, and on coming to rest, spares the SD card.
        state = (self._tied_for, resting, [round(value, 1) for value in (*odometry.frame, *reading)])
        if self._file and state != self._noted:
            if self._writing:
                self._writing.cancel()  # If it still waits for the disk, this note replaces it.
            self._noted = state
            note = {"run": self._tied_for, "resting": resting, "frame": odometry.frame, "reading": reading}
            note["wear"] = (odometry.spent, odometry.turned, odometry.lever)
            self._writing = self._writer.submit(_write_note, self._file, json.dumps(note))


def _plausible(fit: float | None, rival: float | None) -> bool:
    return fit is not None and (rival is None or rival < CLOSE_FIT or rival - fit < CLEAR_LEAD)


def _read_note(file: Path) -> dict[str, Any]:
    note = json.loads(file.read_text())
    triples = {key: (float(a), float(b), float(c)) for key in ("frame", "reading", "wear") for a, b, c in [note[key]]}
    return {"run": str(note["run"]), "resting": bool(note["resting"]), **triples}


def _write_note(file: Path, text: str) -> None:
    with atomic_write(file) as stream:
        stream.write(text.encode())
