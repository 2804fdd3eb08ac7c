"""Where a run lost time, and to what."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.records import timeline
from caql_ros.records.record import Record
from caql_ros.world.scenario import Place, Scenario

NEAR = 1.5  # m. A spot this near a named place is called by that name.


class Loss(NamedTuple):
    """The time that robots spent in one activity, in one square of the floor."""

    activity: str
    spot: tuple[float, float]
    """Their mean position. NaN where no pose was known."""
    seconds: float


def lost_spells(record: Record) -> list[timeline.Spell]:
    """Those in which a robot neither drove on, nor was where it should be."""
    return [spell for spell in timeline.spells(record) if spell.activity not in timeline.NOT_LOST]


def losses(record: Record, square: float) -> list[Loss]:
    """Lost time by activity and by squares of `square` metres, the greatest first. A spell counts where it began."""
    spells = lost_spells(record)
    if not (spells and len(record.times)):
        return []
    robots, activities, begins, ends = (np.array(column) for column in zip(*spells, strict=True))
    spots, seconds = record.poses[record.moments_at(begins), robots, :2], ends - begins
    names, codes = np.unique(activities, return_inverse=True)
    keys = np.c_[codes, np.nan_to_num(np.floor(spots / square), nan=1e9)]
    groups, group = np.unique(keys, axis=0, return_inverse=True)
    total, x, y = (np.bincount(group.ravel(), seconds * factor) for factor in (1, *spots.T))
    found = [Loss(str(names[int(groups[k, 0])]), (x[k] / t, y[k] / t), float(t)) for k, t in enumerate(total)]
    return sorted(found, key=lambda loss: -loss.seconds)


def spot_name(scenario: Scenario, spot: tuple[float, float]) -> str:
    """Such as "(2.0, 3.5), near kitchen". Empty for an unknown spot."""
    if not np.isfinite(spot).all():
        return ""

    def distance(place: Place) -> float:
        return float(np.hypot(*np.subtract(place.point, spot)))

    nearest = min(scenario.places.values(), key=distance, default=None)
    return f"({spot[0]:.1f}, {spot[1]:.1f})" + (f", near {nearest}" if nearest and distance(nearest) <= NEAR else "")
