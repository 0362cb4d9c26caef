"""Times the first answer of a server that has no index, from its start, and compares it with the whole index's."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

from replays.bench.processes import Program, Server
from replays.bench.workload import Subject

Fields = dict[str, Any]
ROOMY = 20_000
"""Tokens. An answer that is cut could hide a difference."""
HINT_PAUSE = 0.25
HINT_PATIENCE = 120.0
"""Seconds. A hint that never comes counts as this late."""
UNCOMPARED = ("is_key_symbol", "session_hint")
"""The one rests on ranks, and the other on the session."""


def time_first_answers(ours: Program, subjects: Sequence[Subject]) -> dict[str, list[float]]:
    """Starts a server without an index for each subject and tool. The program's own index must be whole.

    `understand` is asked until it admits no lack. `prepare_change` is asked until it has all the direct users.
    """
    samples: dict[str, list[float]] = defaultdict(list)
    with Server(ours, "serve") as server:
        whole = [
            [_until(server, tool, each, _is_complete) for tool in ("understand", "prepare_change")] for each in subjects
        ]
    for subject, (understood, impact) in zip(subjects, whole, strict=True):
        seconds, fields = _first(ours, "understand", subject, _is_complete)
        samples["first understand"].append(seconds)
        samples["unlike"].append(_comparable(fields) != _comparable(understood))
        seconds, fields = _first(ours, "prepare_change", subject, _has_direct_users_of(impact))
        samples["first prepare_change"].append(seconds)
        samples["lacking"].append(not _is_complete(fields))
        samples["first hint"].append(_first_hint(ours, subject))
    return samples


def _first(ours: Program, tool: str, subject: Subject, is_enough: Callable[[Fields], bool]) -> tuple[float, Fields]:
    with _cold_start(ours) as (_, server, began):
        fields = _until(server, tool, subject, is_enough)
        return time.perf_counter() - began, fields


def _first_hint(ours: Program, subject: Subject) -> float:
    """Sends a prompt that names the subject, each time in a new session, until the hint gives its file."""
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": f"Fix the bug in `{subject.name}`.", "cwd": ours.folder}
    with _cold_start(ours) as (cold, server, began):
        server.list_tools()
        for number in count():
            said = cold.time("hook", "claude", feed=json.dumps(prompt | {"session_id": f"first-{number}"}).encode())[1]
            if subject.path.encode() in said or time.perf_counter() - began > HINT_PATIENCE:
                break
            time.sleep(HINT_PAUSE)
        return time.perf_counter() - began


@contextmanager
def _cold_start(ours: Program) -> Iterator[tuple[Program, Server, float]]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        cold, began = ours._replace(environment={**ours.environment, "SIDECAR_HOME": home}), time.perf_counter()
        with Server(cold, "serve") as server:
            yield cold, server, began


def _until(server: Server, tool: str, subject: Subject, is_enough: Callable[[Fields], bool]) -> Fields:
    arguments = {"symbol": subject.name, "format": "json", "max_tokens": ROOMY}
    arguments |= {"resend": True} if tool == "understand" else {}
    while True:
        fields: Fields = json.loads(server.reply(tool, arguments)["content"][0]["text"])
        if is_enough(fields) or _is_complete(fields):
            return fields


def _is_complete(fields: Fields) -> bool:
    return "Still indexing" not in f"{fields.get('notice')} {fields.get('error')}"


def _has_direct_users_of(whole: Fields) -> Callable[[Fields], bool]:
    return lambda fields: "impact" in fields and fields["impact"]["direct"] == whole["impact"]["direct"]


def _comparable(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if name not in UNCOMPARED}
