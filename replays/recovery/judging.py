"""Judges one recovery text against the labels of its cut, from the text alone.

It relies on three things only: the headings "Standing rules" and "Still failing", entries that start with a dash, and
the marks «» around the user's words. Words are compared without their case, spacing and punctuation.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from replays.recovery.handles import Handle

RULES, FAILURES = "Standing rules", "Still failing"
LEAST_RULE_SHARE = 1 / 3
"""Of an entry's quotation. A whole prompt that has a rule somewhere in it is not a rule."""
SHORTEST_CLAUSE = 8
"""Letters. A shorter piece of a rule does not state it."""

Verdict = Literal["right", "wrong", "doubtful"]


class Rule(NamedTuple):
    words: str
    doubtful: bool = False


class Failure(NamedTuple):
    commands: Sequence[str]
    signs: Sequence[str]
    doubtful: bool = False


class Finding(NamedTuple):
    """An entry of the text and whether it is true, or a label and whether the text has it."""

    subject: str
    verdict: Verdict


class Judgement(NamedTuple):
    rule_precision: list[Finding]
    rule_recall: list[Finding]
    rules_listed: list[Finding]
    """Like recall, but only what stands under the heading counts."""
    failure_precision: list[Finding]
    failure_recall: list[Finding]
    handles: list[Finding]


def judge(text: str, rules: Sequence[Rule], failures: Sequence[Failure], handles: Sequence[Handle]) -> Judgement:
    as_rules, as_failing = entries_under(text, RULES), entries_under(text, FAILURES)
    binding = [rule.words for rule in rules if not rule.doubtful]
    return Judgement(
        rule_precision=[Finding(entry, _rule_verdict(entry, rules)) for entry in as_rules],
        rule_recall=[_found(words, _letters(words) in _letters(text)) for words in binding],
        rules_listed=[_found(words, _letters(words) in _letters("".join(as_rules))) for words in binding],
        failure_precision=[Finding(entry, _failure_verdict(entry, failures)) for entry in as_failing],
        failure_recall=[
            _found(" | ".join([*each.commands[:1], *each.signs[:3]]), any(_names(entry, each) for entry in as_failing))
            for each in failures
            if not each.doubtful
        ],
        handles=[_found(f"{handle.kind} {handle.name}", handle.is_named_in(text)) for handle in handles],
    )


def entries_under(text: str, heading: str) -> list[str]:
    """Lists the entries of the sections whose headings start so, each with the indented lines that follow it."""
    sections = [section for section in re.split(r"(?m)^## ", text)[1:] if section.startswith(heading)]
    return [
        entry for section in sections for entry in re.findall(r"(?m)^- (?!and \d+ more)(.*(?:\n[ \t].*)*)", section)
    ]


def _found(subject: str, is_there: bool) -> Finding:
    return Finding(subject, "right" if is_there else "wrong")


def _rule_verdict(entry: str, rules: Sequence[Rule]) -> Verdict:
    quotations = [_letters(each) for each in re.findall(r"«(.*?)»", entry, re.DOTALL) or [entry]]
    enough = max(1, LEAST_RULE_SHARE * sum(map(len, quotations)))
    shared = [(rule, sum(_shared(quotation, rule.words) for quotation in quotations)) for rule in rules]
    if sum(size for rule, size in shared if not rule.doubtful) >= enough:
        return "right"
    return "doubtful" if sum(size for _, size in shared) >= enough else "wrong"


def _shared(quotation: str, rule: str) -> int:
    """How many of a quotation's letters state the rule. A piece must begin a clause, lest it lose a "never"."""
    if (whole := _letters(rule)) in quotation:
        return len(whole)
    starts = [0, *(mark.end() for mark in re.finditer(r"[.,;:!?]\s|\n| - |[。，：]", rule))]
    is_clause = any(_letters(rule[start:]).startswith(quotation) for start in starts)
    return len(quotation) if is_clause and len(quotation) >= SHORTEST_CLAUSE else 0


def _failure_verdict(entry: str, failures: Sequence[Failure]) -> Verdict:
    named = [failure for failure in failures if _names(entry, failure)]
    if not named:
        return "wrong"
    return "doubtful" if all(failure.doubtful for failure in named) else "right"


def _names(entry: str, failure: Failure) -> bool:
    """Whether an entry gives one of the failing tests or errors, or the check's command."""
    if any(_letters(sign) in _letters(entry) for sign in failure.signs):
        return True
    spans = re.findall(r"(`+)(.+?)\1", entry) or [("", re.split(r": | \(", entry)[0])]
    given = [command for _, span in spans for command in _commands(span)]
    return any(_is_same(command, _commands(check)[0]) for command in given for check in failure.commands)


def _commands(line: str) -> list[str]:
    """The commands of a shell line, without their options, quotes and redirections."""
    pieces = re.split(r"&&|[|;]", re.sub(r"""\d?>&?\s*\S+|["']""", "", line))
    return [" ".join(word for word in piece.split() if not word.startswith("-")) for piece in pieces]


def _is_same(given: str, check: str) -> bool:
    """The given command may have a launcher or folder before it, and may be cut short after its first two words."""
    if not given.endswith("…"):
        return f" {given}".endswith((f" {check}", f"/{check}"))
    start = given.find(" ".join(check.split()[:2]))
    return start >= 0 and check.startswith(given[start:-1].rstrip())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
