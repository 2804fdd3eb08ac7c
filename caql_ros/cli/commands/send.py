"""`caql send`."""

import sys

import click

from caql_ros.cli import job_options, options, run_options


# Unknown options are passed through, because a point such as -1.5,2 looks like one.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("places", metavar="PLACE...", nargs=-1, required=True, callback=job_options.places)
@click.option("--robot", metavar="NAME", help="Without it: whichever robot can do it soonest.")
@click.option("--dwell", type=click.FloatRange(min=0), default=0.0, help="Seconds to stay at each place.")
@click.option("--id", "job_id", help="Your own id for the job. Sending it again makes no second job.")
@click.option("--wait/--no-wait", default=True, help="Wait for the job to end, or only to be accepted.")
@run_options.timeout(30.0)
@options.as_json
def command(
    places: list[object], robot: str | None, dwell: float, job_id: str | None, wait: bool, timeout: float, as_json: bool
) -> None:
    """Send the running team one job: visit these places in turn.

    A PLACE is a name from the scenario, X,Y or X,Y,DEGREES. Add :SECONDS to stay there, as in kitchen:10.
    Exits 0 when it is done, 1 when it failed or was cancelled, and 2 when it was refused. Ctrl-C cancels it.
    """
    with job_options.connect(timeout) as team:
        job = team.send(*places, robot=robot, dwell=dwell, id=job_id)
        try:
            if wait and not job.ended:
                run = team.status()
                stopped = f" The team is not armed: {run['why'] or 'run `caql arm`'}." * (run["phase"] == "waiting")
                click.echo(f"Job {job.id} is accepted.{stopped}", err=True)
                team.wait(job)
        except KeyboardInterrupt:
            team.cancel(job)
    job_options.show_job(job, as_json)
    sys.exit({"failed": 1, "cancelled": 1, "refused": 2}.get(job.state, 0))
