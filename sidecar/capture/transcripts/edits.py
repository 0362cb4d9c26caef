"""Works out what an edit changed, from the texts that a transcript shows: the disk has moved on since."""

from sidecar.capture.disk.observer import MAX_SYMBOLS, as_saved, changed_span
from sidecar.capture.disk.versions import parsed_definitions
from store.code.model.differences import differences, essential
from store.code.model.text import content_digest
from store.sessions.events import Edited, SymbolChange


def described(edit: Edited, original: str | None, written: str, present: bytes, *, with_symbols: bool) -> Edited:
    new = as_saved(written, present)
    edit = edit._replace(digest=content_digest(new))
    if edit.change == "added":
        old = b""
    elif original is None:
        return edit
    else:
        old = as_saved(original, present)
        edit = edit._replace(before=content_digest(old), lines=changed_span(old, new))
    if not with_symbols:
        return edit
    before, after = parsed_definitions(edit.path, old), parsed_definitions(edit.path, new)
    if before is None or after is None:
        return edit
    changes = essential(differences(before, after))[:MAX_SYMBOLS]
    return edit._replace(symbols=tuple(SymbolChange(found.key, found.change) for found in changes))
