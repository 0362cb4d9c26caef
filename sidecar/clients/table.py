"""Registers the clients. To add one, write a package as `contract` describes and give it a row in `CLIENTS`.

Each part of a package is imported when it is asked for, so a hook loads nothing of the installer.
"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sidecar.capture.payloads import Payload
from sidecar.clients.contract import Client, HookAdapter
from store.errors import SidecarError

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sidecar.capture.transcripts.reader import TranscriptReader
    from sidecar.capture.transcripts.stored import StoredSession
    from sidecar.install.setup import Setup

CLIENTS = {
    "claude": "sidecar.clients.claude",
    "gemini": "sidecar.clients.gemini",
    "codex": "sidecar.clients.codex",
    "opencode": "sidecar.clients.opencode",
    "copilot": "sidecar.clients.copilot",
}
"""Each client's package, by the name that commands take and journals store."""


def client_named(name: str) -> Client:
    client: Client = _module(name).CLIENT
    return client


def all_clients() -> list[Client]:
    return [client_named(name) for name in CLIENTS]


def sender_of(payload: Payload, installed_for: str) -> str:
    """Names the client that has sent a payload to the hook of `installed_for`, or nothing if we do not know it."""
    has_sent = client_named(installed_for).has_sent
    if has_sent is None or has_sent(payload) is not False:
        return installed_for
    return next((name for name in CLIENTS if (tells := client_named(name).has_sent) and tells(payload)), "")


def hook_adapter(name: str) -> HookAdapter:
    adapter: HookAdapter = _module(name, ".hooks")
    return adapter


def transcript_reader(name: str) -> "type[TranscriptReader] | None":
    """Returns the class that reads a client's transcripts, or None if it has none."""
    return _module(name, ".transcript").READER if client_named(name).has_transcript else None


def stored_sessions(name: str, roots: "Sequence[str]") -> "Iterable[StoredSession]":
    """Returns the sessions that a client has kept, among which are all that began in these work trees."""
    return _module(name, ".history").stored_sessions(roots) if client_named(name).has_history else ()


def stored_session(name: str, session_id: str) -> "StoredSession | None":
    """Returns one session that a client has kept, if its hooks name no transcript and it can look sessions up."""
    return _module(name, ".history").stored_session(session_id) if client_named(name).looks_up_sessions else None


def client_setup(name: str, root: str | None) -> "Setup":
    """Returns a client's configuration for the project at `root`, or without a root the user's."""
    setup: Setup = _module(name, ".setup").SETUP(name, client_named(name).title, root)
    return setup


def examined_setup(name: str, root: str | None) -> "Setup":
    """Returns a client's configuration, having found out whether another client uses its entry for the server."""
    setup = client_setup(name, root)
    for other in (client_setup(each, root) for each in CLIENTS if each != name):
        with suppress(SidecarError):  # That file is reported with its own client.
            setup.shares_server |= other.paths.server == setup.paths.server and bool(other.hook_programs())
    return setup


def _module(name: str, part: str = "") -> Any:
    if name not in CLIENTS:
        raise SidecarError(f"Unknown client {name!r}. Use one of: {', '.join(CLIENTS)}.")
    __import__(CLIENTS[name] + part)  # `importlib` itself costs a hook a millisecond.
    return sys.modules[CLIENTS[name] + part]
