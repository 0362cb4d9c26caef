"""Keeps the plan that the work follows: the plan files in use, and the outline of the latest plan."""

from store.records import TypedDict
from store.sessions.events import Edited, EditedElsewhere, Event, Prompted, Read, UsedPlan
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_FILES = 6
USES = ("read", "named", "written", "approved")
"""What can be known of a plan file, from the weakest sign that the work follows it to the strongest."""


class PlanFile(TypedDict):
    use: str
    turn: int


class Plans(SessionPart):
    CONCERNS = (UsedPlan, Prompted, Read, Edited, EditedElsewhere)

    def __init__(self) -> None:
        self.files: dict[str, PlanFile] = {}
        """By path, the latest last."""
        self.outline: list[str] = []
        """The title and the steps of the latest plan that was given whole."""
        self.source = ""
        """Whether that plan was `pasted`, `approved` or `proposed`."""
        self.turn = 0

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, UsedPlan):
            if event.text:
                self.outline, self.source, self.turn = event.text.splitlines(), event.use, now.turn
            if event.path:
                self._note(event.path, event.use if event.use in USES else "written", now)
        elif isinstance(event, Prompted):
            self._prompted(event.text, now)
        elif isinstance(event, (Read, Edited, EditedElsewhere)) and event.path.endswith(".md"):
            from store.sessions.prose.plans import is_plan_file

            if isinstance(event, Edited) and event.change == "removed":
                self.files.pop(event.path, None)
            elif is_plan_file(event.path):
                self._note(event.path, "read" if isinstance(event, Read) else "written", now)

    def _prompted(self, text: str, now: Position) -> None:
        if ".md" not in text and "\n##" not in text:
            return
        from store.sessions.prose import plans

        for path in plans.plan_files_in(text):
            self._note(path, "named", now)
        if pasted := plans.pasted_plan(text):
            self.outline, self.source, self.turn = plans.outline(pasted), "pasted", now.turn

    def _note(self, path: str, use: str, now: Position) -> None:
        """Records a use of a file, which a prompt may spell with more or fewer folders than a tool does."""
        for known in [known for known in self.files if _ends_with(known, path) or _ends_with(path, known)]:
            earlier = self.files.pop(known)["use"]
            path = known if use == "named" else path
            use = max(use, earlier, key=USES.index)
        put_last(self.files, path, PlanFile(use=use, turn=now.turn), MAX_FILES)


def _ends_with(path: str, end: str) -> bool:
    return f"/{path}".endswith(f"/{end.removeprefix('~/')}")
