"""Scan matching: the pose at which a scan's echoes lie best on the floor plan's walls.

It is point-to-line ICP with a prior. Each round pairs every echo with the nearest wall that faces the lidar, drops the
pairs that are further apart than the doubt in the pose explains, and solves a robust least-squares problem. So the
echoes of people and boxes, which lie off the walls, take no part.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import KDTree

from caql_ros.motion.unicycle import Pose
from caql_ros.world.plane import to_rows

WALL_ERROR = 0.018  # m: the standard deviation of a wall about the map's, a good third of a usual pixel.
GATE = 3.0  # Standard deviations, beyond which an echo is not from the wall nearest to it.
WEIGHT = 0.1  # Of one echo. Neighbours share the map's error, so about ten count as one measurement.
SQUARE_ON = math.cos(math.radians(45))  # A wall that looks along a direction at least this well can fix it,
WITNESSES = 3  # given this many echoes.
SURE = 0.035  # m: the standard deviation of an echo's place, above which it is matched only if its shape agrees too:
PERSON = 0.6  # the thing is wider than a person or a parcel, in metres,
CHORD = 0.07  # and runs along the wall for this many metres to one side of the echo.
GAP = 0.12  # m between neighbouring echoes, above which they are from two things, noise apart.
SEARCH = 0.6  # m: the furthest that an echo is taken to its wall.
ROUNDS = 6
SETTLED = 0.01  # m or rad. A round that moves the pose less than this would pair the echoes no differently.


@dataclass(frozen=True)
class Match:
    """What one scan says of a pose."""

    shift: np.ndarray
    """(3,): the most likely x, y and heading, less those expected."""
    information: np.ndarray
    """(3, 3): the inverse covariance of what the scan alone measures. It is zero in a direction that it cannot fix."""
    fixed: np.ndarray
    """(2, F): the directions on the map, none, one or two, in which it fixes the position."""
    on_walls: int
    """How many echoes lie on walls,"""
    behind_walls: int
    """and how many just behind them. A thing in the room cannot cause these; a wrong pose can."""


class Matcher:
    """One scan and the walls that it may show.

    Parameters
    ----------
    echoes : (E,) complex, in the robot's frame and in the order of the beams.
    walls, normals : (W,) complex, on the map.
    smear : the standard deviation in radians of an echo's bearing, from turning while the lidar goes round.
    """

    def __init__(self, echoes: np.ndarray, walls: np.ndarray, normals: np.ndarray, smear: float) -> None:
        self._echoes, self._walls, self._normals = echoes, walls, normals
        self._tree = KDTree(to_rows(walls), balanced_tree=False)
        ranges = np.abs(echoes)
        noise = _noise(ranges)
        self._variance = WALL_ERROR**2 + noise**2 + (smear * ranges) ** 2
        self._narrow = _widths(echoes, GAP + GATE * noise) < PERSON
        self._chords = _chords(echoes)

    def match(self, pose: Pose, prior: np.ndarray) -> Match:
        """Match from an expected `pose`, whose error has the covariance `prior` (3, 3)."""
        shift, doubt = np.zeros(3), prior
        for _ in range(ROUNDS):
            found = self._round(pose, prior, shift, doubt)
            step, shift = found.shift - shift, found.shift
            if np.abs(step).max() < SETTLED and doubt.diagonal().min() < SETTLED**2:
                break
            doubt = np.linalg.inv(np.linalg.inv(prior) + found.information) + np.outer(step, step)
        return found

    def _round(self, pose: Pose, prior: np.ndarray, shift: np.ndarray, doubt: np.ndarray) -> Match:
        """Pair the echoes as they lie at `pose + shift`, which is uncertain by `doubt`, and solve."""
        x, y, heading = pose + shift
        arms = self._echoes * np.exp(1j * heading)
        distances, nearest = self._tree.query(to_rows(arms + complex(x, y)), distance_upper_bound=SEARCH)
        near = np.isfinite(distances)
        arms, normals, variance = arms[near], self._normals[nearest[near]], self._variance[near]
        # The real part is how far before its wall an echo lies, and the imaginary part how far beyond the wall's end.
        misses = (arms + complex(x, y) - self._walls[nearest[near]]) / normals
        slopes = np.column_stack([1 / normals, 1j / normals, 1j * arms / normals])  # Of the misses, by the pose.
        across, along = (np.sqrt(variance + ((part @ doubt) * part).sum(1)) for part in (slopes.real, slopes.imag))
        beside = np.abs(misses.imag) < GATE * along
        askew = (np.abs((self._chords[:, near] * np.exp(1j * heading) / normals).real) > SQUARE_ON).all(0)
        mistakable = (self._narrow[near] | askew) & (across**2 - variance > SURE**2)
        paired = beside & (np.abs(misses.real) < GATE * across) & ~mistakable
        behind = int((beside & (misses.real < -GATE * np.sqrt(variance))).sum())

        rows, errors, scales = slopes.real[paired], misses.real[paired], across[paired]
        fixed = _fixed_directions(rows[np.abs(errors) < 2 * scales, :2])
        if not fixed.size:
            return Match(np.zeros(3), np.zeros((3, 3)), fixed, 0, behind)
        rows[:, :2] = rows[:, :2] @ fixed @ fixed.T  # Or a rough wall would seem to say how far along it the robot is.
        weights = np.sqrt(WEIGHT / variance[paired])
        shift, information = _solve(rows, errors - rows @ shift, weights, 2 * scales, prior, shift)
        return Match(shift, information, fixed, int(paired.sum()), behind)


def _solve(
    rows: np.ndarray, errors: np.ndarray, weights: np.ndarray, scales: np.ndarray, prior: np.ndarray, guess: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The most likely shift, where it leaves each echo `errors + rows @ shift` from its wall; and the information.

    The loss is Geman and McClure's: an echo's pull fades once its error is past its `scales`.
    """
    whiten = np.linalg.inv(np.linalg.cholesky(prior))

    def residuals(shift: np.ndarray) -> np.ndarray:
        left = errors + rows @ shift
        return np.concatenate([whiten @ shift, weights * left / np.sqrt(1 + (left / scales) ** 2)])

    def jacobian(shift: np.ndarray) -> np.ndarray:
        fading = (1 + ((errors + rows @ shift) / scales) ** 2) ** -1.5
        return np.concatenate([whiten, (weights * fading)[:, None] * rows])

    solution = least_squares(residuals, guess, jacobian, method="lm", x_scale=1.0, ftol=1e-3)
    measured = solution.jac[3:]
    return solution.x, measured.T @ measured


