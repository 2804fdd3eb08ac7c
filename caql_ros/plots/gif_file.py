"""Writes a GIF a frame at a time. A frame holds only the pixels that changed, which keeps it quick and small."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import GifImagePlugin, Image

UNCHANGED = 255  # The transparent colour. The 255 others are the picture's.
_KEEP_LAST_FRAME = 1  # GIF's "disposal method".
_TRAILER = b";"


def encode(frames: Iterable[np.ndarray], durations: Sequence[int], samples: Sequence[np.ndarray]) -> bytes:
    """A GIF that loops, of frames (H, W, 4) and their milliseconds. Its colours are chosen from `samples`."""
    colours = _palette(samples)
    parts: list[bytes] = []
    before = np.zeros(samples[0].shape[:2], np.uint32)  # Clear, as no pixel of a frame is.
    for frame, duration in zip(frames, durations, strict=True):
        packed = frame.view(np.uint32)[..., 0]
        changed = packed != before
        changed[0, 0] |= not changed.any()  # A frame cannot be empty.
        rows, columns = (np.flatnonzero(changed.any(axis)) for axis in (1, 0))
        window = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        indices = np.full(changed[window].shape, UNCHANGED, np.uint8)
        pixels = _image(packed[window][changed[window]]).quantize(palette=colours, dither=0)  # type: ignore[arg-type]
        indices[changed[window]] = np.asarray(pixels)[0].clip(max=UNCHANGED - 1)
        image = Image.fromarray(indices)
        image.putpalette(colours.getpalette() or [])
        # Pillow 9.0 takes `loop` with the first frame, and later versions with the header.
        first = {} if parts else {"loop": 0}
        if first:
            parts += GifImagePlugin.getheader(image, info={**first, "duration": duration})[0]
        options = {"duration": duration, "transparency": UNCHANGED, "disposal": _KEEP_LAST_FRAME, **first}
        parts += GifImagePlugin.getdata(image, (int(columns[0]), int(rows[0])), **options)
        before = packed
    return b"".join([*parts, _TRAILER])


def _palette(samples: Sequence[np.ndarray]) -> Image.Image:
    """The commonest colours are kept exactly. The rest of the palette covers the blends at edges."""
    packed, counts = np.unique(
        np.concatenate([sample.view(np.uint32).ravel() for sample in samples]), return_counts=True
    )
    common = np.asarray(_image(packed[np.argsort(-counts)[:64]]))[0]
    blends = np.reshape(_image(packed).quantize(UNCHANGED - 64).getpalette() or [], (-1, 3))[: UNCHANGED - 64]
    table = np.vstack([common, blends])
    # Pillow looks colours up in steps of 4 levels, so it could give a rare one in place of a common one beside it.
    table = table[~np.tril(np.abs(table[:, None] - table).max(-1) <= 6, -1).any(1)]
    colours = Image.new("P", (1, 1))
    colours.putpalette(np.pad(table, [(0, 256 - len(table)), (0, 0)], "edge").astype(np.uint8).tobytes())
    return colours


def _image(packed: np.ndarray) -> Image.Image:
    """One row of pixels, from four bytes each."""
    return Image.fromarray(packed.view(np.uint8).reshape(1, -1, 4)).convert("RGB")
