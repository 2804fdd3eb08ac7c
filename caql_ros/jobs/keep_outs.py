"""Areas that are closed to all robots for a part of the run."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.jobs.journal import Journal
from caql_ros.jobs.news import News
from caql_ros.records import events
from caql_ros.world.floor import Box, Floor, as_box

MAX_AREAS = 100


class KeepOuts:
    """`areas` has them by name, and `boxes` is the same as one (B, 4) array. A change makes both anew."""

    def __init__(self, floor: Floor, journal: Journal, news: News) -> None:
        self._floor, self._journal, self._news = floor, journal, news
        self._keep({name: as_box(box, name) for name, box in journal.get("keep_outs", {}).items()})

    def set(self, name: str, box: Sequence[float] | None) -> None:
        """Close an area, or with no `box` open it again. Raises `InputError` if that cannot be done."""
        if box is None and name not in self.areas:
            known = not_one_of(name, list(self.areas)) if self.areas else f"'{name}', nor any other."
            raise InputError(f"there is no keep-out area {known}")
        areas = {other: area for other, area in self.areas.items() if other != name}
        if box is not None:
            areas[name] = as_box(box, f"keep-out area '{name}'")
            if not (np.isfinite(box).all() and self._floor.overlaps(box)):
                raise InputError(f"keep-out area '{name}' is outside the floor. Give it in metres, in the map's frame.")
            if len(areas) > MAX_AREAS:
                raise InputError(f"there are {MAX_AREAS} keep-out areas, which is the limit. Lift one first.")
        if areas != self.areas:
            self._journal.put("keep_outs", areas)
            self._keep(areas)
            self._news.tell(events.KeepOut, name, areas.get(name))

    def _keep(self, areas: dict[str, Box]) -> None:
        self.areas, self.boxes = areas, np.array(list(areas.values()), float).reshape(-1, 4)
