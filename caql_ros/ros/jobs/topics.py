"""The topics of jobs. Each carries a `std_msgs/String`, and docs/jobs.md gives its content."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile
from std_msgs.msg import String

SEND = "/team/jobs/send"
CANCEL = "/team/jobs/cancel"
ASK = "/team/jobs/ask"
JOBS = "/team/jobs"
KEEP_OUT = "/team/keep_out"
KEEP_OUT_ANSWER = "/team/keep_out/answer"
STATUS = "/team/status"

VERSION = 1
UNKNOWN = "unknown"  # The state in the answer about an id that the hub has never had.
EVERY = QoSProfile(depth=1000)  # A script may send a day's jobs in one burst.
LATEST = QoSProfile(depth=1)


def as_message(content: dict[str, Any]) -> String:
    """One JSON object, with the version of its format. A script's NumPy arrays and numbers become plain ones."""
    return String(
        data=json.dumps({"version": VERSION, **content}, default=lambda value: np.asarray(value, float).tolist())
    )
