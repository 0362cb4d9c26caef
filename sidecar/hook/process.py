"""The hook's process: one payload in, at most one reply out, and exit code 0 within a deadline whatever happens.

This is the one place where a hook's failures are caught. What a payload means is the business of `handler`.
"""

import _thread
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import NoReturn

DEADLINE_SECONDS = 5.0
"""A hundred times the usual run, for a machine under load, and half of the time-out that the installer asks for."""
MAX_PAYLOAD_BYTES = 64 << 20
"""The largest real payload is a model request with a full context window, of about 5 MB."""


def main(argv: Sequence[str]) -> NoReturn:
    """`argv` is the client's name, then any words that tell this installation from another."""
    run = Run(time.time())
    _thread.start_new_thread(_watch, (run,))
    try:
        from sidecar.clients.table import CLIENTS

        if argv and argv[0] in CLIENTS:
            installation = " ".join([*argv[1:], os.environ.get("CLAUDE_PLUGIN_ROOT", "")]).strip()
            sys.stdout.write(run.respond(argv[0], _read_payload, installation))
            sys.stdout.flush()
        else:
            print(f"Usage: sidecar hook {'|'.join(CLIENTS)} < payload.json", file=sys.stderr, flush=True)
    finally:
        os._exit(0)  # Tearing the interpreter down would take a tenth of the whole run.


class Run:
    """The handling of one payload."""

    def __init__(self, began: float) -> None:
        self._began = began
        self._salvage: Callable[[], None] | None = None

    def respond(self, client: str, read: Callable[[], bytes], installation: str = "") -> str:
        """The client's hook JSON, or nothing."""
        try:
            return self._respond(client, read(), installation)
        except Exception:  # noqa: BLE001 - the agent must never suffer for us
            self.give_up("hook failed", client=client)
            return ""

    def give_up(self, reason: str, **details: object) -> None:
        """Keeps what the payload said, then writes down why there is no reply."""
        try:
            if self._salvage:
                self._salvage()
        except OSError as error:
            details["not_recorded"] = str(error)
        from sidecar.state.logs import log_failure
        from store.project import sidecar_home

        log_failure(sidecar_home(), reason, stderr=False, **details)

    def _respond(self, client: str, data: bytes, installation: str) -> str:
        from sidecar.clients.table import adapter

        if len(data) > MAX_PAYLOAD_BYTES:
            self.give_up(f"skipped a hook payload of more than {MAX_PAYLOAD_BYTES >> 20} MB", client=client)
            return ""
        payload = json.loads(data.decode(json.detect_encoding(data), "replace")) if data.strip() else None
        client_adapter = adapter(client)
        moment = client_adapter.moment_of(payload) if isinstance(payload, dict) else None
        if payload is None or moment is None or not moment.key.session_id:
            return ""
        from sidecar.hook.handler import Arrival, Visit

        with Visit(Arrival(client, installation, data, self._began), moment) as visit:
            self._salvage = visit.salvage
            context = visit.handle()
        return json.dumps(client_adapter.reply(payload, context)) if context else ""


def _read_payload() -> bytes:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    while len(data) > MAX_PAYLOAD_BYTES and sys.stdin.buffer.read(MAX_PAYLOAD_BYTES >> 6):
        pass  # A client whose write is cut off reports an error.
    return data


def _watch(run: Run) -> None:
    """A thread and not an alarm signal, which Windows lacks. A second one sees to it that giving up cannot hang."""
    time.sleep(DEADLINE_SECONDS)
    _thread.start_new_thread(_exit_after, (DEADLINE_SECONDS / 2,))
    try:
        run.give_up(f"hook stopped after {DEADLINE_SECONDS:.0f} s")
    finally:
        os._exit(0)


def _exit_after(seconds: float) -> None:
    time.sleep(seconds)
    os._exit(0)
