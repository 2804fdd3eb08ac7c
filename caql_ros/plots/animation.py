"""Footage as an animated GIF."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch

from caql_ros import palette
from caql_ros.errors import InputError
from caql_ros.files import atomic_write
from caql_ros.plots.floor import LEAST_MARK, STOP_MARK, FloorPicture, corners, key, plain, robot_keys
from caql_ros.plots.footage import FRAME_RATE, Footage
from caql_ros.plots.gif_file import encode
from caql_ros.plots.scenario import GOAL_KEY, PERSON_MARK, PROP_AREA, RUG_AREA, draw_places, draw_zones

KEEP_OUT_AREA: dict[str, Any] = {"facecolor": (*palette.ALARM, 0.15), "edgecolor": palette.ALARM, "linestyle": "--"}
NOSE: dict[str, Any] = {"color": "white", "linewidth": 1.2, "zorder": 7}
LAST_FRAME_MS = 1000  # The pause shows where the loop begins again.
PALETTE_FRAMES = 5  # Frames, spread over the footage, from which the GIF's colours are chosen.


def gif(footage: Footage, names: bool = True) -> bytes:
    """The content of a GIF that loops. Without `names`, its legend does not list the robots."""
    camera, frames = _Camera(footage, names), len(footage.captions)
    samples = [camera.shoot(frame) for frame in np.linspace(0, frames - 1, PALETTE_FRAMES).astype(int)]
    durations = [round(1000 / FRAME_RATE)] * (frames - 1) + [LAST_FRAME_MS]
    return encode(map(camera.shoot, range(frames)), durations, samples)


def animate(footage: Footage, path: str | Path, names: bool = True) -> None:
    """Write footage to a GIF file."""
    if Path(path).suffix.lower() != ".gif":
        raise InputError(f"{path}: end the animation's name in .gif.")
    content = gif(footage, names)
    with atomic_write(path) as stream:
        stream.write(content)


class _Camera:
    """The floor is drawn once, and only what moves is drawn again for each frame."""

    def __init__(self, footage: Footage, names: bool) -> None:
        self._footage, scenario = footage, footage.scenario
        self._picture = picture = FloorPicture(scenario, " ", zoom=0.9)
        picture.legend([*robot_keys(scenario, names), *_keys(footage), *draw_zones(picture), *draw_places(picture)])
        self._canvas = FigureCanvasAgg(picture.figure)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(picture.figure.bbox)
        self._slow, self._keep_outs, self._boxes = (
            picture.boxes([], **s) for s in (RUG_AREA, KEEP_OUT_AREA, PROP_AREA)
        )
        self._people = picture.marks([], 0, **PERSON_MARK, linewidths=0)
        self._goals, self._robots = picture.goals(scenario.starts), picture.robots(scenario.starts)
        ring = np.maximum(2 * scenario.radii, LEAST_MARK / picture.points_a_metre) + 5 / picture.points_a_metre
        self._rings = picture.marks(scenario.starts, ring, facecolors="none", edgecolors=[palette.INK], linewidths=1)
        colours = [(*palette.colour(robot), 0.55) for robot in range(len(scenario.robots))]
        self._trails = LineCollection([], colors=colours, linewidths=1.6)
        picture.axes.add_collection(self._trails, autolim=False)
        (self._noses,), (self._stops,) = picture.axes.plot([], [], **NOSE), picture.axes.plot([], [], **STOP_MARK)

    def shoot(self, frame: int) -> np.ndarray:
        """(H, W, 4) bytes."""
        self._canvas.restore_region(self._background)
        title = self._picture.title
        title.set_text(plain(f"{self._footage.scenario.name}: {self._footage.captions[frame]}"))
        for artist in (*self._scene(frame), *self._team(frame), title):
            self._picture.axes.draw_artist(artist)
        return np.array(self._canvas.buffer_rgba())

    def _scene(self, frame: int) -> list[Artist]:
        if not self._footage.scenes:
            return []
        props, keep_outs = self._footage.scenes[frame]
        areas = {self._slow: props.slow, self._keep_outs: list(keep_outs.values()), self._boxes: props.boxes}
        for artist, boxes in areas.items():
            artist.set_verts(list(corners(boxes)))
        people = np.reshape(props.people, (-1, 3))
        self._people.set_offsets(people[:, :2])
        self._people.set_sizes(self._picture.mark_sizes(2 * people[:, 2]))
        return [artist for artist, boxes in areas.items() if boxes] + [self._people] * bool(props.people)

    def _team(self, frame: int) -> list[Artist]:
        footage, first = self._footage, max(frame - self._footage.trail, 0)
        positions = footage.positions[frame]
        self._goals.set_offsets(footage.goals[frame])
        self._robots.set_offsets(positions)
        self._trails.set_segments(list(footage.positions[first : frame + 1].swapaxes(0, 1)))
        self._stops.set_data(*footage.stops[(first <= footage.stop_frames) & (footage.stop_frames <= frame)].T)
        artists: list[Artist] = [self._goals, self._trails, self._robots, self._stops]
        if footage.headings is not None:
            self._noses.set_data(*_noses(self._picture, np.c_[positions, footage.headings[frame]]))
            artists.append(self._noses)
        if footage.delayed is not None and footage.delayed[frame].any():
            self._rings.set_offsets(np.where(footage.delayed[frame, :, None], positions, np.nan))
            artists.append(self._rings)
        return artists


def _noses(picture: FloorPicture, poses: np.ndarray) -> np.ndarray:
    """(2, 3 N): one broken line that shows the headings of those robots that are drawn large enough."""
    radii = picture.scenario.radii
    reach = np.where(2 * radii * picture.points_a_metre > 1.3 * LEAST_MARK, 0.8 * radii, np.nan)
    tips = poses[:, :2] + reach[:, None] * np.c_[np.cos(poses[:, 2]), np.sin(poses[:, 2])]
    return np.stack([poses[:, :2], tips, np.full_like(tips, np.nan)], 1).reshape(-1, 2).T


def _keys(footage: Footage) -> list[Artist]:
    """The legend's entries for what this footage shows at some time."""
    scenes = footage.scenes
    entries = [
        (np.isfinite(footage.goals).any(), key("goal", **GOAL_KEY)),
        (np.any(footage.delayed), key("delayed", color=palette.INK, fillstyle="none", markersize=9)),
        (len(footage.stops), key("guard stop", **STOP_MARK)),
        (any(scene.props.people for scene in scenes), key("person", **PERSON_MARK, markersize=8)),
        (any(scene.props.boxes for scene in scenes), Patch(**PROP_AREA, label="box, shut door")),
        (any(scene.props.slow for scene in scenes), Patch(**RUG_AREA, label="slow floor")),
        (any(scene.keep_outs for scene in scenes), Patch(**KEEP_OUT_AREA, label="keep out")),
    ]
    return [entry for shown, entry in entries if shown]
