"""Judges implementers in a language where a type implements an interface by having its methods, as in Go.

Such a type is surely broken only if some code gives one of its values where the interface is asked for.
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname

from hints.impact.misfits import Verdict
from hints.impact.shapes import mismatch, shape_of
from sidecar.capture.disk.versions import parseable
from sidecar.check.sure.implementers import base_reason, is_alias_in, own_reason
from sidecar.check.sure.trial import Trial
from store.code.extraction.extract import extract_facts
from store.code.languages.registry import load_language
from store.code.model.graph import Definition
from store.code.resolution.inspection import Place
from store.sessions.events import Misfit, Reshaped

FEWEST_SHARED = 2
"""With fewer methods in common, a type far from an interface is not even likely to be meant for it."""


def implicit_misfits(trial: Trial, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    owner = trial.owner
    if owner and trial.definition(owner).kind != "interface":
        yield from _own_misfits(trial, owner)
    elif owner and trial.present:
        yield from _implementer_misfits(
            trial, owner, [*trial.scene.open, *trial.scene.session.contracts.closed(), *changes]
        )


def _implementer_misfits(trial: Trial, interface: Place, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    peers = {
        each.key: each for each in changes if each.path == interface[0] and each.key.startswith(f"{interface[1]}.")
    }
    steady = [each for each in _methods(trial, interface) if each.key not in peers]
    former = [key.rpartition(".")[2] for key, each in peers.items() if each.original]
    defining = trial.scene.codebase.defining
    probes = [each.name for each in steady] or former if trial.change.is_added else [trial.name]
    for place in _types_with(trial, min(probes, key=lambda name: len(defining(name)))) if probes else ():
        own = trial.inspector.offered(place, trial.name)[:1]
        if own:
            path, line = own[0].path, own[0].definition.line
            reason = base_reason(trial, [shape_of(own[0].definition, trial.language)], trial.language)[1]
        else:
            path, line = place[0], trial.definition(place).line
            reason = f"`{place[1]}` lacks `{trial.name}`"
        if reason and all(_has(trial, place, each) for each in steady):
            is_hidden = is_alias_in(trial, reason) or (not own and trial.inspector.has_foreign_base(place, ()))
            shared = len(steady) + sum(bool(trial.inspector.offered(place, name)) for name in former)
            if witness := _used_as(trial, place, interface):
                reason = f"{reason}, and {witness} uses {'`' + place[1] + '`' if own else 'it'} as a `{interface[1]}`"
                yield from trial.misfits(path, line, Verdict("implementer", reason, not is_hidden))
            elif shared >= FEWEST_SHARED or dirname(path) == dirname(interface[0]):
                reason = f"{reason}, and may be meant to implement `{interface[1]}`"
                yield from trial.misfits(path, line, Verdict("implementer", reason, False))


def _own_misfits(trial: Trial, owner: Place) -> Iterator[Misfit]:
    if not trial.change.original or (not trial.present and trial.inspector.offered(owner, trial.name)):
        return
    for path, base in _definitions_named(trial):
        interface, shape = (path, base.key.rpartition(".")[0]), shape_of(base, trial.language)
        if (
            "bodiless" not in base.traits
            or not interface[1]
            or mismatch(trial.change.original[0], shape, trial.language)
        ):
            continue
        reason = own_reason(trial, shape) if trial.present else f"`{owner[1]}` lacks `{trial.name}`"
        others = (each for each in _methods(trial, interface) if each.name != trial.name) if reason else ()
        if (
            reason
            and all(_has(trial, owner, each) for each in others)
            and (witness := _used_as(trial, owner, interface))
        ):
            is_hidden = is_alias_in(trial, reason) or (
                not trial.present and trial.inspector.has_foreign_base(owner, ())
            )
            verdict = Verdict("implementer", f"{reason}, and {witness} uses it as a `{interface[1]}`", not is_hidden)
            where = (
                (trial.change.path, trial.present[0].line)
                if trial.present
                else (owner[0], trial.definition(owner).line)
            )
            yield from trial.misfits(*where, verdict)


def _methods(trial: Trial, interface: Place) -> list[Definition]:
    return [
        each
        for path, key in [interface, *trial.inspector.ancestors(interface)]
        for each in trial.definitions(path)
        if each.key == f"{key}.{each.name}" and each.kind == "method"
    ]


def _has(trial: Trial, place: Place, wanted: Definition) -> bool:
    offered = trial.inspector.offered(place, wanted.name)[:1]
    if not offered:
        return trial.inspector.has_foreign_base(place, ())
    return len(offered[0].definition.parameters or ()) == len(wanted.parameters or ())


def _definitions_named(trial: Trial, name: str = "") -> Iterator[tuple[str, Definition]]:
    name = name or trial.name
    paths = [path for path in trial.scene.codebase.defining(name) if trial.suspects.spells(path, [name])]
    for path in trial.readable(sorted(each for each in paths if each.endswith(trial.change.path.rpartition(".")[2]))):
        yield from ((path, each) for each in trial.definitions(path) if each.name == name and each.kind == "method")


def _types_with(trial: Trial, name: str) -> list[Place]:
    methods = ((path, each) for path, each in _definitions_named(trial, name) if "bodiless" not in each.traits)
    return list(dict.fromkeys(filter(None, (trial.inspector.owner(path, each.key) for path, each in methods))))


def _used_as(trial: Trial, place: Place, interface: Place) -> str:
    """Names a file that gives a value of a type where an interface is asked for, if there is one."""
    mentions = rf"\b{re.escape(place[1])}\b"
    makers = [each.name for each in trial.definitions(place[0]) if re.search(mentions, each.output)]
    words = [place[1], *makers]
    paths = sorted(trial.suspects.spelling(words, place[0]), key=lambda path: (path != place[0], path))
    for path in trial.readable(path for path in paths if trial.suspects.spells(path, words)):
        if path not in trial.scene.conversions:
            flows: list[tuple[int, int]] = []
            source = parseable(path, trial.scene.locator.content(path) or b"") or b""
            facts = extract_facts(load_language(trial.language), source, flows)
            trial.scene.conversions[path] = trial.inspector.conversions(path, facts, flows)
        if (place, interface) in trial.scene.conversions[path]:
            return path
    return ""
