"""The users' jobs. Each change to one is in the journal before anyone hears of it."""

from __future__ import annotations

from collections import Counter

from caql_ros.jobs.admission import capable_robots
from caql_ros.jobs.job import Job, Problem, Reason, State
from caql_ros.jobs.journal import Journal
from caql_ros.jobs.news import News
from caql_ros.records import events
from caql_ros.world.scenario import Scenario

RETOLD = 20  # Ended jobs that are told again after a restart, in case the news was lost with the process.


class Ledger:
    """On a used journal it begins with the jobs that were open."""

    def __init__(self, scenario: Scenario, journal: Journal, news: News) -> None:
        self._journal, self._news = journal, news
        self.open = {job.id: job for job in journal.open_jobs()}
        """The jobs that have not ended, oldest first."""
        self.capable = {
            job.id: [k for k in capable_robots(scenario, job.stops, job.wanted) if scenario.names[k] != job.tried]
            for job in self.open.values()
        }
        """For each of them, the robots that could do it."""
        self.endings = Counter(journal.endings())
        self.seconds: float = max(journal.last_change(), journal.get("seconds", 0.0))
        """The run's own clock, which goes on across restarts."""
        for job in (*journal.last_ended(RETOLD), *self.open.values()):
            self._tell(job)

    def find(self, id: str) -> Job | None:
        """A job, open or ended."""
        return self.open.get(id) or self._journal.job(id)

    def queue(self) -> list[tuple[Job, list[int]]]:
        """The jobs that have no robot, each with those that could do it."""
        return [(job, self.capable[job.id]) for job in self.open.values() if job.state == State.QUEUED]

    def add(self, job: Job, capable: list[int]) -> None:
        """Put a new job at the end of the queue."""
        self.open[job.id], self.capable[job.id] = job, capable
        self.change(job, State.QUEUED)

    def change(self, job: Job, state: State) -> None:
        """Keep and tell a job's new state, along with whatever else has changed in it."""
        job.state, job.seconds = state, round(self.seconds - job.sent, 3)
        self._journal.write(job)
        self._tell(job)

    def end(self, job: Job, state: State, problem: Problem | None = None) -> None:
        """Give a job its final state."""
        job.reason, job.text = problem or (Reason.NONE, "")
        self.change(job, state)
        self.endings[state.value] += 1
        self.open.pop(job.id, None)
        self.capable.pop(job.id, None)

    def keep_time(self) -> None:
        """Keep the clock, so that a restart does not make the open jobs younger."""
        if self.open:
            self._journal.put("seconds", self.seconds)

    def _tell(self, job: Job) -> None:
        places = tuple(str(stop.place) for stop in job.stops)
        self._news.tell(events.JobChange, job.id, job.state.value, job.robot, job.reason.value, job.text, places)
