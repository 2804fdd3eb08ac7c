"""Robots in continuous time with no ROS: the physical world, each robot's view of it, and the loop that joins them."""
