"""The files of a record, which is a folder."""

FORMAT = 1

RUN = "run.json"  # The format, the resolved scenario, the options, the versions and, once the run ends, the summary.
STEPS = "steps.jsonl"  # One JSON object for each finished step.
POSES = "poses.csv"  # The time, then each robot's x, y and heading.
POLICY = "policy.npz"  # What the team started from.
