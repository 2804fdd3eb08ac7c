"""The process that trains a run's policy in the step simulator, while the nodes start."""

import sys

from caql_ros.ros.settings import Settings
from caql_ros.team.policy_file import save_team
from caql_ros.team.training import train


def main() -> None:
    """`python -m caql_ros.bringup.trainer FOLDER`."""
    settings = Settings.load(sys.argv[1])
    with settings.failing_the_run():
        team = train(settings.scenario, settings.train_steps, settings.learner, settings.seed)
        save_team(team, settings.policy_file)


if __name__ == "__main__":
    main()
