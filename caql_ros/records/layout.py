"""The files of a record, which is a folder."""

from collections.abc import Sequence

FORMAT = 1

RUN = "run.json"  # The format, the resolved scenario, the options, the versions and, once the run ends, the summary.
STEPS = "steps.jsonl"  # One JSON object for each finished step.
POSES = "poses.csv"
POLICY = "policy.npz"  # What the team started from.


def pose_columns(robots: Sequence[str]) -> list[str]:
    """The header of `POSES`."""
    return ["time", *(f"{name}_{part}" for name in robots for part in ("x", "y", "heading"))]
