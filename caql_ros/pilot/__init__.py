"""One robot's whole behaviour as plain code, with no ROS, thread or clock of its own."""
