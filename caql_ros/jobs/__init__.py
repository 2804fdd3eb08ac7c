"""Jobs, which are the one source of goals. Plain code that the hub and the simulator share."""
