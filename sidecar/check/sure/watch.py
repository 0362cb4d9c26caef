"""Decides whether a hook has anything to review. It imports little, since most edits have nothing."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision, Version, Versions
from sidecar.check.sure.changes import reshapings, short_digest, spellings
from sidecar.check.sure.file_checks import file_reviews
from sidecar.check.sure.scene import Scene
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.sessions.events import Reshaped
from store.sessions.parts.edits import DIGEST_PREFIX
from store.sessions.session import Session

MAX_MISFITS = 120
"""The most that the journal keeps for one symbol. The rest are counted."""
_WAITING = "<waiting>"


def reviewed(
    locator: DiskLocator, code: IndexReader, session: Session, revisions: Mapping[str, Revision]
) -> list[Reshaped]:
    """Reviews a tool call's edits and the session's open changes, and returns what the journal does not know yet.

    Without revisions, everything that is open is judged again, since anything may have mended it.
    """
    scene, events = Scene(locator, code, session, {}), []
    waiting = _take_revisions(scene, revisions)
    for change in [*review_scene(scene, rejudges_all=not revisions), *waiting]:
        kept = sorted(sorted(change.misfits, key=lambda each: not each.sure)[:MAX_MISFITS])
        event = change._replace(misfits=tuple(kept), omitted=len(change.misfits) - len(kept))
        known = session.contracts.of(event.path, event.key)
        if event.is_news or known is None or event != known._replace(is_news=False):
            events.append(event)
    return events


def review_scene(scene: Scene, *, rejudges_all: bool = False) -> list[Reshaped]:
    """Judges all that a scene's revisions may have broken or mended. Hooks and the check of a diff both come here."""
    fresh = {(change.path, change.key): change for change in reshapings(scene)}
    stale = [change for change in _due(scene, rejudges_all) if (change.path, change.key) not in fresh]
    found = []
    if fresh or stale:
        from sidecar.check.sure.review import Review

        review = Review(scene, [*fresh.values(), *stale])
        found = [review.judged(change) for change in fresh.values()]
        found = [change._replace(is_news=bool(change.misfits or change.unchecked)) for change in found]
        found += [_with_news(review.judged(change), change) for change in stale]
    named = {
        (misfit.path, misfit.line) for change in _standing(scene, found) for misfit in change.misfits if misfit.sure
    }
    for change in file_reviews(scene):
        misfits = tuple(each for each in change.misfits if (each.path, each.line) not in named)
        found.append(change._replace(misfits=misfits, is_news=change.is_news and bool(misfits)))
    return found


def _take_revisions(scene: Scene, revisions: Mapping[str, Revision]) -> list[Reshaped]:
    """Gives a scene the parsed revisions, and returns an event for the files that wait, if there is news of those.

    Without revisions, the files that waited are parsed now.
    """
    known = scene.session.contracts.of("", _WAITING) or Reshaped("", _WAITING, check="waiting")
    parsed = {path: each for path, each in revisions.items() if each.is_parsed}
    waiting = {path: each.before.digest for path, each in revisions.items() if path not in parsed} | dict(known.waiting)
    versions, halfway = Versions(scene.code), (time.monotonic() + scene.deadline) / 2
    for path in () if revisions else list(waiting):
        if time.monotonic() > halfway:
            break
        data, digest = scene.locator.content(path), waiting.pop(path)
        new = None if data is None else Version(content_digest(data), data)
        if revision := versions.compared(path, Version(digest) if digest else None, new):
            parsed[path] = revision
    scene.revisions = parsed
    event = known._replace(
        waiting=tuple(waiting.items()), unchecked=len(waiting), is_news=len(waiting) > known.unchecked
    )
    return [event] if event.waiting != known.waiting else []


def _standing(scene: Scene, found: Sequence[Reshaped]) -> list[Reshaped]:
    return list({(each.path, each.key): each for each in [*scene.open, *found] if not each.check}.values())


def _due(scene: Scene, rejudges_all: bool) -> Iterator[Reshaped]:
    """Yields the earlier changes whose verdict the revisions may alter."""
    for change in scene.open:
        if not change.check and (rejudges_all or _is_touched(scene, change)):
            yield change
    for change in scene.session.contracts.closed() if scene.revisions or rejudges_all else ():
        if not change.check and (_gains_a_user(scene, change) or _is_back(scene, change)):
            yield change


def _is_back(scene: Scene, change: Reshaped) -> bool:
    """Tells whether an edit that was set aside when it was last judged has returned, as by `git stash pop`."""
    edit = scene.session.edits.files.get(change.path)
    was_undone = edit is not None and edit["original"][:DIGEST_PREFIX] == change.digest
    return was_undone and short_digest(scene.locator, change.path) != change.digest


def _is_touched(scene: Scene, change: Reshaped) -> bool:
    digests = {misfit.path: misfit.digest for misfit in change.misfits} | {change.path: change.digest}
    words = [word.encode(errors="replace") for word in spellings(change)]
    if any(word in (scene.locator.content(path) or b"") for path in scene.revisions for word in words):
        return True
    return any(short_digest(scene.locator, path) != digest for path, digest in digests.items())


def _gains_a_user(scene: Scene, change: Reshaped) -> bool:
    """Tells whether an edit spells a settled symbol more often than before, as a new or a restored use does."""
    words = [word.encode(errors="replace") for word in spellings(change)]
    for path, revision in scene.revisions.items():
        old, new = revision.before.data or b"", scene.locator.content(path) or b""
        for word in (word for word in words if new.count(word) > old.count(word)):
            whole = rb"(?<!\w)" + re.escape(word) + rb"(?!\w)"
            can_use_it = scene.locator.family(path) == scene.locator.family(change.path)
            if can_use_it and len(re.findall(whole, new)) > len(re.findall(whole, old)):
                return True
    return False


def _with_news(again: Reshaped, before: Reshaped) -> Reshaped:
    counts = [Counter(misfit.path for misfit in each.misfits) for each in (again, before)]
    has_more = len(again.misfits) > len(before.misfits) + before.omitted
    return again._replace(is_news=has_more if before.omitted else bool(counts[0] - counts[1]))
