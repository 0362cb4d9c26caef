"""Decides whether a hook has anything to review. It imports little, since most edits have nothing."""

from collections import Counter
from collections.abc import Mapping

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision
from sidecar.check.sure.changes import reshapings, short_digest, spellings
from sidecar.check.sure.file_checks import file_reviews
from sidecar.check.sure.scene import Scene
from store.code.query.reader import IndexReader
from store.sessions.events import Reshaped
from store.sessions.session import Session

MAX_CHANGES = 30
"""In one tool call. More is a rewrite, whose author knows that its callers are affected."""


def reviewed(
    locator: DiskLocator, code: IndexReader, session: Session, revisions: Mapping[str, Revision]
) -> list[Reshaped]:
    """Reviews the symbols that `revisions` reshaped, and the open ones whose files have changed since their review."""
    scene = Scene(locator, code, session, revisions)
    return [*_symbol_reviews(scene), *file_reviews(scene)]


def _symbol_reviews(scene: Scene) -> list[Reshaped]:
    locator, code, session, revisions = scene.locator, scene.code, scene.session, scene.revisions
    found = [change for path, revision in revisions.items() for change in reshapings(path, revision, session.contracts)]
    fresh = {(change.path, change.key): change for change in found[:MAX_CHANGES]}
    stale = [
        (change, paths)
        for change in scene.open
        if not change.check
        and (change.path, change.key) not in fresh
        and (paths := _changed_files(change, locator, revisions))
    ]
    if not fresh and not stale:
        return []
    from sidecar.check.sure.review import Review

    review = Review(locator, code, session, revisions)
    events = [review.everywhere(change)._replace(is_news=True) for change in fresh.values()]
    for change, paths in stale:
        is_whole = change.unchecked or change.path in {*paths, *(misfit.path for misfit in change.misfits)}
        again = review.everywhere(change) if is_whole else review.within(change, paths)
        events.append(again._replace(is_news=bool(_misfits_by_file(again) - _misfits_by_file(change))))
    return [event for event in events if event.misfits or event.earlier or session.contracts.of(event.path, event.key)]


def _misfits_by_file(change: Reshaped) -> Counter[str]:
    return Counter(misfit.path for misfit in change.misfits)


def _changed_files(change: Reshaped, locator: DiskLocator, revisions: Mapping[str, Revision]) -> list[str]:
    digests = {misfit.path: misfit.digest for misfit in change.misfits} | {change.path: change.digest}
    mentioning = [
        path for path in revisions if any(word in (locator.content(path) or b"") for word in spellings(change))
    ]
    return [*mentioning, *(path for path, digest in digests.items() if short_digest(locator, path) != digest)]
