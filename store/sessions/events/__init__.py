"""Defines the events that can happen in a session, in no client's terms.

These records are the journal's format: a field may be added with a default, and none is renamed or removed. Paths are
relative to the work tree, with `/`. No event holds a file's body.
"""

from store.records import NamedTuple
from store.sessions.events.advice import (
    Checked,
    Continued,
    Contract,
    Finding,
    Hinted,
    Lead,
    Misfit,
    Occasion,
    Queried,
    Recovered,
    Reshaped,
    Surveyed,
)
from store.sessions.events.conversation import (
    Answered,
    Briefed,
    CaughtUp,
    Compacted,
    InheritedRule,
    Planned,
    PlanUse,
    Prompted,
    Replied,
    Rewound,
    Started,
    Stated,
    SubagentReplied,
    Todo,
    TodoStatus,
    TookOver,
    Unread,
    UsedPlan,
)
from store.sessions.events.work import (
    Branched,
    Change,
    Committed,
    Disowned,
    Edited,
    EditedElsewhere,
    Evidence,
    Problem,
    Ran,
    Read,
    ReferenceAction,
    Referenced,
    Reported,
    Run,
    RunKind,
    RunScope,
    Searched,
    SymbolChange,
)

__all__ = [
    "Answered",
    "Branched",
    "Briefed",
    "CaughtUp",
    "Change",
    "Checked",
    "Committed",
    "Compacted",
    "Continued",
    "Contract",
    "Disowned",
    "Edited",
    "EditedElsewhere",
    "Event",
    "Evidence",
    "Finding",
    "Hinted",
    "InheritedRule",
    "Lead",
    "Misfit",
    "Occasion",
    "PlanUse",
    "Planned",
    "Problem",
    "Prompted",
    "Queried",
    "Ran",
    "Read",
    "Recovered",
    "ReferenceAction",
    "Referenced",
    "Replied",
    "Reported",
    "Reshaped",
    "Rewound",
    "Run",
    "RunKind",
    "RunScope",
    "Searched",
    "SessionKey",
    "Started",
    "Stated",
    "SubagentReplied",
    "Surveyed",
    "SymbolChange",
    "Todo",
    "TodoStatus",
    "TookOver",
    "Unread",
    "UsedPlan",
]

Event = (
    Started
    | Compacted
    | Rewound
    | Prompted
    | Answered
    | Briefed
    | Unread
    | Stated
    | Replied
    | SubagentReplied
    | Branched
    | Committed
    | Referenced
    | UsedPlan
    | Read
    | Edited
    | EditedElsewhere
    | Reshaped
    | Checked
    | Continued
    | Searched
    | Ran
    | Reported
    | Planned
    | Queried
    | Surveyed
    | Recovered
    | Hinted
    | CaughtUp
    | TookOver
    | Disowned
)


class SessionKey(NamedTuple):
    """Identifies one agent's session. A subagent has its parent's `session_id` and its own `agent_id`."""

    session_id: str
    agent_id: str = ""
    """The subagent's id, which is empty for the main agent."""
