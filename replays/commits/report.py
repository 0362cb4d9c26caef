"""Counts how the trials came out, and lays the counts and the findings out for reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from hints.findings import finding_lines
from replays.commits.trials import Trial
from sidecar.commands.columns import aligned

MEASURES = {
    "top_1": ("top 1", "incomplete"),
    "top_3": ("top 3", "incomplete"),
    "top_10": ("top 10", "incomplete"),
    "named": ("named unasked", "incomplete"),
    "named_other": ("another named", "incomplete"),
    "whole_named": ("whole: any named", "whole"),
    "whole_sure": ("whole: sure", "whole"),
    "single_named": ("one file: any named", "single"),
}
"""Each count's heading, and the cases that it is a share of. `single` are the whole commits of one file."""
KIND_MEASURES = {
    "left_out": ("names the left-out file", "incomplete"),
    "incomplete": ("on incomplete", "incomplete"),
    "whole": ("on whole", "whole"),
    "whole_elsewhere": ("on whole, in another file", "whole"),
    "single": ("on one file", "single"),
}
SHOWN_CANDIDATES = 3


def tally(trials: Sequence[Trial]) -> dict[str, Any]:
    """Counts the cases, each method's hits and false alarms, and the cases that draw each kind of finding."""
    methods: dict[str, Counter[str]] = {}
    kinds: dict[str, Counter[str]] = {}
    for trial in trials:
        case = _case(trial)
        for name, (ranked, named) in trial.answers.items():
            counts = methods.setdefault(name, Counter(dict.fromkeys(MEASURES, 0)))
            if trial.left_out:
                counts.update({f"top_{size}": trial.left_out in ranked[:size] for size in (1, 3, 10)})
                counts.update(named=trial.left_out in named, named_other=bool(set(named) - {trial.left_out}))
            else:
                counts[f"{case}_named"] += bool(named)
        methods["check"]["whole_sure"] += case == "whole" and any(finding.sure for finding in trial.findings)
        for kind, sure in {(finding.kind, finding.sure) for finding in trial.findings}:
            paths = {each.file_path for each in trial.findings if (each.kind, each.sure) == (kind, sure)}
            counts = kinds.setdefault(
                f"{'sure' if sure else 'likely'} {kind}", Counter(dict.fromkeys(KIND_MEASURES, 0))
            )
            counts.update({case: 1, "left_out": trial.left_out in paths})
            counts["whole_elsewhere"] += case == "whole" and not paths.issubset(trial.changed)
    cases = {name: sum(_case(trial) == name for trial in trials) for name in ("incomplete", "whole", "single")}
    partly = sum(bool(trial.unchecked) for trial in trials)
    return {"cases": cases, "partly_checked": partly, "methods": methods, "kinds": dict(sorted(kinds.items()))}


def tallies(trials: Sequence[Trial]) -> dict[str, Any]:
    repos = dict.fromkeys(trial.repo for trial in trials)
    by_repo = {repo: tally([trial for trial in trials if trial.repo == repo]) for repo in repos}
    return {**tally(trials), "repositories": by_repo}


def tables(counts: dict[str, Any]) -> str:
    cases, headings = counts["cases"], [heading for heading, _ in MEASURES.values()]
    summary = (
        f"{cases['incomplete']} incomplete commits, {cases['whole']} whole ones, and {cases['single']} whole ones of"
        f" one file. In {counts['partly_checked']} of them something was not checked."
    )
    methods = [[name, *_shares(own, cases, MEASURES)] for name, own in counts["methods"].items()]
    repos = [
        [name, str(own["cases"]["whole"]), *_shares(own["methods"]["check"], own["cases"], MEASURES)]
        for name, own in counts["repositories"].items()
    ]
    kinds = [[name, *_shares(own, cases, KIND_MEASURES)] for name, own in counts["kinds"].items()]
    parts = [
        [["method", *headings], *methods],
        [["repository", "commits", *headings], *repos],
        [["finding", *(heading for heading, _ in KIND_MEASURES.values())], *kinds],
    ]
    return "\n\n".join([summary, *("\n".join(aligned(rows)) for rows in parts)])


def listing(trials: Sequence[Trial], shown: str) -> Iterator[str]:
    """`shown` is a kind of finding, `sure`, `all`, or `candidates`."""
    for trial in trials:
        if shown == "candidates":
            lines = [f"- {path}: {reason}" for path, reason in trial.candidates[:SHOWN_CANDIDATES] if trial.left_out]
        else:
            lines = finding_lines([each for each in trial.findings if shown in (each.kind, "all", "sure" * each.sure)])
        if lines:
            state = f"without {trial.left_out}" if trial.left_out else "whole"
            yield "\n".join([f"{trial.repo} {trial.commit[:10]}, {state}. Changed: {', '.join(trial.changed)}", *lines])


def _case(trial: Trial) -> str:
    return "incomplete" if trial.left_out else "whole" if len(trial.changed) > 1 else "single"


def _shares(counts: Counter[str], cases: dict[str, int], measures: dict[str, tuple[str, str]]) -> list[str]:
    return [f"{counts[name] / cases[case]:.3f}" if cases[case] else "-" for name, (_, case) in measures.items()]
