"""A recorded session in no format's terms: what the agent did, step by step, and on which commit."""

from collections.abc import Sequence
from typing import NamedTuple

from store.sessions.events import Event

TASK_STEP = -1
"""The step of the first prompt, before the agent has done anything."""


class Step(NamedTuple):
    number: int
    events: Sequence[Event]


class Recording(NamedTuple):
    id: str
    steps: Sequence[Step]
    repo: str = ""
    """`OWNER/NAME`, or the folder that the session ran in."""
    tree: str = ""
    """Another repository that holds the commit."""
    commit: str = ""
    """Where it is not known, the last commit before `began` stands in."""
    began: float = 0.0
    branch: str = ""
    task: str = ""
    """Runs of one task share this."""
    gold: Sequence[str] = ()
    """The files of the reference patch. For scoring only."""
    agent: str = ""


class Loaded(NamedTuple):
    recordings: list[Recording]
    damaged: list[str]
    """Where each line that could not be read is, and what is wrong with it."""
