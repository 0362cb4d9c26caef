"""The clients, and what an adapter module provides. A new client is a module here and its name in `CLIENTS`."""

import sys
from collections.abc import Sequence
from typing import Protocol

from sidecar.capture.activity import Activity, Place
from sidecar.clients.moments import Moment, Payload, Registration, ToolCall
from store.errors import SidecarError

CLIENTS = ("claude", "gemini", "codex")


class Adapter(Protocol):
    HOOKS: Sequence[Registration]
    SHELL_TOOL: str

    def moment_of(self, payload: Payload) -> Moment | None:
        """None for a payload that is no business of ours."""

    def tool_activity(self, call: ToolCall, place: Place) -> Activity: ...

    def our_tool(self, name: str) -> str:
        """The server's name for a tool that the client calls `name`; empty for any other tool."""

    def reply(self, payload: Payload, context: str) -> Payload:
        """The hook output that puts `context` before the model."""


def adapter(client: str) -> Adapter:
    if client not in CLIENTS:
        raise SidecarError(f"Unknown client {client!r}. Use one of: {', '.join(CLIENTS)}.")
    name = f"{__package__}.{client}.hooks"
    __import__(name)  # `importlib` itself costs a hook a millisecond.
    module: Adapter = sys.modules[name]
    return module
