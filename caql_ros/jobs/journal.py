"""The jobs and the run's state on disk, from which a hub that was killed goes on."""

from __future__ import annotations

import json
import sqlite3
from pathlib import Path
from typing import Any

from caql_ros.errors import RunError
from caql_ros.jobs.job import Job

_SET_UP = (
    # A change must outlive the process, but not the machine, which takes the run with it. So no tick waits for a flush.
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = OFF",
    "CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, ended INTEGER, changed REAL, job TEXT)",
    "CREATE INDEX IF NOT EXISTS by_change ON jobs (ended, changed)",
    "CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT)",
)


class Journal:
    """An SQLite file; with no `path`, a temporary one. Ended jobs live only here, so memory does not grow with them."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        try:
            self._database = sqlite3.connect(path or "", isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._failure(error) from error
        for statement in _SET_UP:
            self._run(statement)

    def write(self, job: Job) -> None:
        """Keep a job as it now is. It keeps its place in the queue."""
        self._run(
            "INSERT INTO jobs VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET ended = excluded.ended, changed = excluded.changed, job = excluded.job",
            job.id,
            job.ended,
            job.sent + job.seconds,
            json.dumps(vars(job)),
        )

    def job(self, job_id: str) -> Job | None:
        """The job of this id, however long ago it ended."""
        return next(iter(self._jobs("id = ?", job_id)), None)

    def open_jobs(self) -> list[Job]:
        """Those that have not ended, in the order in which they were sent."""
        return self._jobs("ended = 0 ORDER BY rowid")

    def last_ended(self, count: int) -> list[Job]:
        """The latest to end, oldest first."""
        return self._jobs("ended = 1 ORDER BY changed DESC LIMIT ?", count)[::-1]

    def endings(self) -> dict[str, int]:
        """How many jobs have ended in each state."""
        return dict(self._run("SELECT json_extract(job, '$.state'), COUNT(*) FROM jobs WHERE ended = 1 GROUP BY 1"))

    def last_change(self) -> float:
        """When a job last changed, in seconds of the run."""
        return self._run("SELECT MAX(changed) FROM jobs")[0][0] or 0.0

    def put(self, key: str, value: Any) -> None:
        """Keep any JSON data under a key."""
        self._run("INSERT OR REPLACE INTO state VALUES (?, ?)", key, json.dumps(value))

    def get(self, key: str, default: Any = None) -> Any:
        """What was last put under a key."""
        rows = self._run("SELECT value FROM state WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def close(self) -> None:
        """Let go of the file."""
        self._database.close()

    def _jobs(self, condition: str, *values: Any) -> list[Job]:
        return [
            Job.from_dict(json.loads(row[0])) for row in self._run(f"SELECT job FROM jobs WHERE {condition}", *values)
        ]

    def _run(self, statement: str, *values: Any) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _failure(self, error: sqlite3.Error) -> RunError:
        return RunError(f"{self.path or 'a temporary file'}: the jobs cannot be kept there: {error}")
