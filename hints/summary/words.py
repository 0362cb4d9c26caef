"""Writes the sections that hold the user's words: their standing rules, and their requests and answers."""

from collections.abc import Container, Iterator
from itertools import groupby

from hints.quoting import plain, quoted
from hints.standing import LONGEST_QUOTATION, earlier_rules, latest_that_fit, rule_entry, rule_note_entry
from hints.summary.section import Form, SectionContext, Worth, bulleted
from hints.wording import counted, from_session
from store.sessions.parts.requests import UserRequest, by_value
from store.sessions.prose.directives import LASTING
from store.sessions.prose.pieces import CHATTER, Piece, size_of

RULES_TITLE = "Standing rules from the user, in order (a later one overrides)"
REQUEST_SIZES = {
    Worth.ESSENTIAL: (0, 260),
    Worth.LASTING: (520,),
    Worth.COMPLETE: (900,),
    Worth.OUTLINE: (1300, 1800, 2400, 3000, 3600),
    Worth.DETAIL: (4100, 4600),
    Worth.EXTRA: (5200, 5800),
    Worth.SPARE: (6600, 7400, 9000),
}
"""The characters of requests that each worth pays for. Most of them come after the name of every edited file."""
RECENT_CHATTER = 2
"""Chatter such as "merged" is shown only in this many of the latest requests."""


def rules(context: SectionContext) -> Iterator[Form]:
    session = context.session
    part, has_begun = session.rules, bool(session.requests.kept or session.edits.files)
    notes = earlier_rules(session, context.sources.memory) if has_begun else []
    ranked, earlier = part.by_worth(), [rule_note_entry(note) for note in latest_that_fit(notes)]
    total = len(ranked) + len(earlier)
    for size in range(total + 1) if total else ():
        chosen = {rule["text"] for rule in ranked[:size]}
        shown = [rule for rule in part.kept if rule["text"] in chosen and rule["changed_by"] in ("", *chosen)]
        entries = [*earlier[: max(size - len(ranked), 0)], *(rule_entry(rule, session) for rule in shown)]
        rest = len(ranked) + len(notes) - len(entries) + part.forgotten
        is_lasting = 0 < size <= len(ranked) and ranked[size - 1]["strength"] == LASTING
        worth = Worth.LASTING if is_lasting else Worth.COMPLETE if size else Worth.ESSENTIAL
        yield Form(worth, bulleted(RULES_TITLE, entries) if entries else [], counted(rest, "rule") if rest else "")


def requests(context: SectionContext) -> Iterator[Form]:
    """Yields ever more of what the user said, in order, adding the most valuable sentences first."""
    part = context.session.requests
    kept = [*part.kept, part.ahead] if part.ahead else part.kept
    if not kept:
        return
    waiting = _worth_showing(kept, {rule["text"] for rule in context.session.rules.kept})
    chosen: set[tuple[int, int]] = set()
    used = 0
    for worth, size in ((worth, size) for worth, sizes in REQUEST_SIZES.items() for size in sizes):
        before = len(chosen)
        while waiting and (not chosen or used + size_of(kept[waiting[0][0]]["pieces"][waiting[0][1]]) <= size):
            at, place = waiting.pop(0)
            chosen.add((at, place))
            used += size_of(kept[at]["pieces"][place])
        if len(chosen) > before:
            if not before and used > REQUEST_SIZES[Worth.ESSENTIAL][-1]:
                yield _opening(context, kept)
            yield _form(context, kept, chosen, worth)


def _worth_showing(kept: list[UserRequest], rule_texts: Container[str]) -> list[tuple[int, int]]:
    """Leaves out old chatter, and the requests between the first and the current that are only a standing rule."""

    def is_idle(at: int, piece: Piece) -> bool:
        is_chatter = piece["value"] == CHATTER and at < len(kept) - RECENT_CHATTER
        is_alone = piece["kind"] == "typed" and len(piece["text"]) == kept[at]["size"]
        return is_alone and 0 < at < len(kept) - 1 and (is_chatter or piece["text"] in rule_texts)

    return [(at, place) for at, place in by_value(kept) if not is_idle(at, kept[at]["pieces"][place])]


