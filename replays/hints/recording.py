"""Defines a recorded session in no format's terms: what the agent did, step by step, and on which commit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from store.sessions.events import Event

TASK_STEP = -1
"""This is the step of the first prompt, before the agent has done anything."""


class Step(NamedTuple):
    number: int
    events: Sequence[Event]
    saved: Mapping[str, bytes | None] = {}
    """Holds the files that the index takes in before this step, with None for one that was removed."""


class Recording(NamedTuple):
    id: str
    steps: Sequence[Step]
    repo: str = ""
    """This is `OWNER/NAME`, or the folder that the session ran in."""
    tree: str = ""
    """Names another repository that holds the commit."""
    commit: str = ""
    """Where it is not known, the last commit before `began` stands in."""
    began: float = 0.0
    ended: float = 0.0
    branch: str = ""
    task: str = ""
    """Runs of one task share this."""
    gold: Sequence[str] = ()
    """These are the files of the reference patch. They serve only for scoring."""
    agent: str = ""
    remembers: bool = False
    """Says that it always finds the memory of the recordings before it, as real work on one repository does."""


class Loaded(NamedTuple):
    recordings: list[Recording]
    damaged: list[str]
    """Says where each line that could not be read is, and what is wrong with it."""
