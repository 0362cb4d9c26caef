"""Runs the hook's process: one payload in, at most one reply out, and exit code 0 in time whatever happens.

This is the one locator where a hook's failures are caught. What a payload means is the business of `handler`.
"""

import _thread
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import NoReturn

DEADLINE_SECONDS = 5.0
"""When a hook gives up: after a hundred times the usual run, and half of the time-out that the installer sets."""
MAX_PAYLOAD_BYTES = 64 << 20
"""The largest real payload is a model request with a full context window, of about 5 MB."""


def main(argv: Sequence[str]) -> NoReturn:
    """Handles the payload on standard input. `argv` is the client's name, then words that name this installation."""
    run = HookRun(time.time())
    _thread.start_new_thread(_watch, (run,))
    try:
        from sidecar.clients.table import CLIENTS, client_named

        if argv and argv[0] in CLIENTS:
            plugin = os.environ.get(client_named(argv[0]).plugin_variable, "")
            installation = " ".join([*argv[1:], plugin]).strip()
            sys.stdout.buffer.write(run.respond(argv[0], _read_payload, installation).encode(errors="replace"))
            sys.stdout.flush()
        else:
            print(f"Usage: sidecar hook {'|'.join(CLIENTS)} < payload.json", file=sys.stderr, flush=True)
    finally:
        os._exit(0)  # Tearing the interpreter down would take a tenth of the whole run.


class HookRun:
    """The handling of one payload."""

    def __init__(self, began: float) -> None:
        self._began = began
        self._salvage: Callable[[], None] | None = None

    def respond(self, client: str, read: Callable[[], bytes], installation: str = "") -> str:
        """Returns the output for the client, or nothing."""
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
        from sidecar.state.failures import log_failure
        from store.project import sidecar_home

        log_failure(sidecar_home(), reason, stderr=False, **details)

    def _respond(self, client: str, data: bytes, installation: str) -> str:
        from sidecar.clients.table import hook_adapter, sender_of

        if len(data) > MAX_PAYLOAD_BYTES:
            self.give_up(f"skipped a hook payload of more than {MAX_PAYLOAD_BYTES >> 20} MB", client=client)
            return ""
        payload = json.loads(data.decode(json.detect_encoding(data), "replace")) if data.strip() else None
        if not isinstance(payload, dict) or not (sender := sender_of(payload, client)):
            return ""
        if sender != client:  # The sender's own hooks may get the same payload, and it must count once.
            client, installation = sender, f"{client} {installation}"
        adapter = hook_adapter(client)
        hook_input = adapter.parse(payload)
        if hook_input is None or not hook_input.key.session_id:
            return ""
        from sidecar.hook.context import Envelope, HookContext
        from sidecar.hook.handler import handle
        from sidecar.hook.recording import salvage

        with HookContext(Envelope(client, installation, data, self._began), hook_input) as hook:
            self._salvage = lambda: salvage(hook)
            reply = handle(hook)
        output = adapter.reply(payload, reply) if any(reply) or reply.stubs is not None else ""
        return output if isinstance(output, str) else json.dumps(output)


def _read_payload() -> bytes:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    while len(data) > MAX_PAYLOAD_BYTES and sys.stdin.buffer.read(MAX_PAYLOAD_BYTES >> 6):
        pass  # A client whose write is cut off reports an error.
    return data


def _watch(run: HookRun) -> None:
    """Ends the process at the deadline. Windows has no alarm signal, and a second thread bounds the giving up."""
    time.sleep(DEADLINE_SECONDS)
    _thread.start_new_thread(_exit_after, (DEADLINE_SECONDS / 2,))
    try:
        run.give_up(f"hook stopped after {DEADLINE_SECONDS:.0f} s")
    finally:
        os._exit(0)


def _exit_after(seconds: float) -> None:
    time.sleep(seconds)
    os._exit(0)
