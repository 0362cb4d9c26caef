"""Lists the files that a session changed or put back, with their symbols, as the recovery text has them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hints.summary.changes import GONE, PARTLY_REVERTED, edit_remarks, taken_back
from hints.summary.checking import CheckedEdit
from hints.summary.section import SectionContext
from sidecar.report.history import DatedEvent
from store.sessions.events import Edited
from store.sessions.parts.edits import MAX_SYMBOLS

State = Literal["new", "edited", "deleted", "reverted"]
STATES: dict[str, State] = {"added": "new", "removed": "deleted", "modified": "edited"}


class ChangedFile(NamedTuple):
    path: str
    state: State
    remarks: list[str]
    symbols: dict[str, str]
    """The change by key. In a reverted file, each is `reverted`."""
    lines: Sequence[int] = ()
    has_more_symbols: bool = False


def changed_files(context: SectionContext, history: Sequence[DatedEvent]) -> list[ChangedFile]:
    """Lists the edits that stand by path, and then the files that are again as they were."""
    touched: dict[str, set[str]] = {}
    for event in (dated.event for dated in history if isinstance(dated.event, Edited)):
        touched.setdefault(event.path, set()).update(symbol.key for symbol in event.symbols)
    standing = {edit.path: _standing(edit, touched.get(edit.path, set())) for edit in context.edits.standing}
    reverted = {path: (names, outcome) for path, names, outcome in taken_back(context)}
    # The session remembers only its last few reverts, and nothing else of a file that it made and deleted.
    if not context.session.edits.forgotten:
        reverted = {path: ([], GONE) for path in touched.keys() - standing.keys()} | reverted
    undone = []
    for path, (names, outcome) in sorted(reverted.items()):
        if outcome == PARTLY_REVERTED:
            standing[path].remarks.append(outcome)
        else:
            undone.append(ChangedFile(path, "reverted", [GONE] * (outcome == GONE), dict.fromkeys(names, "reverted")))
    return [*(standing[path] for path in sorted(standing)), *undone]


def _standing(checked: CheckedEdit, touched: set[str]) -> ChangedFile:
    state, symbols = STATES[checked.change], checked.edit["symbols"]
    remarks = [remark for remark in edit_remarks(checked) if remark != state]
    has_more = len(symbols) == MAX_SYMBOLS and len(touched) > MAX_SYMBOLS
    return ChangedFile(checked.path, state, remarks, symbols, checked.edit["lines"], has_more)
