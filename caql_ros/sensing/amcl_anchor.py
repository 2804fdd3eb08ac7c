"""Where a robot stands when AMCL has just started, and so says only that it is on its mark."""

from __future__ import annotations

from pathlib import Path

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.anchor import Anchor
from caql_ros.sensing.frames import differ
from caql_ros.sensing.pose_sources import AMCL_JUMP, Amcl, Odometry


class AmclAnchor(Anchor):
    """Asks odometry's question once, of the same wheels. If the robot is where it stopped, AMCL is seeded anew."""

    def __init__(self, amcl: Amcl, start: Pose, file: Path | None = None) -> None:
        wheels = Odometry(amcl.topic, amcl.budget, start)
        wheels.tracker, wheels.reckoning = amcl.tracker, amcl.reckoning
        super().__init__(wheels, file)
        self._amcl, self._believed = amcl, False

    def follow(self, now: float, run: str, armed: bool, begun: bool = False) -> None:
        amcl, wheels = self._amcl, self._odometry
        if amcl.lost(now):
            return
        if self._believed and wheels.anchored:
            wheels.anchor(amcl.frame)
            self._told = False
        super().follow(now, run, armed, begun)
        if not self._believed:
            on_mark, stop = self._on_mark(), wheels.tracked(now)
            # An AMCL that is off the mark has outlived the restart, or has been given a pose since.
            informed = differ(amcl.seen(now), wheels.start, AMCL_JUMP)
            near_mark = wheels.anchored and not self._history_unknown and not differ(stop, wheels.start, AMCL_JUMP)
            self._believed = informed or near_mark or (bool(on_mark) and armed)
            amcl.seed = stop if on_mark is False and run and not self._believed else None
        if self._believed and armed and not wheels.anchored:
            wheels.anchor(amcl.frame)

    def tell(self, on_mark: bool) -> str:
        return "" if self._believed else super().tell(on_mark)

    def unsettled(self, now: float) -> str:
        if self._believed or self._on_mark():
            return ""
        return super().unsettled(now) or "AMCL has started again, and has yet to take the pose at which it stopped"
