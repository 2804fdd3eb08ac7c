"""Jobs on the ROS graph: the desk in the hub, its client, and the action of Nav2."""
