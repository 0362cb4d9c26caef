"""Defines the events that are our own: what the check found, what our tools answered and what we volunteered."""

from typing import Literal

from store.code.model.graph import Parameter
from store.records import NamedTuple

Occasion = Literal["tests", "plan", "commit", "turn_end"]


class Misfit(NamedTuple):
    """Describes a call, import or override that no longer fits a changed symbol."""

    path: str
    line: int
    reason: str
    checksum: int
    """A hash of its text, which finds it again when lines move and tells when it has been rewritten."""
    digest: str
    """The start of its file's content hash."""
    kind: str = ""
    """The kind of its finding."""
    sure: bool = True


class Contract(NamedTuple):
    """Describes what a definition promises to its users. The fields are those of `Definition`."""

    key: str
    kind: str
    exported: bool = True
    parameters: tuple[Parameter, ...] | None = None
    traits: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    output: str = ""
    extended: str = ""
    """The type that it extends, if it is an extension."""


class Reshaped(NamedTuple):
    """A symbol was removed, renamed or declared differently, or its misfits were checked again."""

    path: str
    key: str
    """The symbol's key, which is empty for a whole file."""
    earlier: tuple[tuple[Parameter, ...], ...] = ()
    """Its parameters as the session first knew them, then as they were in between."""
    removed: bool = False
    successor: str = ""
    """Its new name."""
    digest: str = ""
    misfits: tuple[Misfit, ...] = ()
    unchecked: int = 0
    """How many files that may use it there was no time for, or that could not be parsed."""
    is_news: bool = False
    """Whether there is something new to say. It is false when misfits have only been fixed."""
    check: str = ""
    """The name of the check, if this is about the faults in one edited file and not about a symbol."""
    original: tuple[Contract, ...] = ()
    """Its overloads as the session first knew them. For a whole file, these are the definitions at its top."""
    packages: tuple[str, ...] = ()
    """The packages that a whole file belonged to."""
    is_added: bool = False
    """Whether it is a method that implementers did not need before."""
    moved_to: str = ""
    omitted: int = 0
    """How many more misfits were found than are kept here."""
    waiting: tuple[tuple[str, str], ...] = ()
    """The edited files that there was no time to parse, each with its content hash before the edit."""


class Finding(NamedTuple):
    """One place that a change has left behind."""

    kind: str
    sure: bool
    """True if the code is broken there, and False if it is only likely to need a change."""
    file_path: str
    line: int
    reason: str
    """What is wrong, in words that need no other finding. Places with the same reason are listed together."""
    symbol: str = ""
    """The key of the changed symbol that the finding is about, if there is one."""


class Checked(NamedTuple):
    """We looked for what the session's edits probably left undone. What they surely broke is in `Reshaped`."""

    occasion: Occasion
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What a limit kept from being checked, each as a phrase with its count."""


class Continued(NamedTuple):
    """We kept the agent's turn from ending, because of the findings with these identities."""

    identities: tuple[str, ...]


class Queried(NamedTuple):
    """The agent called one of our tools."""

    tool: str
    subject: str = ""
    """The area as it was asked for, or the symbol's qualified name."""
    target: tuple[str, str] | None = None
    """The path and key of the symbol that was asked about."""
    symbols: tuple[str, ...] = ()
    """The qualified names that the answer showed."""
    files: tuple[str, ...] = ()
    """The files that the answer named; for `prepare_change`, all of the impact."""
    tokens: int = 0


class Lead(NamedTuple):
    """Describes a file that a task's text points to, and why."""

    path: str
    signals: tuple[tuple[str, float], ...]
    symbol: str
    line: int
    reason: str


class Surveyed(NamedTuple):
    """We searched for the task's words. The result is kept, so that later hooks need not repeat the search."""

    terms: tuple[tuple[str, float], ...]
    """The task's telling words, each with its weight."""
    leads: tuple[Lead, ...]
    traits: tuple[tuple[str, float], ...] = ()
    """The signals that describe the request itself."""
    ruled_out: tuple[str, ...] = ()
    """The files that the user forbids or rules out, by their names or by a symbol that they define."""


class Recovered(NamedTuple):
    """We gave the agent the summary."""

    tokens: int


class Hinted(NamedTuple):
    """We gave the agent a hint that it had not asked for."""

    rule: str
    key: str
    """What makes two hints of a rule the same one."""
    text: str
    files: tuple[str, ...] = ()
    """The files that it suggests opening."""
    tokens: int = 0
