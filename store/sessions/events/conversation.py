"""Defines the events of the conversation: its course, what the user and the agent said, and the agent's plans."""

from typing import Literal

from store.records import NamedTuple

TodoStatus = Literal["pending", "in_progress", "completed", "cancelled"]
PlanUse = Literal["read", "proposed", "approved"]


class Started(NamedTuple):
    """The client began a session, or took one up again."""

    source: Literal["startup", "resume", "clear", "fork"]


class Compacted(NamedTuple):
    """The client replaced the conversation with a summary: a new context window begins."""


class Rewound(NamedTuple):
    """The user took the conversation back to just before an earlier prompt."""

    since: float
    """The time of that prompt's entry."""


class CaughtUp(NamedTuple):
    """Entries were taken from the client's transcript that belong before others already in the journal."""


class TookOver(NamedTuple):
    """The agent took up another session's unfinished work, and inherits what that session had done by then.

    It only refers to that session, so erasing that session erases all that was inherited.
    """

    session_id: str
    name: str
    """The start of the id, by which the agent knows it."""


class Prompted(NamedTuple):
    """The agent was given a prompt."""

    text: str
    delegated: bool = False
    """Whether it is a subagent's task, in the words of its parent and not the user's."""


class Answered(NamedTuple):
    """The user answered a question that the agent asked through a tool."""

    subject: str
    """The question, in the agent's words."""
    text: str
    is_typed: bool = False
    """Whether the user wrote the answer. If not, they picked it from the agent's options."""
    reason: str = ""
    """How the agent described the option that was picked."""


class InheritedRule(NamedTuple):
    text: str


class Briefed(NamedTuple):
    """A subagent started, and we gave it the user's standing rules."""

    rules: tuple[InheritedRule, ...]


class Unread(NamedTuple):
    """A reading of the client's transcript stopped this many bytes before its end. Zero ends that state."""

    size: int
    text: str = ""
    """The last prompt of the unread part, unless the journal has that or a later one."""
    is_current: bool = True
    """Whether the latest prompt is known, from `text` or from a hook."""


class Stated(NamedTuple):
    """The agent said something that is worth keeping, in these words."""

    kind: Literal["decision", "dead_end", "finding", "status"]
    text: str


class Replied(NamedTuple):
    """The agent ended its turn with this message."""

    text: str
    """The message with its line breaks. Long code blocks and the middle of a long message are left out."""


class SubagentReplied(NamedTuple):
    """A subagent ended its work with this report. The event is in its parent's session."""

    text: str
    subject: str = ""
    """What it was asked to do in a few words, or else its kind."""


class UsedPlan(NamedTuple):
    """The agent proposed a plan, had one approved, or read a plan file outside the work tree."""

    path: str
    """The plan's file, if it has one. A path outside the work tree is as the agent gave it."""
    use: PlanUse
    text: str = ""
    """The plan's title and steps, one on each line."""


class Todo(NamedTuple):
    id: str
    text: str
    """The entry's words, which are empty in an update that changes only the status."""
    status: TodoStatus | Literal[""]
    """It is empty in an update that changes only the words."""


class Planned(NamedTuple):
    """The agent wrote or updated its todo list."""

    todos: tuple[Todo, ...]
    whole: bool
    """Whether this replaces the list or updates these entries of it."""
