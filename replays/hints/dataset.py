"""Reads the reduced session format: one JSON object a line, with the task, the commit and what the agent did."""

from itertools import groupby
from typing import Any

from replays.hints.recording import TASK_STEP, Recording, Step
from sidecar.capture.payloads import Payload
from store.sessions.events import Edited, Event, Prompted, Ran, Read, Searched


def is_session(record: Payload) -> bool:
    return "events" in record and "base_commit" in record


def recording_of(record: Payload) -> Recording:
    """Reads one record as a recording.

    It raises `KeyError`, `TypeError` or `ValueError` for a record of another format.
    """
    grouped = groupby(record["events"], key=lambda event: int(event["step"]))
    steps = [Step(number, [_event(event) for event in events]) for number, events in grouped]
    return Recording(
        id=_text(record["id"]),
        steps=[Step(TASK_STEP, [Prompted(_text(record["task"]))]), *steps],
        repo=_text(record["repo"]),
        tree=_text(record.get("tree") or ""),
        commit=_text(record["base_commit"]),
        task=_text(record.get("instance_id") or record["id"]),
        gold=_texts(record.get("gold_files")),
        agent=_text(record.get("agent") or ""),
    )


def _event(event: dict[str, Any]) -> Event:
    match event["kind"]:
        case "read":
            start, end = event.get("lines") or (0, 0)
            return Read(_text(event["path"]), (int(start), int(end)) if end else None)
        case "edit":
            return Edited(_text(event["path"]), "modified" if event.get("exists", True) else "added")
        case "search":
            return Searched(_text(event.get("query") or ""), _text(event.get("path") or ""), _texts(event.get("hits")))
        case "run":
            return Ran(_text(event["command"]))
    raise ValueError(f"unknown kind of event {event['kind']!r}")


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text and found {value!r:.40}")
    return value


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | None):
        raise TypeError(f"expected a list and found {values!r:.40}")
    return tuple(map(_text, values or ()))
