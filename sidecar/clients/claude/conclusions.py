"""Reads what only Claude Code's transcript says of the work: its branch and pull request, plans, and reports."""

import html
from collections.abc import Iterator

from sidecar.capture.answers import report_origin, subagent_replied
from sidecar.capture.payloads import Payload, items, number, record, text
from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep, joined_text
from store.sessions.events import Branched, Referenced, UsedPlan

MAX_NAME = 200
PLAN_FOLDER = "~/.claude/plans"
"""Plan mode writes its file here, under the session's `slug`, unless the user has chosen another folder."""


def landmark_steps(reader: TranscriptReader, line: Payload) -> Iterator[TranscriptStep]:
    """Yields a change of branch or of the linked pull request, and the file of a plan that the client pasted."""
    branch = text(line, "gitBranch")[:MAX_NAME]
    name = "" if branch == "HEAD" else branch
    if branch and reader.is_news("branch", name):
        yield reader.step(line, "", [Branched(name)])
    pull = number(line, "prNumber") if text(line, "type") == "pr-link" else None
    if pull and reader.is_news("pull", str(pull)):
        yield reader.step(line, "", [Referenced("pull", str(pull), text(line, "prRepository")[:MAX_NAME])])
    if text(line, "planContent") and (slug := text(line, "slug")[:MAX_NAME]):
        yield reader.step(line, "", [UsedPlan(f"{PLAN_FOLDER}/{slug}.md", "approved")])


def report_steps(reader: TranscriptReader, line: Payload, news: str) -> Iterator[TranscriptStep]:
    """Yields a subagent's report, from its tool's result or from the `news` that a background one has ended."""
    result = record(line, "toolUseResult")
    if text(result, "agentId") and text(result, "status") == "completed":
        call = "".join(text(block, "tool_use_id") for block in items(record(line, "message"), "content"))
        _, arguments = reader.pending.get(call, ("", {}))
        agent, words = text(result, "agentId"), joined_text(result.get("content"))
        subject = text(arguments, "description", "subagent_type")
    elif news.startswith("<task-notification>") and _element(news, "summary").startswith('Agent "'):
        agent, words = _element(news, "task-id"), html.unescape(_element(news, "result"))
        subject = _element(news, "summary").partition('"')[2].rpartition('"')[0]
    else:
        return
    events = subagent_replied(words, subject)
    if events and reader.is_first(origin := report_origin(agent, events[0])):
        yield reader.step(line, origin, events)


def _element(message: str, tag: str) -> str:
    return message.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
