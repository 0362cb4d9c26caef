"""Judges the implementers of a trait in a language where each is a block of its own, as Rust's `impl` is."""

import re
from collections.abc import Iterator

from hints.impact.misfits import Verdict
from hints.impact.shapes import is_abstract, shape_of
from sidecar.check.sure.changes import overloads
from sidecar.check.sure.implementers import base_reason, is_alias_in, own_reason
from sidecar.check.sure.trial import Trial
from store.code.model.graph import Definition
from store.code.model.languages import row_of
from store.code.resolution.inspection import Place
from store.records import NamedTuple
from store.sessions.events import Misfit


class _Block(NamedTuple):
    trait: Place
    line: int
    subject: str
    methods: list[Definition]
    """Those that have the changed symbol's name."""
    has_macros: bool


def block_misfits(trial: Trial) -> Iterator[Misfit]:
    owner = trial.owner
    if owner and trial.definition(owner).kind == "interface":
        name = trial.definition(owner).name
        for path in trial.readable(trial.suspects.around(owner, [name], ["inherits"])):
            for block in (each for each in _blocks(trial, path, [name]) if each.trait == owner):
                yield from _against_changed_trait(trial, path, block)
    elif any("override" in each.traits for each in trial.change.original):
        for block in _blocks(trial, trial.change.path, None):
            yield from _against_its_trait(trial, block)


def _against_changed_trait(trial: Trial, path: str, block: _Block) -> Iterator[Misfit]:
    if not block.methods:
        if trial.change.is_added and any(is_abstract(each.traits, "interface") for each in trial.shapes):
            reason = f"`{block.subject}` lacks `{trial.name}`"
            yield from trial.misfits(path, block.line, Verdict("implementer", reason, not block.has_macros))
    elif not trial.present:
        yield from trial.misfits(path, block.methods[0].line, Verdict("removed", "implements it"))
    elif reason := base_reason(trial, [shape_of(block.methods[0], trial.language)], trial.language)[1]:
        verdict = Verdict("implementer", reason, not is_alias_in(trial, reason))
        yield from trial.misfits(path, block.methods[0].line, verdict)


def _against_its_trait(trial: Trial, block: _Block) -> Iterator[Misfit]:
    path, subject = trial.change.path, trial.change.key.split(".")[-2]
    for base in overloads(trial.definitions(block.trait[0]), f"{block.trait[1]}.{trial.name}"):
        if not re.search(rf"\b{re.escape(subject)}\b", block.subject):
            continue
        if not block.methods and is_abstract(base.traits, "interface"):
            reason = f"`{block.subject}` lacks `{trial.name}`, which `{block.trait[1]}` requires"
            yield from trial.misfits(path, block.line, Verdict("implementer", reason, not block.has_macros))
        elif block.methods and (reason := own_reason(trial, shape_of(base, trial.language))):
            verdict = Verdict("override", reason, not is_alias_in(trial, reason))
            yield from trial.misfits(path, block.methods[0].line, verdict)


def _blocks(trial: Trial, path: str, names: list[str] | None) -> Iterator[_Block]:
    header = row_of(trial.language).conventions.trait_header
    for reach in trial.inspector.reaches(path, names):
        links = reach.links if reach.use.kind == "inherits" else []
        block = trial.scene.codebase.outcomes(path).block_at(reach.use.line, header) if links else None
        if block and (subject := re.search(r" for (.*?)(?: where .*)?$", block[0])):
            inside = (each for each in trial.definitions(path) if reach.use.line <= each.line <= block[1])
            methods = [each for each in inside if each.name == trial.name]
            yield _Block((links[0].target_path, links[0].target_key), reach.use.line, subject[1], methods, block[2])
