"""Times other processes: one run, a run with its peak memory, and calls to a server on stdio."""

import json
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self

import psutil

from store.errors import SidecarError

MEMORY_SAMPLE_SECONDS = 0.2
PROTOCOL = "2025-11-25"


class Program(NamedTuple):
    words: Sequence[str]
    environment: Mapping[str, str]
    folder: str

    def start(self, *arguments: str, **pipes: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen([*self.words, *arguments], env=self.environment, cwd=self.folder, **pipes)

    def time(self, *arguments: str, feed: bytes = b"", also_right: int = 0) -> tuple[float, bytes]:
        """Runs the program, and returns its seconds and output. `also_right` is an exit code that is no failure."""
        began = time.perf_counter()
        process = self.start(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate(feed)
        seconds = time.perf_counter() - began
        if process.returncode != also_right:
            self._check(process, errors)
        return seconds, output

    def time_and_weigh(self, *arguments: str) -> tuple[float, int]:
        """Runs the program, and returns the seconds and the peak resident bytes of it and its descendants together."""
        began, peak = time.perf_counter(), 0
        with TemporaryFile() as output:
            process = self.start(*arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            while process.poll() is None:
                peak = max(peak, resident_bytes(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(MEMORY_SAMPLE_SECONDS)
            seconds = time.perf_counter() - began
            output.seek(0)
            self._check(process, output.read())
        return seconds, peak

    def _check(self, process: subprocess.Popen[bytes], errors: bytes) -> None:
        if process.returncode:
            raise SidecarError(f"{' '.join(self.words)} failed: {errors.decode(errors='replace')[-500:]}")


def resident_bytes(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


class Server:
    """Speaks bare JSON-RPC, so that no client library's cost hides a difference between servers."""

    def __init__(self, program: Program, *arguments: str) -> None:
        began = time.perf_counter()
        self._process = program.start(
            *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._requests = 0
        self.pid = self._process.pid
        client = {"name": "bench", "version": "0"}
        self._ask("initialize", {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client})
        self.handshake_seconds = time.perf_counter() - began
        self._send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def call(self, tool: str, **arguments: object) -> tuple[float, str]:
        """Calls a tool, and returns the seconds and the answer.

        A refusal is an error here: it would be timed as a quick answer.
        """
        began = time.perf_counter()
        result = self.reply(tool, arguments)
        seconds = time.perf_counter() - began
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise SidecarError(f"{tool} refused {arguments}: {text[:300]}")
        return seconds, text

    def list_tools(self) -> None:
        self._ask("tools/list", {})

    def reply(self, tool: str, arguments: Mapping[str, object]) -> Any:
        return self._ask("tools/call", {"name": tool, "arguments": arguments})

    def _ask(self, method: str, params: object) -> Any:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        assert self._process.stdout
        for line in self._process.stdout:
            reply = json.loads(line)
            if reply.get("id") == self._requests and "method" not in reply:
                if "error" in reply:
                    raise SidecarError(f"{method} failed: {reply['error']}")
                return reply["result"]
        raise SidecarError(f"The server ended before it answered {method}. Run its command by hand to see why.")

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
