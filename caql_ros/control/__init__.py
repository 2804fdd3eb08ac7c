"""Driving and guarding one robot, and pacing a team: plain code that knows nothing of ROS."""
