"""The scenario's `ros:` section, with its defaults."""

from dataclasses import dataclass

STEP_SECONDS = 2.0
"""What a step stands for where an option counts steps: about the time of one move from rest to rest."""


@dataclass(frozen=True)
class Tuning:
    """See `config/schema/ros.yaml`, which checks these."""

    timeout: float = 0.3
    rearm_after: float = 30.0
    patience: int = 150
    checkpoint_every: float = 30.0
