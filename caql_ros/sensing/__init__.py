"""Where a robot is and what is round it, from odometry, motion capture, AMCL and a lidar. No ROS."""