def _fixed_directions(normals: np.ndarray) -> np.ndarray:
    """(2, F): those principal axes of the matched walls' `normals` (E, 2) along which enough of them look."""
    axes = np.linalg.eigh(normals.T @ normals)[1]
    return axes[:, (np.abs(normals @ axes) > SQUARE_ON).sum(0) >= WITNESSES]


def _noise(ranges: np.ndarray) -> np.ndarray:
    """Each range's standard deviation, judged by how jagged the scan is. In some lidars it grows with the range."""
    # A second difference has √6 times the noise, and the median of a normal error's size is 0.67 of its deviation.
    jags = np.abs(np.diff(ranges, 2)) / (0.67 * math.sqrt(6))
    return np.maximum(np.median(jags), np.median(jags / ranges[1:-1]) * ranges)


def _chords(echoes: np.ndarray) -> np.ndarray:
    """(2, E): unit vectors from each echo to those about `CHORD` before and after it."""
    spacing = np.abs(echoes) * np.median(np.abs(np.angle(echoes[1:] / echoes[:-1])))
    beams = np.ceil(CHORD / np.maximum(spacing, CHORD / len(echoes))).astype(int)
    others = np.take(echoes, np.arange(len(echoes)) + np.outer([-1, 1], beams), mode="wrap")
    return np.exp(1j * np.angle(others - echoes))


def _widths(echoes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """For each echo, the width of the unbroken run that it is part of. A step of more than `gaps` ends a run."""
    breaks = np.abs(echoes - np.roll(echoes, 1)) > gaps
    firsts = np.flatnonzero(breaks)
    if len(firsts) < 2:
        return np.full(len(echoes), np.inf)
    # The echoes before the first break belong to the last run, since a scan is a circle.
    return np.abs(echoes[firsts] - echoes[np.roll(firsts, -1) - 1])[np.cumsum(breaks) - 1]
