"""`caql cancel`."""

import click

from caql_ros.cli import job_options, options, run_options


@click.command()
@click.argument("job_id", metavar="[JOB]", required=False)
@click.option("--all", "every", is_flag=True, help="Cancel every open job.")
@run_options.timeout(10.0)
@options.as_json
def command(job_id: str | None, every: bool, timeout: float, as_json: bool) -> None:
    """Cancel a job by its id. Its robot stops where it is, and takes its next job."""
    if every == (job_id is not None):
        raise click.UsageError("Give either a job's id or --all.")
    with job_options.connect(timeout) as team:
        if job_id is not None:
            job_options.show_job(team.cancel(job_id), as_json)
            return
        cancelled = []
        while listed := team.status()["jobs"]:
            # The queue's end goes first, so that a robot that is freed does not set off on it.
            jobs = [team.cancel(entry["job"]) for entry in reversed(listed)]
            cancelled += [job.id for job in jobs if job.state == "cancelled"]
    options.show({"cancelled": cancelled}, f"Jobs cancelled: {len(cancelled)}.", as_json)
