"""What the commands about jobs share."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from caql_ros.cli import options

if TYPE_CHECKING:
    from caql_ros.ros.jobs.client import JobClient, SentJob


def connect(timeout: float) -> JobClient:
    """A client of the running team."""
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros.jobs.client import JobClient

    return JobClient(timeout)


def places(_context: click.Context, _argument: click.Parameter, words: tuple[str, ...]) -> list[dict[str, Any]]:
    """Words such as `kitchen`, `1.5,2,90` or `kitchen:10`, as the places of a request."""
    stops: list[dict[str, Any]] = []
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
        place, colon, dwell = word.partition(":")
        stops.append({"place": _numbers(place) if "," in place else place})
        if colon:
            stops[-1]["dwell"] = click.FLOAT(dwell)
    return stops


def box(_context: click.Context, _argument: click.Parameter, words: tuple[str, ...]) -> list[float]:
    """Numbers that are separated by spaces or commas."""
    return _numbers(" ".join(words))


def show_job(job: SentJob, as_json: bool) -> None:
    """Print how a job stands."""
    content = asdict(job)
    text = f"Job {job.id}: {job.state.replace('_', ' ')}"
    if job.state == "done":
        text += f" by {job.robot} in {job.seconds:.1f} s."
    elif job.reason not in ("", "cancelled"):
        text += f" ({job.reason}): {job.text}"
    options.show({"job": content.pop("id"), **content}, text, as_json)


def _numbers(text: str) -> list[float]:
    return [click.FLOAT(number) for number in text.strip("[]() ").replace(",", " ").split()]
