"""Finds the peers' uncommitted work that a git command has committed or removed, and leaves word for both sides.

The word is a mark on each session, so it reaches the owner of the work even if the other has ended by then.
"""

import os
from collections.abc import Container, Iterator, Sequence
from typing import get_args

from hints.peers import Removal, Sweep
from sidecar.capture.disk.sweep import TICK_SECONDS, removal_time
from sidecar.peers import commits
from sidecar.peers.history import version_before
from sidecar.peers.workspace import Contribution, Workspace
from store.sessions.commands import invocation
from store.sessions.events import Committed, Event, Ran, SessionKey
from store.sessions.storage import operations, peers

LATEST_COMMITS = 20
SHORT_HASH = 7
_KEEPS_FILES = ("list", "show", "pop", "apply", "drop", "clear", "create", "store", "branch")
"""The subcommands of `git stash` that put no changes away."""


def note_sweeps(space: Workspace, key: SessionKey, events: Sequence[Event], began: float, now: float) -> list[str]:
    """Judges a command that began at a time, and returns the names of the marks that it left on its own session."""
    ran = next((event for event in events if isinstance(event, Ran)), None)
    if ran is None or not space.here or not space.is_in_git:
        return []
    swept = [("commit", name, _committed(space, name, base)) for name, base in _made(space, key, events, began)]
    if removal := _removal(ran.command):
        swept.append((removal, "", _removed(space, key, began)))
    names = []
    for command, commit, contributions in swept:
        for owner in dict.fromkeys(each.session_id for each in contributions):
            theirs = [each for each in contributions if each.session_id == owner]
            # The hashes show later whether the changes are back.
            files = {each.path: space.digest(each.path) for each in theirs}
            name = f"{operations.SWEPT}{now} {command} {commit} {owner}"
            word = {"command": command, "commit": commit[:SHORT_HASH], "files": files}
            space.journal.set_mark(key, name, {**word, "peer": owner, "is_ours": True})
            for told in {SessionKey(owner), *(dated.key for each in theirs for dated in each.edits)}:
                space.journal.set_mark(told, name, {**word, "peer": key.session_id, "is_ours": False})
            names.append(name)
    return names


def noted_sweeps(space: Workspace, key: SessionKey, names: Sequence[str], said: Container[str]) -> Iterator[Sweep]:
    """Yields the word that was left for a session. It drops the marks that were said, or are no longer true."""
    for name in names:
        word = space.journal.mark(key, name)
        if not word:
            continue
        is_commit = word["command"] == "commit"
        paths = [path for path, digest in word["files"].items() if is_commit or not _is_back(space, path, digest)]
        if name in said or not paths:
            space.journal.run(peers.drop_mark(key, name))
        else:
            is_stashed = word["command"] == "stash" and commits.stashed(space.root).issuperset(paths)
            peer = space.peer(word["peer"])
            yield Sweep((name,), peer, word["is_ours"], word["command"], paths, word["commit"], is_stashed)


def _is_back(space: Workspace, path: str, swept_to: str) -> bool:
    now = space.digest(path)
    return now != swept_to and any(dated.edit.digest == now for dated in space.histories.get((space.root, path), ()))


def _made(space: Workspace, key: SessionKey, events: Sequence[Event], began: float) -> list[tuple[str, str]]:
    """Lists the commits that a command made, each with the commit that it replaced if it was an amendment."""
    ran = next(event for event in events if isinstance(event, Ran))
    printed = [event for event in events if isinstance(event, Committed)]
    commands = [words for words in _git_steps(ran.command) if words[0] == "commit" and "--dry-run" not in words]
    if not commands:
        return []
    latest = commits.latest_commits(space.root, LATEST_COMMITS)
    new_head = latest[:1] if commits.head_moved_at(space.root) >= began - TICK_SECONDS else []
    fresh = [each for each in latest if each[1] >= int(began) or each in new_head]  # A commit may be given any date.
    amends = any("--amend" in words for words in commands)
    rivals = [event for _, event in _of_others(space, key, int(began)) if isinstance(event, Committed)]
    made = []
    for name, _, subject in fresh:
        if printed:
            is_ours = _is_among(printed, name, subject)
        else:  # The command's output was hidden.
            is_likely = (amends and ran.failed is False and name == fresh[0][0]) or (subject and subject in ran.command)
            is_ours = bool(is_likely) and not _is_among(rivals, name, subject)
        made += [name] * is_ours
    return [(name, "HEAD@{1}" if amends and name == fresh[0][0] else "") for name in made[: len(commands)][::-1]]


def _is_among(known: Sequence[Committed], name: str, subject: str) -> bool:
    return any(name.startswith(each.hash) if each.hash else each.subject == subject for each in known)


def _of_others(space: Workspace, key: SessionKey, since: float) -> list[tuple[float, Event]]:
    """Lists what other sessions have done since a time. It may be their command that did what ours seems to have."""
    entries = space.journal.run(operations.entries_since(since))
    return [(entry.at, event) for entry in entries if entry.key.session_id != key.session_id for event in entry.events]


def _committed(space: Workspace, commit: str, base: str) -> list[Contribution]:
    return [
        contribution
        for path, names in commits.changed_by(space.root, commit, base).items()
        if path in space.here
        for contribution in space.between(path, *(space.checked_out(name, path) for name in names))
    ]


def _removed(space: Workspace, key: SessionKey, began: float) -> list[Contribution]:
    """Lists the peers' changes that were in a file before the command wrote it, and are not there now."""
    written = {path: at for path in space.here if (at := _written_at(space, path)) >= began - TICK_SECONDS}
    rivals = [at for at, event in _of_others(space, key, began) if isinstance(event, Ran) and _removal(event.command)]
    paths = [path for path, at in written.items() if not any(rival >= at for rival in rivals)]
    dirty = commits.uncommitted(space.root, paths)
    head = commits.latest_commits(space.root, 1) if paths else []
    found = []
    for path in paths if dirty is not None else ():
        history, present = space.here[path], space.digest(path)
        earlier = [dated for dated in history if dated.at < began or dated.key != key]
        is_rolled_back = any(version_before(dated.edit) == present for dated in earlier)
        is_reset = path not in (dirty or ()) and bool(head) and head[0][1] <= history[0].at
        if earlier and (is_rolled_back or is_reset):
            found += space.between(path, present, earlier[-1].edit.digest)
    return found


def _written_at(space: Workspace, path: str) -> float:
    try:
        return os.lstat(space.project.absolute(path)).st_mtime
    except OSError:
        return removal_time(space.project, path)


def _removal(command: str) -> str:
    """Names the git command in a line that can take changes out of the work tree, if there is one."""
    for verb, *rest in _git_steps(command):
        is_harmless = {
            "stash": "".join(rest[:1]) in _KEEPS_FILES,
            "reset": {"--hard", "--merge", "--keep"}.isdisjoint(rest),
            "restore": "--staged" in rest and "--worktree" not in rest,
        }.get(verb, False)
        if verb in get_args(Removal) and not is_harmless:
            return verb
    return ""


def _git_steps(command: str) -> Iterator[list[str]]:
    """Yields the subcommand and the arguments of each git command in a line."""
    for program in invocation.programs(command):
        name, *words = invocation.without_launchers(program.spelling) or [""]
        while words and words[0].startswith("-"):
            words = words[2:] if words[0] in ("-c", "-C") else words[1:]
        if name == "git" and words:
            yield words
