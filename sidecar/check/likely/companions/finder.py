"""Ranks the files that a change may lack, and names unasked the one that is likely enough, and the change log."""

import json
import os
from collections.abc import Iterator
from functools import cache, partial

from hints.companions.change_log import missing_entry
from hints.companions.delta import Delta, delta_of
from hints.companions.model import Model, chances
from hints.companions.paths import ROLES, is_lock_file, role_of
from hints.companions.reasons import Reasons
from hints.findings import Candidate, Finding
from hints.ranking.evidence import best_first
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.change import ChangedFile
from sidecar.check.context import CheckContext
from sidecar.check.likely.companions.survey import survey
from store.code.model.limits import skipped_by_name
from store.code.model.text import content_digest, decode_source
from store.redaction import redact
from store.sessions.session import Session

MODEL_FILE = os.path.join(os.path.dirname(__file__), "model.json")
MAX_FILES = 12
"""The changed files whose edits are followed."""
CANDIDATES = 10
FEWEST_COMMITS = 10
"""With less history nothing is known of a project's habits, so files are ranked and none is named unasked."""
WEAKEST_REASON = 0.2
"""A file is not named unasked without a fact of this strength, however well it scores."""


def companions(context: CheckContext) -> Iterator[Finding | Candidate]:
    code, model = context.code, shipped_model()
    if not code.meta("listed"):
        context.skip(len(context.change.files), "changed file", "for companion files, as there is no index")
        return
    files = [file for file in context.change.files if not is_lock_file(file.path)]
    context.skip(max(0, len(files) - MAX_FILES), "changed file", f"for companion files, beyond the first {MAX_FILES}")
    files = sorted(files, key=lambda file: ROLES.index(role_of(file.path)))[:MAX_FILES]
    if not files:
        return
    indexed_new = frozenset(
        file.path for file in files if (held := code.file(file.path)) and held.digest == content_digest(file.new or b"")
    )
    changed = frozenset(context.change.paths)
    found = survey(code, [*map(delta_of_file, files)], changed, partial(text_of, context.locator), indexed_new)
    chance, reasons = chances(model, found.signals), Reasons(found.clues, found.probes, redact)
    if (entry := missing_entry(found.clues)) and context.locator.is_file(entry.path):
        yield Finding("change_log", False, entry.path, 1, entry.reason)
    may_name = len(found.clues.commits) >= FEWEST_COMMITS and len(changed) <= MAX_FILES
    for path in best_first(chance)[:CANDIDATES]:
        may_be_likely = may_name and chance[path] >= model.threshold
        if not (may_be_likely or context.wants_candidates):
            continue
        reason = reasons.of(path, found.texts[path])
        yield Candidate(path, reason.text)
        is_likely = may_be_likely and reason.strength >= WEAKEST_REASON
        if is_likely and not (context.session and _was_considered(context.session, path)):
            yield Finding("companion", False, path, reason.line, f"may belong to this change: it {reason.text}")


def _was_considered(session: Session, path: str) -> bool:
    """Says whether the agent has opened the file since its last edit, or has seen its tests pass since."""
    from hints.untested import last_run_of

    edited = session.edits.last_step
    if (opened := session.files.opened.get(path)) and opened["step"] > edited:
        return True
    run = last_run_of(session, [path]) if role_of(path) == "test" else None
    return run is not None and run["step"] >= edited and run["failed"] is False


def delta_of_file(file: ChangedFile) -> Delta:
    """Describes one file's edit, without its words if the index would not read such a file, as with a key."""
    is_read = not skipped_by_name(file.path)
    old = None if file.old is None else file.old_text * is_read
    return delta_of(file.path, old, None if file.new is None else file.new_text * is_read)


@cache
def shipped_model() -> Model:
    """Loads what `sidecar-replay fit-commits` wrote."""
    with open(MODEL_FILE, "rb") as file:
        return Model(**json.load(file))


def text_of(locator: DiskLocator, path: str) -> str | None:
    content = locator.content(path)
    return None if content is None else decode_source(content)
