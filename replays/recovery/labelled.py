"""Replays recorded conversations up to their labelled cuts, and adds up how true the recovery texts are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from replays.conversations.checkpoints import Checkpoints, client_of
from replays.conversations.messages import Record, messages_of, records_of
from replays.recovery.cuts import Cut, cut_after
from replays.recovery.handles import handles_at
from replays.recovery.judging import Failure, Finding, Judgement, Rule, judge
from replays.recovery.labels import LabelledCut, digest
from replays.recovery.scoring import score
from store.code.model.view import CodeView


class Outcome(NamedTuple):
    labels: LabelledCut
    client: str
    cut: Cut
    judgement: Judgement


class Count(NamedTuple):
    right: int
    total: int
    doubtful: int = 0
    """Entries that match only a doubtful label. They are not in the total."""


class Figures(NamedTuple):
    cuts: int
    rule_precision: Count
    rule_recall: Count
    rules_listed: Count
    failure_precision: Count
    failure_recall: Count
    handles: Count
    edited: Count
    """Files changed by an edit tool that the text lists as edited, reverted or gone."""
    listed_wrongly: int
    median_characters: float
    most_characters: int
    most_tokens: int


def outcomes_in(
    repository: Path, labelled: Sequence[LabelledCut], code: CodeView, with_symbols: bool
) -> Iterator[Outcome]:
    """Replays those of the cuts that the repository holds as they were labelled."""
    by_session = defaultdict(list)
    for labels in labelled:
        by_session[labels.session].append(labels)
    with Checkpoints(repository) as checkpoints:
        for session in checkpoints.sessions():
            if session.id in by_session:
                transcript = checkpoints.transcript(session)
                client = client_of(transcript, session.agent)
                yield from _outcomes(records_of(transcript), client, by_session[session.id], code, with_symbols)


def figures(outcomes: Sequence[Outcome]) -> Figures:
    scores = score([outcome.cut for outcome in outcomes])
    counts = {
        name: _count([finding for outcome in outcomes for finding in getattr(outcome.judgement, name)])
        for name in Judgement._fields
    }
    return Figures(
        cuts=len(outcomes),
        **counts,
        edited=Count(scores.edited.ours + scores.edited_then_reverted, scores.edited.total),
        listed_wrongly=scores.listed_wrongly,
        median_characters=scores.median_characters[0],
        most_characters=scores.most_characters,
        most_tokens=scores.most_tokens,
    )


def _outcomes(
    records: list[Record], client: str, labelled: Sequence[LabelledCut], code: CodeView, with_symbols: bool
) -> Iterator[Outcome]:
    held = [
        each for each in labelled if 0 < each.line <= len(records) and digest(records[each.line - 1]) == each.digest
    ]
    messages = messages_of(records, client) if held else []
    for labels in held:
        cut = cut_after(_as_stored(records[: labels.line], client), labels.id, code, with_symbols)
        rules = [Rule(rule.words.text(messages), rule.doubtful) for rule in labels.rules]
        failures = [
            Failure(
                [span.text(messages) for span in failure.commands],
                [span.text(messages) for span in failure.signs],
                failure.doubtful,
            )
            for failure in labels.failures
        ]
        yield Outcome(labels, client, cut, judge(cut.ours, rules, failures, handles_at(records, messages, labels.line)))


def _as_stored(records: list[Record], client: str) -> list[Record]:
    """gemini-cli's checkpoints hold one document, which was taken apart to number its messages."""
    return [{**records[0], "messages": records[1:]}] if client == "gemini" else records


def _count(findings: Sequence[Finding]) -> Count:
    verdicts = Counter(finding.verdict for finding in findings)
    return Count(verdicts["right"], verdicts["right"] + verdicts["wrong"], verdicts["doubtful"])
