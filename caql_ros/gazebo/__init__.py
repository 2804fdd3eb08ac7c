"""Gazebo: worlds written from scenarios, and the link between its topics and ROS."""
