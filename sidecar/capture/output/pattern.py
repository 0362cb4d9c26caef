"""Defines the form in which one kind of line of a tool's output is described."""

from store.records import NamedTuple
from store.sessions.events import RunKind


class Pattern(NamedTuple):
    """A regular expression that starts at the beginning of a line, after any indentation.

    In a table of problems, its groups are `subject`, `path`, `line` and `text`, and `suite` and `rule` are joined to
    the subject and the text. In a table of totals, `failed` and `errors` are counts, and `bad` marks a failure without
    a count. In a table of passes, the one group is the name of a test, a file or a package.
    """

    tool: str
    """The tool, or its language where several tools print alike."""
    kind: RunKind
    sign: str
    """Text without which it cannot match. Compiling is most of a pattern's cost, and this spares it."""
    regex: str
    heading: str = ""
    """Matches the line, somewhere above, that names the file."""
    package: str = ""
    """Matches the line, somewhere below, that names the package."""
    fallback: bool = False
    """If the tool's earlier patterns found problems of its kind, this one only completes their messages."""
    partial: bool = False
    """A total is that of one package or suite, and others may follow."""


FILE = r"(?:[A-Za-z]:)?[^\s:()'\"`]+"
"""A path without spaces."""
