"""The scenario's `ros:` section, with its defaults."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """See `config/schema/ros.yaml`, which checks these."""

    timeout: float = 0.3
    rearm_after: float = 10.0
    patience: int = 150
    checkpoint_every: float = 30.0
