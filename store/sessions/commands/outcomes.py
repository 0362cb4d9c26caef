"""Defines the records of what a session's commands led to. They hold JSON values only, as a snapshot does."""

import json
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from store.records import TypedDict
from store.sessions.events import Event, Problem, Ran, Reported, Run, RunScope

MAX_COMMAND = 400
"""A longer command is not offered, as a cut one would do something else."""


class Failure(TypedDict):
    command: str
    """For a run, a command that is safe to repeat, or nothing. For any other command, its working programs."""
    seen_in: str
    """The identity of the line in whose output it showed, if it has no command."""
    scopes: list[list[Any]]
    """Read these with `scopes_in`. Only a run has any."""
    problems: list[list[Any]]
    """Read these with `problems_of`. They are those that no later run has settled."""
    unnamed: int
    error: str
    signature: str
    """The identity of the error, which is the same when it comes again."""
    exit_code: int | None
    step: int
    turn: int
    times: int
    repeats: int
    """How often in a row it failed the same way with nothing changed in between."""
    pending: list[str]
    """What was edited since it last ran."""
    tried: list[str]
    """The edits after which it still failed the same way."""
    aside: bool
    """It ran on code that was put in place only for that run."""
    passes_here: bool
    """It failed in CI, and the same check passed here with nothing changed, so no run here can settle it."""
    rerun_unseen: bool
    """It was run again after those edits, and the outcome was not shown."""


class TestRun(TypedDict):
    command: str
    scopes: list[list[Any]]
    failed: bool | None
    step: int


class Job(TypedDict):
    """A command whose outcome may still be reported."""

    runs: str
    """As JSON."""
    step: int


def problems_of(failure: Failure) -> list[Problem]:
    return [Problem(*fields) for fields in failure["problems"]]


def scopes_in(record: Failure | TestRun) -> list[RunScope]:
    return scopes_from(record["scopes"])


def runs_of(job: Job) -> list[Run]:
    runs = [Run(*fields) for fields in json.loads(job["runs"])]
    return [run._replace(scopes=tuple(scopes_from(run.scopes)), problems=(), passed=()) for run in runs]


def scopes_from(stored: Sequence[Sequence[Any]]) -> list[RunScope]:
    return [RunScope._make(tuple(each) if isinstance(each, list) else each for each in scope) for scope in stored]


def as_lists(records: Sequence[Problem | RunScope]) -> list[list[Any]]:
    """Turns records into the JSON values that a snapshot holds."""
    return [[list(field) if isinstance(field, tuple) else field for field in record] for record in records]


def passes_for_parent(event: Event) -> list[Reported]:
    """Returns the runs of a subagent's command that passed. They settle the failures of its parent too."""
    runs = event.runs or () if isinstance(event, Ran) else ()
    return [Reported("", 0, run) for run in runs if run.failed is False and not run.aside]


def name_checksum(name: str) -> int:
    return crc32(name.encode("utf-8", "replace"))
