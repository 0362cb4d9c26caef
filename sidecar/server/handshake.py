"""Lets a client fall back to the older handshake after it has tried the newer.

A client opens with `server/discover`, and sends `initialize` if no answer comes in time. A server that was slow to
start finds both. `mcp` would hold the client to the first and refuse the second, and the session would have no tools.
"""

from collections.abc import AsyncIterable, Callable, Coroutine
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception


async def serve_with_fallback(
    incoming: AsyncIterable[Incoming], serve: Callable[[MemoryObjectReceiveStream[Incoming]], Coroutine[Any, Any, None]]
) -> None:
    """Passes a client's messages to `serve`, which is started anew if the client falls back."""
    messages = aiter(incoming)
    message = await anext(messages, None)
    while message is not None:
        sending, receiving = anyio.create_memory_object_stream[Incoming]()
        async with anyio.create_task_group() as group, sending:
            group.start_soon(serve, receiving)
            is_probing = _method(message) == "server/discover"
            while message is not None and not (is_probing and _method(message) == "initialize"):
                await sending.send(message)
                message = await anext(messages, None)


def _method(message: Incoming) -> str:
    return getattr(message.message, "method", "") if isinstance(message, SessionMessage) else ""
