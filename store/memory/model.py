"""Defines the notes that are kept between sessions, as plain records, and what may be asked of them."""

from collections.abc import Sequence
from typing import Literal, Protocol, get_args

from store.records import NamedTuple

WrittenKind = Literal["decision", "constraint", "lesson"]
LearnedKind = Literal["test", "fix", "task", "error"]
"""A test command that passed; a command that worked after another failed; the files that a request ended in; how an
error was overcome."""
LEARNED_KINDS = get_args(LearnedKind)
Origin = Literal["user", "agent", "journal", "imported"]
"""An imported note is nobody's word here, whoever wrote it, and tells nothing of what happened here."""
State = Literal["current", "changed", "gone"]

PRIOR: dict[Origin, float] = {"user": 0.9, "agent": 0.7, "journal": 0.5, "imported": 0.55}
PRIOR_WEIGHT = 4
RATING_WEIGHT = 2
"""A rating counts as much as being written or seen twice more."""
LEAST_CONFIDENCE = 0.4
"""One unhelpful rating takes a learned or imported note below this, two an agent's, and three a user's."""
RULE_SUBJECT = "rule "
"""Starts the subject of a note that was made from a standing rule. A hash of the rule's words follows."""


class Anchor(NamedTuple):
    """Ties a note to its code in one work tree, with the hashes by which that code is found again."""

    path: str
    key: str = ""
    """The symbol; empty for a whole file or folder."""
    state: State = "current"
    lines: Sequence[int] = ()
    """The symbol's first and last."""
    stamp: str = ""
    """The file's stamp when it was last looked at."""
    checksum: int = 0
    size: int = 0
    sketch: Sequence[int] = ()
    """Hashes of some of its lines, by which it is known under another name."""
    lookalikes: Sequence[str] = ()
    """Symbols of its file that were already similar, and so are never taken for its new name."""

    @property
    def name(self) -> str:
        return f"{self.path}::{self.key.partition('#')[0]}" if self.key else self.path


class Note(NamedTuple):
    """Holds one thing that a person or an agent wrote down, or that was learned from a session."""

    id: int
    kind: WrittenKind | LearnedKind
    text: str
    origin: Origin
    session_id: str
    created: float
    confirmed: float
    """When it was last written, or seen to hold."""
    subject: str = ""
    """What a learned note is looked up by: the command, the request's words, or the error's key."""
    files: Sequence[str] = ()
    confirmations: int = 0
    helpful: int = 0
    unhelpful: int = 0
    replaced_by: int = 0
    """The note that took its place. A rule that the user withdrew has its own id here."""
    anchor: Anchor | None = None
    """Its code when it was written. None for a note about the whole project."""
    location: Anchor | None = None
    """Its code now, in the work tree that was asked."""

    @property
    def confidence(self) -> float:
        support = self.confirmations + RATING_WEIGHT * self.helpful
        evidence = support + RATING_WEIGHT * self.unhelpful
        return (PRIOR[self.origin] * PRIOR_WEIGHT + support) / (PRIOR_WEIGHT + evidence)

    @property
    def state(self) -> State:
        return self.location.state if self.location else "current"

    @property
    def is_rule(self) -> bool:
        """Tells whether the user gave this in a session, as a rule that outlasts it, and no agent has reworded it."""
        return self.origin == "user" and self.subject.startswith(RULE_SUBJECT)

    @property
    def is_retired(self) -> bool:
        return bool(self.replaced_by) or self.state == "gone"

    @property
    def may_surface(self) -> bool:
        return not self.is_retired and self.confidence >= LEAST_CONFIDENCE


def note_prefix(note_id: int) -> str:
    """Returns the start of the one line in which a note is shown to an agent. Erasing finds its copies by this."""
    return f"Note {note_id} ("


class Memory(Protocol):
    """Gives hints the notes that may surface, the latest first. A journal that cannot be read gives none."""

    def written(self, touched: Sequence[str] = ()) -> list[Note]:
        """Returns the notes that were written on purpose. Their code may have moved to the `touched` files."""

    def learned(self, kind: LearnedKind) -> list[Note]: ...
