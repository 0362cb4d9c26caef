"""The sections that hold what was said: the user's rules and requests, and decisions."""

from collections.abc import Iterator

from hints.quoting import quoted
from hints.summary.section import Form, Picture, Worth, bulleted, list_forms
from hints.wording import counted
from store.sessions.parts.requests import MAX_TEXT, UserRequest, excerpt
from store.sessions.parts.rules import StandingRule
from store.sessions.prose.directives import FIRM, LASTING

RULE_WORTH = {LASTING: Worth.LASTING, FIRM: Worth.COMPLETE}
REQUEST_FORMS = (
    # worth; characters of the current request, of the first, of each between; how many between
    (Worth.ESSENTIAL, 100, 0, 0, 0),
    (Worth.ESSENTIAL, 240, 0, 0, 0),
    (Worth.LASTING, 240, 200, 0, 0),
    (Worth.OUTLINE, 600, 400, 160, 2),
    (Worth.DETAIL, 1000, 700, 200, 4),
    (Worth.EXTRA, 1600, 900, 240, 6),
    (Worth.SPARE, 1600, 900, 300, 12),
    (Worth.SPARE, 1600, 900, 300, 24),
    (Worth.SPARE, 1600, 900, 300, 38),
)


def rules(picture: Picture) -> Iterator[Form]:
    part = picture.session.rules
    ranked = part.by_worth()
    whose = "your task" if picture.session.requests.delegated else "the user"
    for size in range(len(ranked) + 1) if ranked else ():
        chosen = {rule["text"] for rule in ranked[:size]}
        shown = [rule for rule in part.kept if rule["text"] in chosen]
        rest = len(ranked) - size + part.forgotten
        lines = bulleted(f"Standing rules from {whose}, in order (a later one overrides)", list(map(_rule, shown)))
        worth = RULE_WORTH.get(ranked[size - 1]["strength"], Worth.OUTLINE) if size else Worth.ESSENTIAL
        yield Form(worth, lines if size else [], counted(rest, "rule") if rest else "")


def requests(picture: Picture) -> Iterator[Form]:
    part = picture.session.requests
    if not part.kept:
        return
    *earlier, current = part.kept
    title = "Your task, from the agent that started you" if part.delegated else "Requests"
    for worth, current_size, first_size, between_size, between in REQUEST_FORMS:
        items = [f"First: {_excerpt(request, first_size)}" for request in earlier[:1] if first_size]
        items += [f"Then: {_excerpt(request, between_size)}" for request in earlier[1:][-between:] if between]
        items.append(f"Current: {_excerpt(current, current_size)}")
        rest = part.count - len(items)
        if part.reply and worth > Worth.LASTING:
            items[-1] += f", then {quoted(part.reply)}"
        yield Form(worth, bulleted(title, items), counted(rest, "earlier request") if rest else "")


def decisions(picture: Picture) -> Iterator[Form]:
    session = picture.session
    rule_texts = {rule["text"] for rule in session.rules.kept}
    items = [quoted(choice) for choice in reversed(session.rules.choices) if choice not in rule_texts][:3]
    return list_forms("Decisions, latest first", items, "decision", {Worth.OUTLINE: 2, Worth.DETAIL: 4, Worth.EXTRA: 6})


def _rule(rule: StandingRule) -> str:
    return ("Later: " if rule["changes"] else "") + quoted(rule["text"], MAX_TEXT)


def _excerpt(request: UserRequest, size: int) -> str:
    return quoted(excerpt(request["text"], size), MAX_TEXT)
