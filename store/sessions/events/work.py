"""Defines the events of the agent's work: on files, in the shell and in version control."""

from typing import Literal, get_args

from store.records import NamedTuple

Change = Literal["added", "modified", "removed"]
Evidence = Literal["run", "script", "mentioned", "named"]
"""Why an edit is taken for a call's, from the weakest sign to the strongest. The file changed during a run of tests or
a build; during another program; during a program whose words or output mention it; or the call set out to write it."""
RunKind = Literal["test", "build", "types", "lint", "format", "mixed", "ci"]
ReferenceAction = Literal["", "opened", "merged", "closed"]


class Read(NamedTuple):
    """The agent read a file, or some lines of it."""

    path: str
    lines: tuple[int, int] | None = None
    """The first and last line, or None for the whole file."""
    digest: str = ""
    """The file's content hash at the time, where it is known."""


class SymbolChange(NamedTuple):
    key: str
    change: Literal["added", "modified", "removed", "signature"]


class Edited(NamedTuple):
    """The agent added, changed or removed a file of the work tree."""

    path: str
    change: Change = "modified"
    symbols: tuple[SymbolChange, ...] = ()
    lines: tuple[int, int] | None = None
    """The span of the change in the new text."""
    before: str = ""
    """With `digest`, the content hashes before and after, where known. An edit that restores one is a revert."""
    digest: str = ""
    agent: str = ""
    """The subagent that made the edit, in the copy that its parent's session gets."""
    unrecorded: int = 0
    """How many more files the same call wrote, which were too many to record."""
    evidence: Evidence = "named"

    @property
    def certainty(self) -> int:
        """Ranks the evidence, which decides between two sessions that both saw one change."""
        return get_args(Evidence).index(self.evidence)


class Disowned(NamedTuple):
    """An edit that was found on the disk after a command has turned out to be another session's."""

    path: str
    digest: str


class EditedElsewhere(NamedTuple):
    """An edit tool wrote outside the work tree, as to a plan file. The file is never read."""

    path: str
    """The path as the agent gave it."""


class Searched(NamedTuple):
    """The agent searched with a tool of its own."""

    query: str
    scope: str = ""
    hits: tuple[str, ...] = ()


class Problem(NamedTuple):
    """A failing test, or an error from a compiler or a linter."""

    kind: RunKind
    tool: str = ""
    """The tool whose format it was printed in, where the format shows that."""
    subject: str = ""
    """The name of the test or of the CI job. Empty for an error, and for a whole file or package that fails."""
    path: str = ""
    """Its file or package. It starts from the work tree where the output allows, and else stays as printed."""
    line: int = 0
    text: str = ""


class RunScope(NamedTuple):
    """What a run was asked to cover."""

    kind: RunKind
    tool: str
    task: str = ""
    """The name of the script or target, when the tool only runs what the project defines."""
    folder: str = ""
    package: str = ""
    """The one member of a workspace that it was limited to."""
    targets: tuple[str, ...] = ()
    """The files, folders or modules that it was limited to. For CI, the ids of the workflow runs."""
    selectors: tuple[str, ...] = ()
    """The patterns that test names had to match."""
    variant: str = ""
    """Build tags, or the name of a suite that a plain run leaves out."""
    excluded: tuple[str, ...] = ()
    """The files, folders or tests that it was told to leave out."""


class Run(NamedTuple):
    """One run of tests, a build, a linter or a type checker within a command line, or one look at CI."""

    command: str
    """Runs it again and does nothing else. Empty when no such command is known."""
    scopes: tuple[RunScope, ...]
    """That of the command, then those of the commands that its script was seen to start."""
    failed: bool | None = None
    """None when the outcome is not known."""
    problems: tuple[Problem, ...] = ()
    unnamed: int = 0
    """How many more problems the output counted."""
    complete: bool = False
    """Whether the run went through all of its scope and every problem is named."""
    passed: tuple[int, ...] = ()
    """Checksums of the names of the tests, files, packages and CI jobs that the output showed to pass."""
    sought: str = ""
    """What `grep` looked for in the output, as alternatives between `|`. It is `*` if all was shown."""
    gives_code: bool = False
    """Whether the line exits with 0 only if this run passed."""
    aside: bool = False
    """Whether it ran on code that the line put in place only for this run, as between `git stash` and its `pop`."""


class Ran(NamedTuple):
    """The agent ran a shell command."""

    command: str
    failed: bool | None = None
    """Whether it failed, or None when the outcome is not known."""
    exit_code: int | None = None
    error: str = ""
    """The few lines of output that say what went wrong."""
    runs: tuple[Run, ...] | None = None
    """None when the output was not read for them, as in older journals. The command's words then stand in."""
    job: str = ""
    """The id of the background job or the name of the log file from which the outcome may be learnt later."""


class Reported(NamedTuple):
    """News of a run: it ended in the background, the agent looked at its log, or it passed for a subagent."""

    job: str
    """Empty for a subagent's run."""
    exit_code: int | None = None
    run: Run | None = None
    """What its output shows, where that was seen."""
    error: str = ""


class Branched(NamedTuple):
    """The work tree was seen on a branch, or the agent made, pushed or deleted one."""

    name: str
    """It is empty when the work tree is on no branch."""
    action: Literal["current", "used", "deleted"] = "current"
    folder: str = ""
    """The other work tree that was made for it, as the agent spelled that."""


class Committed(NamedTuple):
    """The agent made a commit."""

    hash: str
    """The start of the hash, which is empty if git did not print it."""
    subject: str
    branch: str = ""
    amends: bool = False


class Referenced(NamedTuple):
    """The agent opened, looked at or changed a pull request or an issue."""

    kind: Literal["pull", "issue"]
    number: str
    """Its number, or its key in a tracker, such as `ABC-12`."""
    repository: str = ""
    """The owner and name, where they were given."""
    action: ReferenceAction = ""
    subject: str = ""
    """Its title, where that was shown."""
