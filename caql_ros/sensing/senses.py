"""What a base tells its guard."""

from __future__ import annotations

from dataclasses import dataclass

from caql_ros.motion.unicycle import Pose


@dataclass
class Senses:
    """A base's senses at one tick."""

    pose: Pose | None  # None when stale, and then `hold` names the silent topic.
    hold: str = ""  # Why the robot cannot drive for now.
    fault: str = ""  # Why it must not drive until it is armed again. Once is enough: the guard latches it.
    free_ahead: float = float("inf")  # Metres that the robot can drive before it touches something unmapped.
    clear_ahead: float = float("inf")  # The same for anything at all, walls and teammates included.
    free_to_turn: tuple[bool, bool] = (True, True)  # To the left, and to the right.
    unrest: str = ""
    battery_low: bool = False  # It should go home. A battery that is too flat for that is a `hold`.
    charge: float | None = None
