"""Takes out of a prompt what a client, a host program or another agent put there, which the user never saw as theirs.

Programs mark what they insert with elements that have compound names, such as `<system_instruction>`. People do not.
"""

import re

_OPENING = r"(?m)(?:^|(?<=>))[ \t]*<([A-Za-z]\w*(?:[-_ ]?[A-Za-z]\w*+)?(?:[-_]\w++)*+)(?:\s[^<>]{0,400})?>"
_PROGRAM_WORDS = ("system", "environment", "skill", "INSTRUCTIONS", "attachments", "reminder")
"""The few elements of programs whose names are single words."""
_USER_ELEMENTS = ("user_query", "user_request", "user_message", "user_prompt", "user_input", "userrequest")
"""A host program wraps the user's own words in these."""
_REQUEST_HEADING = r"(?m)^#+ My request(?: for [\w ]{1,20})?:[ \t]*$"
"""An editor puts the open files and the selection above this heading."""
_PLACEHOLDER = r"\[(?:Image|Pasted text|Pasted Content)[ :#][^\]\n]{0,200}\]"
_ABOUT_THE_USER = r"(?:Note: )?The user(?:'s next message| wants to clarify)"
_NOTICES = ("[Request interrupted", "Operation stopped by hook:", "Stop hook feedback:", "Caveat: The messages below")
_DOCUMENTS = (
    "This session is being continued from a previous conversation",
    "Base directory for this skill:",
    "# AGENTS.md instructions for ",
)
"""How the texts begin that a client sends in the user's name."""
_ATTACHED_FILES = "--- Content from referenced files ---"
MAX_ELEMENTS = 200
CUT = "[…]"
"""We put this where the middle of a very long prompt was not stored."""


def without_insertions(prompt: str) -> str:
    """Returns what the user typed or pasted. It may be applied to its own result."""
    text = prompt.replace("\r\n", "\n").partition(f"\n{_ATTACHED_FILES}")[0].strip("\n")
    if "# My request" in text:
        text = re.split(_REQUEST_HEADING, text)[-1]
    if "<" in text:
        text = _without_elements(text)
    if "The user" in text:  # The client's own lines in a refusal, which end it.
        text = re.split(rf"(?:^|\n\n){_ABOUT_THE_USER}", text)[0]
    if "[Image" in text or "[Pasted" in text:
        text = re.sub(_PLACEHOLDER, "", text).lstrip(" ")
    return "" if text.lstrip().startswith(_NOTICES + _DOCUMENTS) else text.strip("\n")


def _without_elements(text: str) -> str:
    position, opening = 0, re.compile(_OPENING)
    for _ in range(MAX_ELEMENTS):
        if not (tag := opening.search(text, position)):
            break
        name = tag[1].partition(" ")[0]
        before, position = text[: tag.start()], tag.end()
        inside, is_closed, after = text[tag.end() :].partition(f"</{name}>")
        if before.count("```") % 2 or not (is_closed or not before.strip()):
            continue
        if name.lower() in _USER_ELEMENTS:
            return inside.strip()
        if "-" in name or "_" in name or name in _PROGRAM_WORDS:
            if name.endswith(("message", "notification")):
                before, after = _without_lead_in(before), _without_advice(after)
            text, position = f"{before}\n{after.lstrip(' ')}", len(before)
    return text


def _without_lead_in(before: str) -> str:
    """Drops the line with which a client announces another agent's message."""
    return before.rstrip().rpartition("\n")[0] if before.rstrip().endswith(":") else before


def _without_advice(after: str) -> str:
    """Drops what a client says of such a message. It speaks of the user, which the user does not."""
    return "\n\n".join(part for part in after.split("\n\n") if "<" in part or not re.search(r"(?:the|your) user", part))
