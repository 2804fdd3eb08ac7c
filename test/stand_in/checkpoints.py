"""SIGKILL for a process that does nothing but write checkpoints."""

import multiprocessing
import time

import numpy as np

from caql_ros.team.policy_file import load_team, save_team


def _write_for_ever(team, path, began):
    save_team(team, path)
    began.set()
    while True:
        save_team(team, path)


def kill_while_writing(team, path, kills):
    """Returns how many of the kills left a draft behind, and so came in the middle of a write."""
    context = multiprocessing.get_context("fork")
    for moment in np.random.default_rng(0).uniform(0, 0.05, kills):
        began = context.Event()
        writer = context.Process(target=_write_for_ever, args=(team, path, began))
        writer.start()
        try:
            assert began.wait(60)
            time.sleep(moment)
        finally:
            writer.kill()
            writer.join()
        assert load_team(path).steps == team.steps
    return len(list(path.parent.glob(f".{path.name}.*")))
