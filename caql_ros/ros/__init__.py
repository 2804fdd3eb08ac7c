"""Thin ROS nodes round the plain code of the other packages."""
