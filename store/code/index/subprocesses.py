"""Starts our own child processes. They ignore the user's Python path, run at low priority, and end when we do."""

import marshal
import os
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any

import store
from store.code.model.limits import MAX_WORKER_BYTES

FRAME_HEADER = 4
"""Messages on the pipes start with their length, in this many bytes."""
NICENESS = 10
BOOTSTRAP = "import sys; sys.path.insert(0, sys.argv[1]); from {} import main; main(*sys.argv[2:])"


def start_child(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Runs `module.main(*arguments)`, which must end when its input does."""
    location = os.path.dirname(os.path.dirname(os.path.abspath(store.__file__)))
    return subprocess.Popen(
        [sys.executable, "-I", "-c", BOOTSTRAP.format(module), location, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=location,
    )


def stop_child(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    child.wait()
    for pipe in (child.stdin, child.stdout):
        if pipe:
            with suppress(OSError):
                pipe.close()


def send(pipe: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(FRAME_HEADER) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Reads one message, or raises `EOFError` when the other side has gone."""
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(FRAME_HEADER))))


def yield_cpu() -> None:
    """Lets the user's own work go first, where the system has priorities."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(max(0, NICENESS - os.nice(0)))


def cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, MAX_WORKER_BYTES))
