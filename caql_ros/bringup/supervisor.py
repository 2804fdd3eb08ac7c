"""Runs a process plan without `ros2 launch`, and leaves no process behind."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import time

from caql_ros.bringup.plan import Outcome, Plan
from caql_ros.bringup.process import Process

GRACE = 20.0  # Seconds for a last zero, checkpoint and record, before a process is killed.


def supervise(plan: Plan) -> Outcome:
    """Run the plan until it is over, or until Ctrl-C. Call it from the main thread."""
    running: dict[subprocess.Popen[bytes], Process] = {}

    def start(processes: list[Process]) -> None:
        for process in processes:
            environment = {**os.environ, **plan.environment, **process.environment}
            # A group of its own, so that a signal also reaches what it starts. Our stdout is for the result.
            child = subprocess.Popen(
                process.argv, env=environment, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True
            )
            running[child] = process

    def reap() -> None:
        time.sleep(0.05)
        for child in [child for child in running if child.poll() is not None]:
            _signal(child, signal.SIGKILL)
            process = running.pop(child)
            following = plan.exited(process, child.returncode)
            if any(each.name == process.name for each in following):
                print(f"{process.name} has died, and starts again", file=sys.stderr)
            start(following)

    def interrupt(*_: object) -> None:
        plan.over = True

    handlers = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        print(plan.title, file=sys.stderr)
        start(plan.begin())
        while not plan.over:
            reap()
    finally:
        plan.over = True
        for number in (signal.SIGTERM, signal.SIGKILL):
            for child in running:
                _signal(child, number)
            deadline = time.monotonic() + GRACE
            while running and time.monotonic() < deadline:
                reap()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        outcome = plan.conclude()
    return outcome


def _signal(child: subprocess.Popen[bytes], number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, number)
