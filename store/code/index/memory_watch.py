"""Holds a parser to its cap on memory on macOS, which accepts the limit that the parser sets itself, and ignores it."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from store.code.model import limits

IS_NEEDED = sys.platform == "darwin"
POLL_SECONDS = 1.0
"""Nearly all batches are parsed before the first look."""


@contextmanager
def memory_watched(child: subprocess.Popen[bytes]) -> Iterator[None]:
    """Kills the child if it outgrows the cap meanwhile. A grammar keeps it from watching itself."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(POLL_SECONDS):
            if _resident_bytes(child.pid) > limits.MAX_WORKER_BYTES:
                child.kill()

    if IS_NEEDED:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _resident_bytes(pid: int) -> int:
    with suppress(OSError, ValueError):
        asked = subprocess.run(["/bin/ps", "-o", "rss=", "-p", str(pid)], input=b"", capture_output=True)
        return int(asked.stdout) << 10
    return 0
