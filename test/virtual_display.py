"""An X display that no screen shows."""

import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_display():
    """Gives the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1200x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
