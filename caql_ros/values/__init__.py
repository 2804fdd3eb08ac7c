"""What a move is worth to a robot that drives: its lanes, its seconds to go, and what its neighbours cost it."""
