"""Follows one file through the edits of several sessions, to tell whose changes a version of it holds.

Versions are content hashes, and an absent file's is empty. It does no I/O.
"""

from collections.abc import Iterable, Sequence

from store.records import NamedTuple
from store.sessions.events import Edited
from store.sessions.storage.peers import DatedEdit


class Share(NamedTuple):
    """An edit that lies between two versions of a file."""

    dated: DatedEdit
    is_sure: bool
    """This is false when the file has since had a change that no session recorded, which may have undone the edit."""


def by_file(edits: Iterable[DatedEdit]) -> dict[tuple[str, str], list[DatedEdit]]:
    """Groups edits by work tree and path. Of two sessions that saw one write, the one with better evidence keeps it."""
    files: dict[tuple[str, str], list[DatedEdit]] = {}
    for dated in sorted(edits, key=lambda each: each.at):
        history = files.setdefault((dated.root, dated.edit.path), [])
        if not history or history[-1].edit.digest != dated.edit.digest:
            history.append(dated)
        elif history[-1].edit.certainty < dated.edit.certainty and version_before(dated.edit) is not None:
            history[-1] = dated
    return files


def version_before(edit: Edited) -> str | None:
    """Returns the version that an edit began with, or None if that is not known."""
    return "" if edit.change == "added" else edit.before or None


def shares(history: Sequence[DatedEdit], base: str, tip: str) -> list[Share]:
    """Lists the edits that the version `tip` has and `base` lacks.

    An edit that restores a known version, as a revert or a popped stash does, brings back that version's authors.
    """
    made_of: dict[str, list[Share]] = {base: []}
    left: set[str | None] = set()
    current: list[Share] = []
    for dated in history:
        before, after = version_before(dated.edit), dated.edit.digest
        left.add(before)
        if after == base and base not in left:  # All up to here has been committed.
            made_of = {base: []}
        elif after not in made_of:
            if before is not None and before not in made_of:
                made_of[before] = _doubted(current, base)
            made_of[after] = [*(current if before is None else made_of[before]), Share(dated, True)]
        current = made_of[after]
    return made_of[tip] if tip in made_of else _doubted(current, base)


def is_attributable(dated: DatedEdit) -> bool:
    """Tells whether to name the session as an edit's author. What changes while tests run is mostly someone else's."""
    return dated.edit.evidence != "run"


def _doubted(earlier: list[Share], base: str) -> list[Share]:
    """Carries edits over an unrecorded change, unless a commit may have taken them in since they began."""
    began_at_base = bool(earlier) and version_before(earlier[0].dated.edit) == base
    return [Share(share.dated, False) for share in earlier] if began_at_base else []
