"""Footage as an animated GIF."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterator
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from caql_ros import palette
from caql_ros.errors import InputError
from caql_ros.files import atomic_write
from caql_ros.plots.floor import STOP_MARK, body, floor_figure, goal_square, plain
from caql_ros.plots.footage import FRAME_RATE, Footage

TRAIL = 45  # Frames.
LAST_FRAME_MS = 1000


def gif(footage: Footage) -> bytes:
    """The content of a GIF that loops."""
    frames = _frames(footage)
    first = next(frames)
    swatch = first.copy()  # One palette for all frames keeps the file small. It must have what appears later.
    swatch.paste(tuple(round(255 * part) for part in palette.ALARM), (0, 0, 20, 20))
    colours = swatch.quantize(24 + 6 * len(footage.scenario.robots), Image.MAXCOVERAGE)  # type: ignore[attr-defined]
    images = [frame.quantize(palette=colours, dither=0) for frame in itertools.chain([first], frames)]  # type: ignore[arg-type]
    durations = [round(1000 / FRAME_RATE)] * (len(images) - 1) + [LAST_FRAME_MS]
    content = io.BytesIO()
    images[0].save(content, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    return content.getvalue()


def animate(footage: Footage, path: str | Path) -> None:
    """Write footage to a GIF file."""
    if Path(path).suffix.lower() != ".gif":
        raise InputError(f"{path}: end the animation's name in .gif.")
    content = gif(footage)
    with atomic_write(path) as stream:
        stream.write(content)


def _frames(footage: Footage) -> Iterator[Image.Image]:
    """The floor is drawn once, and only what moves is drawn again."""
    scenario, robots = footage.scenario, range(len(footage.scenario.robots))
    figure, axes = floor_figure(scenario, inches=4.6 if len(robots) <= 4 else 6.5)
    title = axes.set_title(" ", fontsize=11, loc="left")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    squares = [goal_square(scenario, k, footage.goals[0, k]) for k in robots]
    discs = [body(scenario, k, footage.positions[0, k]) for k in robots]
    trails = [axes.plot([], [], color=palette.colour(k), linewidth=1.5)[0] for k in robots]
    (stops,) = axes.plot([], [], **STOP_MARK)
    for patch in (*squares, *discs):
        axes.add_patch(patch)
    for frame, caption in enumerate(footage.captions):
        title.set_text(plain(f"{scenario.name}: {caption}"))
        stops.set_data(*footage.stops[footage.stop_frames <= frame].T)
        for k in robots:
            squares[k].set_xy(footage.goals[frame, k] - scenario.goal_tolerance)
            discs[k].set_center(footage.positions[frame, k])
            trails[k].set_data(*footage.positions[max(frame - TRAIL, 0) : frame + 1, k].T)
        canvas.restore_region(background)
        for artist in (*squares, *trails, *discs, stops, title):
            axes.draw_artist(artist)
        yield Image.frombuffer("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba())).convert("RGB")
