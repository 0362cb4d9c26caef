"""Warns that what the agent knows of a file is out of date."""

from collections.abc import Iterator

from hints.quoting import listing
from hints.situation import Hint, Situation
from store.sessions.events import Edited, Prompted, Read

CHECKED_FILES = 12
"""This many of the latest files are hashed after every tool call."""
CHECKED_AT_PROMPT = 60
"""More files are hashed at a prompt: people edit between turns, and a prompt's hook has more time."""
NAMED = 4


def changed_on_disk(situation: Situation) -> Iterator[Hint]:
    session, disk, peers = situation.session, situation.sources.disk, situation.sources.peers
    if disk is None:
        return
    told = {path for key in session.advice.keys_of("changed_on_disk") for path in key.split("\n")}
    just_hashed = {event.path for event in situation.events if isinstance(event, Read | Edited)}
    stale, gone = {}, set()
    limit = CHECKED_AT_PROMPT if situation.latest(Prompted) else CHECKED_FILES
    for path in session.files.in_window(session.now.window)[:limit]:
        known = session.files.opened[path]["digest"]
        version = f"{path}@{known[:8]}"
        if not known or version in told or path in just_hashed:
            continue
        if (digest := disk.digest(path)) not in (known, "") and not (peers and peers.explains(session, path)):
            stale[path] = version
            if digest is None:
                gone.add(path)
    if stale:
        names = listing([f"{path} (deleted)" if path in gone else path for path in stale], NAMED)
        yield Hint("\n".join(stale.values()), f"Changed on disk since you read it: {names}. Read again before editing.")
