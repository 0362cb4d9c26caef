"""Writes the figures of the labelled cuts as a table, and a cut's text with what is wrong in it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from hints.quoting import plain
from replays.recovery.labelled import Count, Figures, Outcome, figures
from sidecar.commands.columns import aligned

GROUPINGS: dict[str, Callable[[Outcome], str]] = {
    "repositories": lambda outcome: outcome.labels.repository,
    "clients": lambda outcome: outcome.client,
    "samples": lambda outcome: outcome.labels.chosen,
    "splits": lambda outcome: outcome.labels.split,
}
COLUMNS = {
    "rule_precision": "Rule precision",
    "rule_recall": "Rule recall",
    "rules_listed": "Listed as rules",
    "failure_precision": "Failure precision",
    "failure_recall": "Failure recall",
    "handles": "Handles",
    "edited": "Edited files",
}
FAULTS = {
    "rule_precision": "False rule",
    "rule_recall": "Missed rule",
    "rules_listed": "Rule not listed as one",
    "failure_precision": "False failure",
    "failure_recall": "Missed failure",
    "handles": "Missed handle",
}
LONGEST_SUBJECT = 300


def grouped(outcomes: Sequence[Outcome]) -> dict[str, dict[str, Figures]]:
    """Gives the figures by repository, by client, by how the cut was chosen, and by split."""
    result = {}
    for grouping, name_of in GROUPINGS.items():
        groups = defaultdict(list)
        for outcome in outcomes:
            groups[name_of(outcome)].append(outcome)
        result[grouping] = {name: figures(groups[name]) for name in sorted(groups, key=str.casefold)}
    return result


def table(outcomes: Sequence[Outcome]) -> str:
    rows = [["", "Cuts", *COLUMNS.values(), "Median characters"]]
    for groups in grouped(outcomes).values():
        rows += [_row(name, each) for name, each in groups.items()]
        rows.append([""] * len(rows[0]))
    whole = figures(outcomes)
    notes = (
        f"Entries left out as doubtful: {whole.rule_precision.doubtful} of rules, "
        f"{whole.failure_precision.doubtful} of failures.",
        f"Files listed but never edited: {whole.listed_wrongly}.",
        f"Longest text: {whole.most_characters:,} characters, {whole.most_tokens:,} tokens.",
    )
    return "\n".join([*aligned(rows), *notes])


def faults(outcome: Outcome) -> list[str]:
    """Lists a text's false entries and misses. A rule that is missing altogether is named once."""
    missing = outcome.judgement.rule_recall
    return [
        f"{title}: {plain(finding.subject, LONGEST_SUBJECT)}"
        for name, title in FAULTS.items()
        for finding in getattr(outcome.judgement, name)
        if finding.verdict == "wrong" and not (name == "rules_listed" and finding in missing)
    ]


def shown(outcome: Outcome) -> str:
    labels = outcome.labels
    heading = f"===== {labels.id} ({labels.repository}, {outcome.client}, {labels.chosen})"
    return "\n".join([heading, outcome.cut.ours, "-----", *(f"! {fault}" for fault in faults(outcome)), ""])


def _row(name: str, each: Figures) -> list[str]:
    shares = [_share(getattr(each, column)) for column in COLUMNS]
    return [name, str(each.cuts), *shares, f"{each.median_characters:,.0f}"]


def _share(count: Count) -> str:
    return f"{count.right / count.total:.2f} ({count.right}/{count.total})" if count.total else "-"
