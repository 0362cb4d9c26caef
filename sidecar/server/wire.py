"""Writes the protocol to standard output. Replies are queued for one thread, so sending one never waits.

`mcp`'s own writer goes to a thread and back twice for each reply, which costs as much as finding a symbol.
"""

import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

import anyio

DRAIN_SECONDS = 1.0


class Wire(anyio.AsyncFile[str]):
    """Takes standard output for itself. Whatever else prints there, a child included, goes to standard error."""

    def __init__(self) -> None:
        super().__init__(os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8", newline="\n"))
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._waiting: SimpleQueue[str | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._send, name="wire", daemon=True)
        self._thread.start()

    async def write(self, text: str) -> int:
        self._waiting.put(text)
        return len(text)

    async def flush(self) -> None:
        """Does nothing, since each write is flushed as it is sent."""

    def drain(self) -> None:
        self._waiting.put(None)
        self._thread.join(DRAIN_SECONDS)

    def _send(self) -> None:
        with suppress(OSError):  # The client has gone, and the end of its input follows.
            for text in iter(self._waiting.get, None):
                self.wrapped.write(text)
                self.wrapped.flush()
