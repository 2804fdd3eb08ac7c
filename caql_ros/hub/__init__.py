"""The hub without ROS: who is on the floor, whether the team may drive, and when the run is over."""
