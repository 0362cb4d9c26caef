"""Reads what only Codex's rollout says of the work: the branch that it began on, a proposed plan, and reports."""

import json
from collections.abc import Iterator

from sidecar.capture import actions
from sidecar.capture.answers import subagent_replied
from sidecar.capture.payloads import Payload, record, text, without_tags
from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep, joined_text
from store.sessions.events import Branched, Event

MAX_NAME = 200
FINAL_MESSAGE = "Message Type: FINAL_ANSWER"
NOTIFICATION = "subagent_notification"
"""The tag in which earlier versions pass on a subagent's report."""


def conclusion_steps(reader: TranscriptReader, line: Payload) -> Iterator[TranscriptStep]:
    """Yields the branch, plan or report that a record holds."""
    payload = record(line, "payload")
    item, words = record(payload, "item"), joined_text(payload.get("content"))
    events: list[Event] = []
    if text(line, "type") == "session_meta" and (branch := text(record(payload, "git"), "branch")):
        events += [Branched(branch[:MAX_NAME])] * reader.is_news("branch", branch[:MAX_NAME])
    elif text(payload, "type") == "item_completed" and text(item, "type") == "Plan":
        events += actions.used_plan(text(item, "text"), "", "proposed").events
    elif text(payload, "author") and words.startswith(FINAL_MESSAGE):
        events += subagent_replied(words.partition("\nPayload:\n")[2], text(payload, "author").rpartition("/")[2])
    elif words.startswith(f"<{NOTIFICATION}>") and not without_tags(words, [NOTIFICATION]).strip():
        events += subagent_replied(_completed(words), "")
    if events:
        yield reader.step(line, "", events)


def _completed(notification: str) -> str:
    try:
        return text(record(json.loads(notification.partition(">")[2].rpartition("<")[0]), "status"), "completed")
    except (ValueError, RecursionError):
        return ""
