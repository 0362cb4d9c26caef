"""Writes the section on remembered notes."""

from collections.abc import Iterator

from hints.notes import for_summary
from hints.summary.section import Form, SectionContext, Worth, list_forms


def remembered(context: SectionContext) -> Iterator[Form]:
    """Notes alone are no place to return to, so a session in which nothing has happened gets none."""
    session, memory = context.session, context.sources.memory
    if memory and (session.requests.kept or session.files.opened or session.edits.files or session.queries.symbols):
        yield from list_forms("Notes", for_summary(session, memory), "note", {Worth.OUTLINE: 2, Worth.DETAIL: 6})
