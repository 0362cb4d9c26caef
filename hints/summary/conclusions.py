"""Writes the sections in the agent's own words: its answers, its findings and decisions, and its subagents' reports.

They are never put in «», and each says when it was written, since the work may have overtaken it.
"""

from collections.abc import Iterator

from hints.quoting import plain
from hints.summary.section import Form, SectionContext, Worth, bulleted, list_forms
from hints.wording import counted, from_session
from store.sessions.parts.statements import BRIEF, MAX_MESSAGE, MAX_TEXT, Message
from store.sessions.prose.messages import Rank, RankedSentence, fitted, sentences_of
from store.sessions.session import Session

ANSWER_FORMS = (
    # worth; characters of the latest answer, and of each one before it
    (Worth.OUTLINE, (300,)),
    (Worth.OUTLINE, (700,)),
    (Worth.DETAIL, (1200,)),
    (Worth.EXTRA, (1200, 400)),
    (Worth.EXTRA, (1600, 600, 600)),
)
REPORT_FORMS = ((Worth.OUTLINE, 300), (Worth.DETAIL, 900), (Worth.EXTRA, 2000))
"""What each form is worth, and the characters that the reports share."""
MIN_REPORT = 300
FINDINGS = {Worth.OUTLINE: 2, Worth.DETAIL: 3, Worth.EXTRA: 5}
MAX_DECISION_AGE = 10
"""Nothing tells us when a decision is reversed, and after more prompts that is too likely."""
MAX_AGE = 6
"""After more prompts, an answer that is not the latest is about other work."""


def findings(context: SectionContext) -> Iterator[Form]:
    found = [plain(text, MAX_TEXT) for text in context.session.statements.findings]
    for form in list_forms("", found[::-1], "finding", FINDINGS):
        title = "What you found on the way, in your own words (latest last)"
        yield form._replace(lines=bulleted(title, found[1 - len(form.lines) :]) if form.lines else [])


def answers(context: SectionContext) -> Iterator[Form]:
    session = context.session
    kept = session.statements.answers[::-1]
    # What a brief answer such as "Pushed." is about stands in the one before it.
    whole = 2 if kept and len(kept[0]["text"]) < BRIEF else 1
    kept[whole:] = [
        each for each in kept[whole:] if session.now.turn - each["turn"] <= MAX_AGE and _is_referred_to(each, session)
    ]
    parsed = [sentences_of(answer["text"]) for answer in kept]
    parsed[1:] = [list(map(_without_question, sentences)) for sentences in parsed[1:]]
    for worth, sizes in ANSWER_FORMS:
        texts = [fitted(sentences, size) for sentences, size in zip(parsed, _shared(sizes, kept), strict=False)]
        items = [
            f"{_when(answer, session)}: {plain(text, MAX_MESSAGE)}"
            for answer, text in zip(kept, texts, strict=False)
            if text
        ]
        if items:
            yield Form(worth, bulleted("What you answered, in your own words (latest last)", items[::-1]))


def reports(context: SectionContext) -> Iterator[Form]:
    """Gives the reports that the agent has not yet passed on in an answer, or has only just."""
    statements, turn = context.session.statements, context.session.now.turn
    answered = max((answer["step"] for answer in statements.answers), default=0)
    fresh = [report for report in statements.reports if report["step"] > answered]
    kept = fresh or [report for report in statements.reports if turn - report["turn"] <= 1]
    parsed = [(_reporter(report, context.session), sentences_of(report["text"])) for report in kept]
    for worth, size in REPORT_FORMS if fresh else [(Worth.EXTRA, REPORT_FORMS[1][1])]:
        shown = parsed[-(size // MIN_REPORT) :]
        texts = [(subject, fitted(sentences, size // len(shown))) for subject, sentences in shown]
        items = [f"{subject}: {plain(text, MAX_MESSAGE)}" for subject, text in texts if text]
        if items:
            yield Form(worth, bulleted("What your subagents reported, in their words", items))


def decisions(context: SectionContext) -> Iterator[Form]:
    """Lists the agent's decisions, except for those among the findings that have a section of their own."""
    statements = context.session.statements
    recent = [*statements.findings[-FINDINGS[Worth.OUTLINE] :], statements.status]
    recent += [" ".join(answer["text"].replace("**", "").split()) for answer in statements.answers[-1:]]
    ages = {text: context.session.now.turn - turn for text, turn in statements.decided_in.items()}
    items = [
        f"{ages[text]} prompts ago: " * (ages[text] > 1) + plain(text, MAX_TEXT)
        for text in reversed(statements.decisions)
        if text in ages and ages[text] <= MAX_DECISION_AGE and not any(text in each for each in recent)
    ]
    sizes = {Worth.OUTLINE: 1, Worth.DETAIL: 2, Worth.EXTRA: 3}
    return list_forms("What you decided, in your own words (latest first)", items, "decision", sizes)


def _is_referred_to(answer: Message, session: Session) -> bool:
    """Tells whether later work may still draw on an earlier answer: a review or an explanation, not a work report."""
    steps = [edit["step"] for edit in session.edits.files.values()]
    steps += [commit["step"] for commit in session.repository.commits]
    if any(answer["since"] < step < answer["step"] for step in steps):
        return False
    ranks = {sentence.rank for sentence in map(_without_question, sentences_of(answer["text"]))}
    return not ranks.isdisjoint((Rank.OPEN_WORK, Rank.NUMBERED, Rank.REASON))


def _without_question(sentence: RankedSentence) -> RankedSentence:
    """Leaves out a question, since the user has answered it."""
    return sentence._replace(rank=Rank.CONTEXT) if sentence.text.endswith(("?", "？")) else sentence


def _shared(sizes: tuple[int, ...], answers: list[Message]) -> list[int]:
    """Passes the room that a short answer leaves on to the one before it."""
    spare = max(0, sizes[0] - len(answers[0]["text"])) if answers else 0
    second, *rest = sizes[1:] or [0]
    return [sizes[0], max(second, min(second + spare, sizes[0])), *rest]


def _reporter(report: Message, session: Session) -> str:
    """Names a subagent, and says if there were edits after its report, which may have done what it calls undone."""
    is_overtaken = session.edits.last_step > report["step"]
    return (plain(report["subject"], 80) or "A subagent") + ", before your latest edits" * is_overtaken


def _when(answer: Message, session: Session) -> str:
    age = session.now.turn - answer["turn"]
    when = f"{counted(age, 'prompt')} ago" if age else "After the latest prompt"
    later = {"edits": session.edits.last_step, "commit": session.commands.committed_at}
    since = " and ".join(name for name, step in later.items() if step > answer["step"])
    when += from_session(session.lineage.of_step(answer["step"]))
    return f"{when}, before your latest {since}" if since else when
