"""When odometry is tied to the start pose, and how a restarted guard finds the tie again."""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from caql_ros.control.messages import ENDED, Step
from caql_ros.control.pose_sources import Odometry
from caql_ros.files import atomic_write


class Anchor:
    """Anchors when a run is first armed, and lets go when it ends. A hub that dies and returns changes nothing."""

    def __init__(self, odometry: Odometry, file: Path) -> None:
        self._odometry, self._file = odometry, file
        self._writer = ThreadPoolExecutor(1)  # A slow SD card must not delay a command.
        self._saved: object = None
        self._run = ""
        self._missed_start = False
        if file.exists():
            odometry.anchor(**json.loads(file.read_text()))

    def follow(self, step: Step) -> str:
        """Keep up with the run. Returns why the robot cannot take part in it, if it cannot."""
        odometry = self._odometry
        if step.run != self._run:
            self._run, self._missed_start = step.run, step.step > 0 and not odometry.anchored
        if step.phase in ENDED:
            if odometry.anchored:
                odometry.anchored, self._saved = False, None
                self._writer.submit(self._file.unlink)
            return ""
        if self._missed_start:
            return "it was started after the run began, so odometry cannot place it. Begin a new run from the starts"
        if step.armed and not odometry.anchored and odometry.tracker.ready:
            odometry.anchor(odometry.frame)
        state = (odometry.frame, round(odometry.spent, 1), round(odometry.turned))
        if odometry.anchored and state != self._saved:
            self._saved = state
            memory = {key: getattr(odometry, key) for key in ("frame", "spent", "turned", "lever")}
            self._writer.submit(self._save, json.dumps(memory))
        return ""

    def _save(self, text: str) -> None:
        with atomic_write(self._file) as stream:
            stream.write(text.encode())
