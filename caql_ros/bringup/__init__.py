"""The one process plan that the launch files and `caql run` both start."""
