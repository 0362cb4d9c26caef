"""Tells a client's new summary from one that was already answered, and keeps our text for that one.

This serves a client whose only sign of a compaction is its summary in each model request. Our text has to be sent
again with every such request.
"""

from typing import TypedDict

from sidecar.capture.payloads import checksum
from sidecar.clients.contract import ClientSummary
from store.redaction import redact
from store.sessions.events import Prompted, SessionKey
from store.sessions.parts.part import put_last
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal

MARK = "summaries"
SUMMARIES_KEPT = 4
"""Subagents send their requests, and their own summaries, under the parent's session."""
OPENING_ENTRIES = 50


class _Answered(TypedDict):
    text: str
    first: str
    """The checksum of the first message after the summary."""
    count: int
    """How many messages have followed. They only grow until the next compaction, even one with the same summary."""


class SummaryWatch:
    def __init__(self, journal: Journal, key: SessionKey, summary: ClientSummary) -> None:
        self._journal, self._key, self._summary = journal, key, summary
        self._name = checksum(summary.text)
        self._answered: dict[str, _Answered] = journal.mark(key, MARK) or {}

    def standing_text(self) -> str | None:
        """Returns our text for this summary: None if it is new, and nothing if it is really the user's prompt."""
        known, now = self._answered.get(self._name), self._state("")
        if known and known["count"] <= now["count"] and known["first"] in ("", now["first"]):
            if known["count"] < now["count"]:
                self.remember(known["text"])
            return known["text"]
        if self._is_a_prompt():
            self.remember("")
            return ""
        return None

    def remember(self, text: str) -> None:
        put_last(self._answered, self._name, self._state(text), SUMMARIES_KEPT)
        self._journal.set_mark(self._key, MARK, self._answered)

    def _state(self, text: str) -> _Answered:
        following = self._summary.following
        return _Answered(text=text, first=checksum(following[0]) if following else "", count=len(following))

    def _is_a_prompt(self) -> bool:
        entries = self._journal.run(operations.entries(self._key, limit=OPENING_ENTRIES))
        prompts = [event.text for entry in entries for event in entry.events if isinstance(event, Prompted)]
        return redact(self._summary.text) in prompts
