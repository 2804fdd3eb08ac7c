"""The process that trains a run's policy in the step simulator, while the nodes start."""

import sys

from caql_ros.ros.settings import Settings, failing_the_run
from caql_ros.team.policy_file import save_team
from caql_ros.team.training import train


def main() -> None:
    """The first argument is the run's folder."""
    with failing_the_run():
        settings = Settings.load(sys.argv[1])
        team = train(settings.scenario, settings.train_steps, settings.learner, settings.seed)
        save_team(team, settings.trained_file)
