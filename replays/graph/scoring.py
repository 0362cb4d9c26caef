"""Scores claimed calls against a reference, as distinct (calling file, defining file, name) across files."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from replays.graph.references.contract import CallSite

_INITIALISERS = ("__init__", "__new__", "constructor", "initialize", "__construct")

Triple = tuple[str, str, str]


class Claim(NamedTuple):
    path: str
    line: int
    target_path: str
    name: str


class Score(NamedTuple):
    right: int
    wrong: list[Claim]
    missed: list[Claim]
    unjudged: int
    """These are the claims about calls that the reference could not resolve."""

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + len(self.wrong))

    @property
    def recall(self) -> float:
        return self.right / max(1, self.right + len(self.missed))


def score(claims: Iterable[Claim], sites: Sequence[CallSite], paths: Collection[str]) -> Score:
    truth: dict[Triple, Claim] = {}
    stand_ins: dict[Triple, set[Triple]] = defaultdict(set)
    by_line: dict[tuple[str, int], list[CallSite]] = defaultdict(list)
    for site in sites:
        for line in {site.first_line, site.line}:
            by_line[site.path, line].append(site)
        for path, name in site.targets:
            if path != site.path and path in paths:
                truth.setdefault((site.path, path, name), Claim(site.path, site.line, path, name))
        for path, name in site.also_right:
            stand_ins[site.path, path, name].update((site.path, *target) for target in site.targets)
    claimed: set[Triple] = set()
    wrong: dict[Triple, Claim] = {}
    for claim in claims:
        triple = (claim.path, claim.target_path, claim.name)
        is_scored = claim.path != claim.target_path and claim.path in paths and claim.target_path in paths
        if not is_scored:
            continue
        claimed.update(truth.keys() & stand_ins.get(triple, ()))
        # Construction counts once, as the class.
        if triple in truth or not (triple in stand_ins or claim.name in _INITIALISERS):
            claimed.add(triple)
            if triple not in truth and _is_refuted(claim, by_line.get((claim.path, claim.line), [])):
                wrong.setdefault(triple, claim)
    right = len(claimed & truth.keys())
    missed = [claim for triple, claim in truth.items() if triple not in claimed]
    return Score(right, list(wrong.values()), missed, len(claimed) - right - len(wrong))


def _is_refuted(claim: Claim, sites: list[CallSite]) -> bool:
    """Tells whether the reference resolved the call that a claim is about.

    If no call there has the name, it must have resolved them all.
    """
    candidates = [site for site in sites if site.name == claim.name] or sites
    return bool(candidates) and all(site.resolved for site in candidates)