def _opening(context: SectionContext, kept: list[UserRequest]) -> Form:
    """Stands in for a current request of which not even one sentence fits. A part of a sentence is not quoted."""
    start = plain(kept[-1]["text"] or next((piece["text"] for piece in kept[-1]["pieces"] if piece["text"]), ""), 100)
    source = from_session(context.session.lineage.of_turn(kept[-1]["turn"]))
    return Form(Worth.ESSENTIAL, bulleted(_title(context), [f"Current{source}, cut short: {start}"]), "requests")


def _form(context: SectionContext, kept: list[UserRequest], chosen: set[tuple[int, int]], worth: Worth) -> Form:
    part, last = context.session.requests, len(kept) - 1
    quote = not part.delegated
    items = []
    for at in sorted({at for at, _ in chosen}):
        label = "Current" if at == last else "First" if at == 0 else "Then"
        if at == last and part.unread and not part.is_current:
            label = "Last that was read"
        label += from_session(context.session.lineage.of_turn(kept[at]["turn"]))
        pieces = [(piece, (at, place) in chosen) for place, piece in enumerate(kept[at]["pieces"])]
        items.append(f"{label}: {_request(pieces, quote)}".replace(": \n", ":\n"))
    rest = part.count + bool(part.ahead) - len(items)
    if part.reply and not part.unread:
        follows_answer = "\n" in items[-1]
        asked_in, replied_in = map(context.session.lineage.of_turn, (kept[last]["turn"], context.session.now.turn))
        source = "" if asked_in == replied_in else from_session(replied_in) or " (in this session)"
        items[-1] += ("\n  Then" if follows_answer else ", then") + f"{source} {_said(part.reply, quote)}"
    if part.unread:
        size = f"{part.unread / 1e6:,.1f} MB"
        items.append(
            f"{size} of the client's transcript is not read yet, so later rules, requests and edits may be missing."
        )
    lines = "\n".join(bulleted(_title(context), items)).split("\n")
    return Form(worth, lines, counted(rest, "earlier request") if rest else "")


def _title(context: SectionContext) -> str:
    return "Your task, from the agent that started you" if context.session.requests.delegated else "Requests"


def _request(pieces: list[tuple[Piece, bool]], quote: bool) -> str:
    """Words a request of which some pieces are shown. Sentences that are left out become one ellipsis."""
    runs: list[tuple[Piece, list[str]]] = []
    for piece, shown in pieces:
        goes_on = bool(runs) and runs[-1][0]["kind"] in ("typed", "pasted") and not piece["note"]
        if not (goes_on and piece["kind"] in ("gap", runs[-1][0]["kind"])):
            runs.append((piece, []))
        runs[-1][1].append(piece["text"] if shown else "…")
    words, answers = [], []
    for first, texts in runs:
        text = " ".join(each for each, same in groupby(texts) for _ in ([1] if each == "…" else same))
        note = plain(first["note"], LONGEST_QUOTATION)
        if first["kind"] == "pasted":
            opening = f": {plain(text, LONGEST_QUOTATION)}" if text.strip("…") else ""
            words.append(f"[{note or 'pasted'}{opening}]")
        elif first["kind"] == "answer":
            answers += [f"\n  Answered {_said(text, quote)} {note}"] if text != "…" else []
        elif text == "…":
            words.append(text)
        else:
            words.append(_said(text, quote) if first["kind"] == "typed" else f"[your option {plain(text, len(text))}]")
    return " ".join(words) + "".join(answers)


def _said(text: str, quote: bool) -> str:
    """Marks words as the user's, unless they are a parent agent's."""
    return quoted(text, len(text)) if quote else plain(text, len(text))
