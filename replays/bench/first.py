"""Times the first answer of a server that has no index, from its start, and compares it with the whole index's."""

import json
import time
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

from replays.bench.processes import Program, Server
from replays.bench.workload import Subject

Fields = dict[str, Any]
ROOMY = 20_000
"""Tokens. An answer that is cut could hide a difference."""
UNCOMPARED = ("is_key_symbol", "session_hint")
"""The one rests on ranks, and the other on the session."""


def time_first_answers(ours: Program, subjects: Sequence[Subject]) -> dict[str, list[float]]:
    """Starts a server without an index for each subject and tool. The program's own index must be whole.

    `understand` is asked until it admits no lack. `prepare_change` is asked until it has all the direct users.
    """
    samples: dict[str, list[float]] = {"first understand": [], "first prepare_change": [], "unlike": [], "lacking": []}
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
    return samples


def _first(ours: Program, tool: str, subject: Subject, is_enough: Callable[[Fields], bool]) -> tuple[float, Fields]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        began = time.perf_counter()
        with Server(ours._replace(environment={**ours.environment, "SIDECAR_HOME": home}), "serve") as server:
            fields = _until(server, tool, subject, is_enough)
            return time.perf_counter() - began, fields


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
