"""Makes the events for what an agent says when it is done: its answer to the user, or its report to its parent."""

from sidecar.capture.payloads import checksum
from store.redaction import redact
from store.sessions.events import Replied, SubagentReplied

MAX_MESSAGE = 6000
"""Characters. A longer message loses its middle, since findings open it and remaining steps close it."""
MAX_BLOCK_LINES = 4
"""A longer code block is a file's body or a program's output, which is not journalled. A shorter one is a command."""
MAX_SUBJECT = 200
GAP = "[…]"
_REDACTED_SPAN = 20 * MAX_MESSAGE
_FENCE = "```"


def replied(message: str) -> list[Replied]:
    """Returns the event for the last message of a turn, if it has any words."""
    words = kept_text(message)
    return [Replied(words)] if words else []


def subagent_replied(message: str, subject: str) -> list[SubagentReplied]:
    """Returns the event for a subagent's report, if it has any words."""
    words = kept_text(message)
    return [SubagentReplied(words, redact(subject)[:MAX_SUBJECT])] if words else []


def report_origin(agent: str, report: SubagentReplied) -> str:
    """Identifies a report alike in a hook and in a transcript. A subagent that is taken up again reports again."""
    return f"report-{agent}-{checksum(''.join(redact(report.text).split()))}"


def kept_text(message: str) -> str:
    """Returns what is journalled of a model's message: its lines without long code blocks, within the size limit."""
    words = _without_long_blocks(message).strip()
    if len(words) <= MAX_MESSAGE:
        return words
    start, end = (
        redact(words[:_REDACTED_SPAN])[: MAX_MESSAGE // 2],
        redact(words[-_REDACTED_SPAN:])[-MAX_MESSAGE // 2 :],
    )
    start = start.rpartition("\n")[0] or start.rpartition(". ")[0] or start
    end = end.partition("\n")[2] or end.partition(". ")[2] or end
    if start.count(_FENCE) % 2:
        start = start.rpartition(_FENCE)[0]
    if end.count(_FENCE) % 2:
        end = end.partition(_FENCE)[2]
    return f"{start}\n\n{GAP}\n\n{end}"


def _without_long_blocks(message: str) -> str:
    kept: list[str] = []
    block: list[str] = []
    for line in message.splitlines():
        is_fence = line.lstrip().startswith(_FENCE) and line.count(_FENCE) == 1
        if block and is_fence:
            kept += [*block, line] if len(block) <= MAX_BLOCK_LINES + 1 else [GAP]
            block = []
        elif block or is_fence:
            block.append(line)
        else:
            kept.append(line)
    return "\n".join([*kept, GAP] if block else kept)
