"""Keeps where the work stands in version control: the branches, the commits, and the pull requests and issues."""

from store.records import TypedDict
from store.sessions.events import Branched, Committed, Event, Prompted, Referenced, Replied, Stated, SubagentReplied
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_BRANCHES = 6
MAX_COMMITS = 12
MAX_REFERENCES = 12


class SessionCommit(TypedDict):
    hash: str
    subject: str
    branch: str
    step: int


class Reference(TypedDict):
    kind: str
    repository: str
    subject: str
    action: str
    """The last thing that the agent did to it, if anything."""
    is_used: bool
    """Whether a command or the user named it, and not only the agent's prose."""


class Repository(SessionPart):
    CONCERNS = (Branched, Committed, Referenced, Prompted, Replied, Stated, SubagentReplied)

    def __init__(self) -> None:
        self.branch = ""
        """The branch that the work tree was last seen on."""
        self.branches: dict[str, str] = {}
        """Every branch that the session used, the latest last, with its folder if that is another work tree."""
        self.commits: list[SessionCommit] = []
        self.commit_count = 0
        self.references: dict[str, Reference] = {}
        """By number, the latest last."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Branched):
            self._branched(event)
        elif isinstance(event, Committed):
            self._committed(event, now)
        elif isinstance(event, Referenced):
            self._referenced(event, is_used=True)
        elif isinstance(event, (Prompted, Replied, Stated, SubagentReplied)):
            from store.sessions.prose.references import named_in

            for reference in named_in(event.text):
                self._referenced(reference, is_used=isinstance(event, Prompted))

    def _branched(self, event: Branched) -> None:
        if event.action == "deleted":
            self.branches.pop(event.name, None)
            return
        if event.action == "current":
            self.branch = event.name
        if event.name:
            folder = "" if event.action == "current" else event.folder or self.branches.get(event.name, "")
            put_last(self.branches, event.name, folder, MAX_BRANCHES)

    def _committed(self, event: Committed, now: Position) -> None:
        branch = event.branch or self.branch
        if event.amends and self.commits and self.commits[-1]["branch"] == branch:
            self.commits.pop()
            self.commit_count -= 1
        if not (event.hash and any(commit["hash"] == event.hash for commit in self.commits)):
            commit = SessionCommit(hash=event.hash, subject=event.subject, branch=branch, step=now.step)
            self.commits = [*self.commits, commit][-MAX_COMMITS:]
            self.commit_count += 1

    def _referenced(self, event: Referenced, *, is_used: bool) -> None:
        known = self.references.get(event.number)
        if known is None or (event.repository and known["repository"] not in ("", event.repository)):
            known = Reference(kind=event.kind, repository="", subject="", action="", is_used=False)
        # GitHub also files a pull request under `issues`, so that word does not make one an issue.
        reference = Reference(
            kind="pull" if "pull" in (event.kind, known["kind"]) else "issue",
            repository=event.repository or known["repository"],
            subject=event.subject or known["subject"],
            action=event.action or known["action"],
            is_used=is_used or known["is_used"],
        )
        put_last(self.references, event.number, reference, MAX_REFERENCES)
