"""Defines the events that can happen in a session, in no client's terms.

These records are the journal's format: a field may be added with a default, and none is renamed or removed. Paths are
relative to the work tree, with `/`. No event holds a file's body.
"""

from typing import Literal

from store.code.model.graph import Parameter
from store.records import NamedTuple

Change = Literal["added", "modified", "removed"]
Occasion = Literal["tests", "plan", "commit", "turn_end"]
RunKind = Literal["test", "build", "types", "lint", "format", "mixed", "ci"]
TodoStatus = Literal["pending", "in_progress", "completed", "cancelled"]
ReferenceAction = Literal["", "opened", "merged", "closed"]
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


class UsedPlan(NamedTuple):
    """The agent proposed a plan, had one approved, or read a plan file outside the work tree."""

    path: str
    """The plan's file, if it has one. A path outside the work tree is as the agent gave it."""
    use: PlanUse
    text: str = ""
    """The plan's title and steps, one on each line."""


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


class EditedElsewhere(NamedTuple):
    """An edit tool wrote outside the work tree, as to a plan file. The file is never read."""

    path: str
    """The path as the agent gave it."""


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


class Todo(NamedTuple):
    id: str
    text: str
    """The entry's words, which are empty in an update that changes only the status."""
    status: TodoStatus


class Planned(NamedTuple):
    """The agent wrote or updated its todo list."""

    todos: tuple[Todo, ...]
    whole: bool
    """Whether this replaces the list or updates these entries of it."""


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
)


class SessionKey(NamedTuple):
    """Identifies one agent's session. A subagent has its parent's `session_id` and its own `agent_id`."""

    session_id: str
    agent_id: str = ""
    """The subagent's id, which is empty for the main agent."""
