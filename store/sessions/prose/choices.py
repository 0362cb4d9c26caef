"""Finds what a short answer such as "A." or "yes" refers to in the agent's last message."""

import re

from store.sessions.prose import sentences

MAX_OPTION = 240
_LABEL = r"(?:[A-Fa-f]|[1-9])"
_LABELS = rf"({_LABEL}(?:(?: ?[,+&] ?|,? and )#?{_LABEL}\b)*)"
_CHOICES = (
    rf"^\(?#?{_LABELS}(?:[.)!]*$|[.),:]? (?:please|pls|is|sounds|but|with|then)\b|, | - )",
    rf"(?i:\b(?:option|approach|go with|let'?s do|i think|i prefer|i like|i'd say|pick)) #?{_LABELS}"
    r"(?:[.,!)]|$| (?:please|is|and|but|for|now)\b)",
)
_PLACES = ("first", "second", "third", "fourth")
_BY_PLACE = (
    r"(?i)(?:(?:ok|yes|please|let'?s|do|go|with|use|take|pick|i prefer|i like),? )*(?:the )?"
    rf"({'|'.join(_PLACES)})(?: (?:one|option|approach))?(?:,? please)?(?:[.!]|$|(?<=one),)"
)
_OPTION = rf"^[ >#|*_-]{{0,6}}(?:(?i:option|approach) ({_LABEL})\b[*_]*[ .:)–—-]*|\(?({_LABEL})[*_]*[.):][*_]* )(.+)"


def chosen_options(answer: str, offer: str) -> list[str]:
    """Returns the options of the agent's `offer` that the answer picks by their letters, numbers or places."""
    first, *others = answer.strip().split("\n")
    if any(place in first[:40].lower() for place in _PLACES) and (placed := re.match(_BY_PLACE, first)):
        listed = _last_list(offer, is_numbered=False) or _last_list(offer, is_numbered=True)
        return [f"{label}. {words}" for label, words in listed.items()][_PLACES.index(placed[1].lower()) :][:1]
    picked = next(filter(None, (re.search(pattern, first[:MAX_OPTION]) for pattern in _CHOICES)), None)
    if (
        not picked
        or re.match(r"1\b.* 2[.:)] ", first)
        or any(line != sentences.without_marker(line) for line in others)
    ):
        return []  # A numbered list answers several questions, and picks nothing.
    options = _last_list(offer, is_numbered=picked[1][0].isdigit())
    labels = re.findall(rf"\b{_LABEL}\b", picked[1].upper())
    return [f"{label}. {options[label]}" for label in labels if label in options]


def closing_question(offer: str) -> str:
    """Returns the question with which the message ends, if it asks only one."""
    last = [sentence for line in sentences.typed_lines(offer.strip().rpartition("\n\n")[2]) for sentence in line]
    questions = [sentence.replace("**", "") for sentence in last if sentence.rstrip("*").endswith(("?", "？"))]
    return questions[0] if len(questions) == 1 and len(questions[0]) <= MAX_OPTION else ""


def question_offering(label: str, offer: str) -> str:
    """Returns the last line that has the label among its options, as in "Shall I (a) keep it or (b) drop it?"."""
    marks = (f"({label.lower()})", f" {label.lower()}) ")
    lines = (line.strip() for line in reversed(offer.replace("**", "").splitlines()))
    line = next((line for line in lines if any(mark in line.lower() for mark in marks)), "")
    return line if len(line) <= 2 * MAX_OPTION else ""


def _last_list(offer: str, *, is_numbered: bool) -> dict[str, str]:
    """Returns the last list of several items. Options that are called so outrank the steps listed under them."""
    lists: dict[bool, list[dict[str, str]]] = {True: [], False: []}
    for line in offer.splitlines():
        if (item := re.match(_OPTION, line)) and (label := (item[1] or item[2]).upper()).isdigit() == is_numbered:
            found = lists[bool(item[1])]
            if label in "A1" or not found:
                found.append({})
            words = " ".join(item[3].replace("**", "").strip(" |").replace(" | ", ": ").split())
            found[-1].setdefault(
                label, words if len(words) <= MAX_OPTION else f"{words[:MAX_OPTION].rpartition(' ')[0]} …"
            )
    return next((each for each in reversed(lists[False] + lists[True]) if len(each) > 1), {})
