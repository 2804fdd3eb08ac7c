"""A lab: stand-in bases, `caql robot` aboard each and `caql run --backend real`, all as real processes."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import psutil
import yaml
from live_run import CAQL, environment, ros2_launch

from caql_ros.world.scenario_file import load_scenario
from stand_in import truth

PATIENCE = 240  # Seconds. Only a broken run waits this long for anything but its laps.
WORKSTATION = "workstation"
# As a terminal's shell starts a job. In a session of its own a process ignores Ctrl-Z, and under a script's `&` Ctrl-C.
AS_A_JOB = """
import os, signal, sys
os.setpgid(0, 0)
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
    signal.signal(number, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])
"""


class Lab:
    """`hosts`, if given, holds one for each robot and then the workstation."""

    def __init__(self, folder, content, hosts=None):
        self.folder, self.file = folder, folder / "lab.yaml"
        self.file.write_text(yaml.safe_dump(content))
        self.scenario = load_scenario(self.file)
        (folder / "scenario.json").write_text(json.dumps(self.scenario.to_dict()))
        self.truth = truth.create(folder / "truth", self.scenario)
        places = (*self.scenario.names, WORKSTATION)
        self._prefixes = {place: hosts[k].prefix if hosts else [] for k, place in enumerate(places)}
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes.values()):
            process.send_signal(signal.SIGCONT)
            process.terminate()
        for process in self.processes.values():
            process.wait()

    def _start(self, label, place, command, job=True):
        """What is no job gets a session of its own, and with that a fair share of a busy machine's processors."""
        as_a_job = [sys.executable, "-Sc", AS_A_JOB] if job else []
        with (self.folder / f"{label}.log").open("w") as log, (self.folder / f"{label}.out").open("w") as out:
            self.processes[label] = subprocess.Popen(
                [*as_a_job, *self._prefixes[place], *map(str, command)],
                start_new_session=not job,
                stdout=out,
                stderr=log,
                env=environment() | {"ROS_HOME": str(self.folder), "OPENBLAS_NUM_THREADS": "1"},
            )

    def start_program(self, label, command):
        self._start(label, WORKSTATION, command, job=False)

    def start_base(self, index, **quirks):
        name = self.scenario.names[index]
        command = [sys.executable, "-m", "stand_in.base", self.folder, index, json.dumps(quirks)]
        self._start(f"{name}_base", name, command, job=False)

    def start_robot(self, name, *options, launcher="caql"):
        command = [*CAQL, "robot", self.file, name, *options]
        if launcher == "launch":
            pairs = zip(options[::2], options[1::2], strict=True)
            arguments = [f"{key[2:].replace('-', '_')}:={value}" for key, value in pairs]
            command = ros2_launch("robot", f"scenario:={self.file}", f"name:={name}", *arguments)
        self._start(name, name, command)

    def start_run(self, *options):
        self._start(WORKSTATION, WORKSTATION, [*CAQL, "run", self.file, "--backend", "real", "--json", *options])

    def start(self, quirks, aboard=(), run=("--laps", 0)):
        """Start everything. `quirks` has one mapping for each base."""
        self.start_run(*run)
        for index, name in enumerate(self.scenario.names):
            self.start_robot(name, *aboard)
            self.start_base(index, **quirks[index])

    def caql(self, *arguments):
        command = [*self._prefixes[WORKSTATION], *CAQL, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, env=environment(), check=False, timeout=600)

    def arm(self, *options):
        result = self.caql("arm", "--timeout", PATIENCE, *options)
        assert result.returncode == 0, result.stderr + self.logs()

    def be_refused(self, why):
        """Leave `caql arm` trying, once it has said that it waits for this."""
        self._start("arm", WORKSTATION, [*CAQL, "arm", "--timeout", 600])
        self.wait(lambda: why in self.log("arm"))
        assert self.processes["arm"].poll() is None

    def log(self, label=WORKSTATION):
        return (self.folder / f"{label}.log").read_text()

    def logs(self):
        return "".join(f"\n--- {label}\n{self.log(label)[-3000:]}" for label in self.processes) + f"\n{self.truth}"

    def wait(self, condition, patience=PATIENCE, pause=0.01):
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline, self.logs()
            time.sleep(pause)

    @contextmanager
    def repeating(self, action):
        """Do something ten times a second, meanwhile."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.1):
                action()

        thread = threading.Thread(target=repeat)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def wait_to_hear(self, words):
        """Wait until the workstation prints these words anew."""
        said = self.log().count(words)
        self.wait(lambda: self.log().count(words) > said)

    def wait_to_drive(self, metres, robots=slice(None)):
        begun = self.truth["driven"][robots].copy()
        self.wait(lambda: (self.truth["driven"][robots] > begun + metres).all())

    def at_rest(self):
        return not self.truth["command"].any()

    def nodes(self, label):
        """The node processes under one command, by module: guard, agent, standby, hub or monitor."""
        children = psutil.Process(self.processes[label].pid).children()
        words = ((word, child) for child in children if child.status() != "zombie" for word in child.cmdline())
        return {word.rpartition(".")[2]: child for word, child in words if word.startswith("caql_ros.ros.")}

    def kill(self, label, node):
        os.kill(self.nodes(label)[node].pid, signal.SIGKILL)

    def finish(self, patience=PATIENCE):
        """The run's exit status and summary. Fails at once if a robot has a fault on the way."""
        run, disarmed = self.processes[WORKSTATION], self.log().count("needs `caql arm`")
        self.wait(lambda: run.poll() is not None or self.log().count("needs `caql arm`") > disarmed, patience)
        assert run.poll() is not None, self.logs()
        return run.returncode, json.loads((self.folder / f"{WORKSTATION}.out").read_text() or "null")

    @property
    def contacts(self):
        return int(self.truth["contacts"].sum())
