"""The floor from above, as an array of pixels."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from caql_ros import palette
from caql_ros.world.scenario import Scenario

_LONG_SIDE = 800  # pixels
_SMALLEST_RADIUS = 3  # pixels, so that points, and robots on a large floor, can be seen
_VIDEO_BLOCK = 16  # pixels. Video encoders want sides that are multiples of it.


class Renderer:
    """Draws walls, goals and robots with the moves' N upwards. The walls are drawn once."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        corners = scenario.floor.boxes.reshape(-1, 2, 2)
        low, high = corners.min((0, 1)), corners.max((0, 1))
        self._top_left, self._scale = np.array([low[0], high[1]]), _LONG_SIDE / (high - low).max()
        width, height = (np.ceil(np.round((high - low) * self._scale) / _VIDEO_BLOCK) * _VIDEO_BLOCK).astype(int)
        self._walls = Image.new("RGB", (int(width), int(height)), "white")
        pen = ImageDraw.Draw(self._walls)
        for box in np.sort(self._pixels(corners), axis=1):
            pen.rectangle(box.ravel().tolist(), fill=_bytes(palette.WALL))

    def draw(self, positions: np.ndarray, goals: np.ndarray) -> np.ndarray:
        """(height, width, 3) bytes: a disc for each robot, and a square of its colour for its goal."""
        scenario, picture = self._scenario, self._walls.copy()
        pen = ImageDraw.Draw(picture)
        half = max(scenario.goal_tolerance * self._scale, _SMALLEST_RADIUS)
        for robot, spot in enumerate(self._pixels(scenario.floor.to_floor(goals))):
            pen.rectangle([*(spot - half), *(spot + half)], outline=_bytes(palette.colour(robot)), width=2)
        for robot, spot in enumerate(self._pixels(scenario.floor.to_floor(positions))):
            radius = max(scenario.radii[robot] * self._scale, _SMALLEST_RADIUS)
            pen.ellipse([*(spot - radius), *(spot + radius)], fill=_bytes(palette.colour(robot)))
        return np.array(picture)

    def _pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self._top_left) * [self._scale, -self._scale]


def show(pixels: np.ndarray, seconds: float) -> None:
    """Put a frame in a window for this long."""
    from matplotlib import pyplot  # It chooses a window system on import, which `rgb_array` has no use for.

    axes = pyplot.figure("caql_ros", clear=True).subplots()
    axes.imshow(pixels)
    axes.set_axis_off()
    pyplot.pause(seconds)


def close_window() -> None:
    """Close what `show` opened."""
    from matplotlib import pyplot

    pyplot.close("caql_ros")


def _bytes(colour: palette.Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)
