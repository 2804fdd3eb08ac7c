"""How a robot moves, where it and its teammates are now, and how it follows a route."""
