"""What a person at Gazebo has: a display, and Gazebo's own command line."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def virtual_display():
    """Gives the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1200x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def call_gazebo(run, service, kind, request):
    """Call a service of a live run's Gazebo, whose partition is named after the run's folder."""
    hub = next(command for command in run.children().values() if "caql_ros.ros.hub" in command)
    folder = Path(hub[hub.index("--params-file") + 1]).parent
    types = ["--reqtype", f"gz.msgs.{kind}", "--reptype", "gz.msgs.Boolean"]
    command = ["gz", "service", "-s", service, *types, "--timeout", "20000", "--req", request]
    subprocess.run(command, env={**os.environ, "GZ_PARTITION": folder.name}, check=True)
