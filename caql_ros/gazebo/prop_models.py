"""A rehearsal's boxes, doors and people as Gazebo's models."""

from __future__ import annotations

from typing import NamedTuple

from caql_ros.simulation.props import Props

HEIGHTS = {"box": 0.3, "door": 0.3, "person": 0.6}  # m. Above the lidars, and low enough to hide no robot from view.
PUT_AWAY = -1.0  # m: the height of an open door's centre, under the floor.


class PropModel(NamedTuple):
    """One prop as it stands now. A person is a cylinder that fills `size`, and anything else a box."""

    name: str
    kind: str
    centre: tuple[float, float, float]
    size: tuple[float, float, float]


def prop_models(props: Props) -> list[PropModel]:
    """Every box, door and person. A hyphen keeps their names apart from any robot's."""
    footprints = [
        ((x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0, present)
        for (x0, y0, x1, y1), present in zip(props.all_boxes.tolist(), props.present.tolist(), strict=True)
    ]
    footprints += [(x, y, 2 * radius, 2 * radius, True) for x, y, radius in props.discs.tolist()]
    models = []
    for number, (kind, (x, y, length, width, present)) in enumerate(zip(props.kinds, footprints, strict=True), 1):
        centre = x, y, HEIGHTS[kind] / 2 if present else PUT_AWAY
        models.append(PropModel(f"{kind}-{number}", kind, centre, (length, width, HEIGHTS[kind])))
    return models
