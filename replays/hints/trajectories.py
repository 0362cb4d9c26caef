"""Reads mini-swe-agent trajectories, which are conversations in which every action is one shell command."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from replays.hints.recording import TASK_STEP, Recording, Step
from sidecar.capture.activity import Locator
from sidecar.capture.payloads import Payload
from sidecar.capture.shell.reading import command_activity
from store.sessions.events import Prompted

DEFAULT_ROOT = "/testbed"
COMMAND_BLOCK = r"(?s)```(?:bash|mswea_bash_command)\s*\n(.*?)\n```"


class Task(NamedTuple):
    """Holds what a trajectory does not record, from a row of SWE-bench."""

    repo: str
    commit: str
    gold: tuple[str, ...]


def is_trajectory(record: Payload) -> bool:
    return str(record.get("trajectory_format", "")).startswith("mini-swe-agent")


def task_of(row: dict[str, Any]) -> Task:
    gold = row.get("gold_files") or re.findall(r"(?m)^diff --git a/(.+) b/\1$", row.get("patch") or "")
    return Task(str(row["repo"]), str(row["base_commit"]), tuple(map(str, gold)))


def recording_of(record: Payload, name: str, tasks: Mapping[str, Task]) -> Recording:
    """Reads one trajectory as a recording.

    It raises `KeyError`, `TypeError` or `AttributeError` for a record of another format.
    """
    config = record.get("info", {}).get("config", {})
    place = Locator(config.get("environment", {}).get("cwd") or DEFAULT_ROOT)
    messages = record["messages"]
    opening = next((_content(message) for message in messages if message["role"] == "user"), "")
    request = _unwrapped(opening, config.get("agent", {}).get("instance_template") or "")
    steps = [
        Step(number, command_activity(command, *_observation(reply), place).events)
        for number, (command, reply) in enumerate(_actions(messages))
    ]
    instance = str(record.get("instance_id") or name)
    task = tasks.get(instance) or Task(instance.rpartition("-")[0].replace("__", "/"), "", ())
    return Recording(
        id=f"mini/{instance}",
        steps=[Step(TASK_STEP, [Prompted(request)]), *steps],
        repo=task.repo,
        commit=task.commit,
        task=instance,
        gold=task.gold,
        agent="mini-swe-agent",
    )


def _actions(messages: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yields each command with its reply. A message with several blocks was refused, and nothing ran."""
    for message, reply in pairwise(messages):
        if message["role"] == "assistant":
            listed = [action["command"] for action in (message.get("extra") or {}).get("actions", ())]
            blocks = re.findall(COMMAND_BLOCK, _content(message))
            commands = listed or (blocks if len(blocks) == 1 else [])
            yield from ((command, "" if position else _content(reply)) for position, command in enumerate(commands))


def _observation(reply: str) -> tuple[str, int | None]:
    code = re.search(r"<returncode>(-?\d+)</returncode>", reply)
    parts = re.findall(r"(?s)<(output|output_head|output_tail)>\n?(.*?)</\1>", reply)
    return "\n".join(text for _, text in parts), int(code[1]) if code else None


def _unwrapped(opening: str, template: str) -> str:
    """Returns the task, without the instructions that the template puts around it."""
    before, *after = re.split(r"\{\{\s*task\s*\}\}", template, maxsplit=1)
    closing = after[0].partition("{")[0][:60] if after else ""
    text = opening.removeprefix(before)
    return (text.partition(closing)[0] if closing.strip() else text).strip()


def _content(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
