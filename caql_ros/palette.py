"""Colours, which are the same in Gazebo, in RViz and in pictures."""

Colour = tuple[float, float, float]

WALL: Colour = (0.36, 0.39, 0.44)
ALARM: Colour = (0.85, 0.05, 0.1)
INK: Colour = (0.11, 0.14, 0.19)  # Labels and places.
PROP: Colour = (0.67, 0.47, 0.25)  # A box or a shut door that the map lacks.
BLOCKED: Colour = (0.75, 0.1, 0.45)  # Where robots have learned that a way is blocked.
PERSON: Colour = (0.25, 0.12, 0.32)
SLOW: Colour = (0.9, 0.6, 0.0)  # Slow zones and slow floor.
LANE: Colour = (0.0, 0.45, 0.7)  # One-way lanes.
_ROBOTS = bytes.fromhex(
    "1f77e4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 17becf bcbd22 1b2a78 f2b600 0b6e5a 9c0f5f 86b6ef 93d66c ff9896"
)
DISTINCT = len(_ROBOTS) // 3
"""In a larger team, colours repeat."""


def colour(robot: int) -> Colour:
    """The red, green and blue of the robot with this index, each from 0 to 1."""
    first = 3 * robot % len(_ROBOTS)
    red, green, blue = _ROBOTS[first : first + 3]
    return red / 255, green / 255, blue / 255
