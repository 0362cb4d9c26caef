"""Finds the types that no longer provide what a base asks of them, after a method of either has changed."""

import re
from collections.abc import Iterator, Sequence

from hints.impact.fit import override_misfit
from hints.impact.misfits import Verdict
from hints.impact.shapes import is_abstract, mismatch, shape_of
from sidecar.check.sure.trial import Trial
from store.code.languages.registry import load_language
from store.code.model.graph import Definition
from store.code.model.languages import language_of, row_of
from store.code.resolution.inspection import Member, Place
from store.sessions.events import Misfit, Reshaped, Shape


def implementer_misfits(trial: Trial, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    """Judges the symbol's implementers, and its own type as an implementer. `changes` are all that are under review."""
    shapes = [*trial.change.original, *trial.shapes]
    if not shapes or any("constructor" in each.traits or each.kind not in _MEMBERS for each in shapes):
        return
    if trial.rules.implicit_interfaces:
        from sidecar.check.sure.implicit import implicit_misfits

        yield from implicit_misfits(trial, changes)
    elif row_of(trial.language).conventions.trait_header:
        from sidecar.check.sure.blocks import block_misfits

        yield from block_misfits(trial)
    elif trial.owner and (shapes[0].kind != "field" or trial.change.is_added):
        yield from _heir_misfits(trial)
        yield from _own_misfits(trial, trial.owner)


def base_reason(trial: Trial, own: Sequence[Shape], language: str) -> tuple[int, str]:
    """Finds the method among `own` that stood in for the changed symbol and no longer does, and says why."""
    for position, mine in enumerate(own):
        matched = [old for old in trial.change.original if not mismatch(mine, old, language)]
        if not matched or not trial.shapes:
            continue
        changed = [each for each in trial.shapes if each not in trial.change.original] or trial.shapes
        if all(mismatch(mine, new, language) for new in trial.shapes):
            return position, mismatch(mine, changed[0], language)
        if len(trial.shapes) == 1 and not row_of(language).calls.exact_overrides:
            old, new = matched[0].parameters, trial.shapes[0].parameters
            if new is not None and (reason := override_misfit(trial.name, mine.parameters, old, new, language)):
                return position, reason
    return 0, ""


def own_reason(trial: Trial, base: Shape) -> str:
    """Says why the changed symbol no longer stands in for a base that it matched."""
    language = trial.language
    reasons = [mismatch(new, base, language) for new in trial.shapes]
    has_matched = any(not mismatch(old, base, language) for old in trial.change.original)
    return f"{reasons[0]} (its base is `{base.key}`)" if has_matched and reasons and all(reasons) else ""


def is_alias_in(trial: Trial, reason: str) -> bool:
    """Tells whether a reason rests on a type that is only another name, and so may be the same as the other."""
    is_about_types = re.match(r"override(?:'s parameter \d+ is `.*base's is `| returns)", reason)
    quoted = re.findall(r"`([^`]*)`", reason)[:2] if is_about_types else []
    words = [set(re.findall(r"\w+", each)) for each in quoted]
    names = words[0] ^ words[1] if len(words) == 2 else set()
    defining = trial.scene.codebase.defining
    return any(
        each.kind == "type" and each.name == name
        for name in names
        if name[0].isupper() or "_" in name
        for path in defining(name)
        for each in trial.definitions(path)
    )


def type_name(definition: Definition) -> str:
    return f"`{definition.name}`" if definition.name else "an unnamed class"


_MEMBERS = ("method", "property", "field", "function")


def _heir_misfits(trial: Trial) -> Iterator[Misfit]:
    if all("private" in each.traits for each in trial.change.original) and not trial.change.is_added:
        return
    lacking: dict[Place, Verdict] = {}
    for heir in trial.heirs:
        offered = trial.inspector.offered(heir, trial.name)
        own = [each for each in offered if each.owner == trial.definition(heir)]
        if found := list(_override_misfits(trial, own, offered)):
            yield from found
        elif trial.present and (verdict := _lack(trial, heir, offered)):
            lacking[heir] = verdict
    for heir, verdict in lacking.items():  # To mend a class mends those below it.
        if trial.rules.abstract_until_used or lacking.keys().isdisjoint(trial.inspector.ancestors(heir)):
            yield from trial.misfits(heir[0], trial.definition(heir).line, verdict)


def _override_misfits(trial: Trial, own: Sequence[Member], offered: Sequence[Member]) -> Iterator[Misfit]:
    language = language_of(own[0].path) if own else ""
    for member in own:
        mine = shape_of(member.definition, language)
        is_marked = "override" in mine.traits
        inherited = [each for each in offered if each not in own]
        if not trial.present:
            stood = any(not mismatch(mine, old, language) for old in trial.change.original)
            if stood and not inherited and (is_marked or trial.change.successor):
                is_sure = is_marked and not trial.inspector.has_foreign_base((member.path, member.owner.key), ())
                yield from trial.misfits(
                    member.path, member.definition.line, Verdict("removed", "overrides it", is_sure)
                )
            continue
        reason = base_reason(trial, [mine], language)[1]
        has_overloads = load_language(language).overloads
        if not reason or (has_overloads and _is_provided(trial, offered, language) and not is_marked):
            continue
        others = [each for each in inherited if each.definition not in trial.present and each.definition.traits]
        is_demanded = any(is_abstract(each.traits, _owner_kind(trial)) for each in trial.shapes)
        if has_overloads:
            serves_another = any(_is_first_declaration(each, mine, language) for each in others)
            is_sure = (is_marked and not serves_another) or (is_demanded and _is_concrete(member.owner))
        else:
            is_sure = _is_enforced(trial, mine, trial.shapes[0])
        verdict = Verdict(
            "implementer" if is_demanded else "override", reason, is_sure and not is_alias_in(trial, reason)
        )
        yield from trial.misfits(member.path, member.definition.line, verdict)


def _is_first_declaration(member: Member, mine: Shape, language: str) -> bool:
    theirs = shape_of(member.definition, language)
    return "override" not in theirs.traits and not mismatch(mine, theirs, language)


def _is_enforced(trial: Trial, own: Shape, base: Shape) -> bool:
    """Tells whether a mismatch is an error. Where nothing checks types, only one that fails every call is."""
    if not trial.rules.dynamic or base.inputs or base.output or "bodiless" in base.traits:
        return not row_of(trial.language).calls.any_count
    slots = [[each for each in shape.parameters or () if each.kind != "keywords"] for shape in (own, base)]
    needs = [sum(each.required for each in side) for side in slots]
    if "async" in base.traits and "async" not in own.traits:
        return trial.rules.must_await
    is_short = needs[1] > len(slots[0]) and all(each.kind != "rest" for each in slots[0])
    return not row_of(trial.language).calls.any_count and (is_short or needs[0] > len(slots[1]))


def _own_misfits(trial: Trial, owner: Place) -> Iterator[Misfit]:
    offered = trial.inspector.offered(owner, trial.name)
    bases = [each for each in offered if each.owner != trial.definition(owner)]
    has_overloads = load_language(trial.language).overloads
    if not trial.present:
        demanded = [each for each in bases if is_abstract(each.definition.traits, each.owner.kind)]
        if demanded and (verdict := _lack(trial, owner, offered, demanded)):
            yield from trial.misfits(owner[0], trial.definition(owner).line, verdict)
        return
    for base in bases if has_overloads else bases[:1]:
        theirs = shape_of(base.definition, language_of(base.path))
        if "private" not in theirs.traits and (reason := own_reason(trial, theirs)):
            changed = next((each for each in trial.shapes if each not in trial.change.original), trial.shapes[0])
            if has_overloads:
                is_met = any(_provides(each, theirs, trial.language) for each in bases)
                has_base = any(not mismatch(changed, shape_of(each.definition, ""), trial.language) for each in bases)
                is_sure = ("override" in changed.traits and not has_base) or (
                    not is_met and _is_concrete(trial.definition(owner))
                )
            else:
                is_sure = _is_enforced(trial, changed, theirs)
            line = trial.present[trial.shapes.index(changed)].line
            yield from trial.misfits(
                trial.change.path, line, Verdict("override", reason, is_sure and not is_alias_in(trial, reason))
            )


def _lack(trial: Trial, place: Place, offered: Sequence[Member], demanded: Sequence[Member] = ()) -> Verdict | None:
    """Judges whether a type lacks the symbol, or with `demanded`, what its bases ask for in its place."""
    heir, language = trial.definition(place), language_of(place[0])
    rules = row_of(language).types
    wanted = [shape_of(each.definition, language) for each in demanded] or _new_demands(trial)
    must_declare = rules.abstract_declares and heir.kind == "class" and (demanded or _owner_kind(trial) == "interface")
    if not wanted or trial.name in rules.given_names.split() or not (_is_concrete(heir) or must_declare):
        return None
    declared = [each for each in offered if each.owner.kind != "interface"]
    is_met = [any(_provides(each, shape, language) for each in offered) for shape in wanted]
    inside = [each for each in trial.definitions(place[0]) if heir.line <= each.line <= heir.end_line]
    if all(is_met) or (must_declare and not _is_concrete(heir) and declared):
        return None
    if heir.kind == "enum" and any(each.name == trial.name for each in inside):  # Its constants implement it.
        return None
    is_merged = any(each.key == f"{heir.key}#2" for each in trial.definitions(place[0])) or "#" in heir.key
    is_hidden = trial.inspector.has_foreign_base(place, rules.inert_bases.split()) or trial.may_generate(place[0])
    is_sure = not is_hidden and not (is_merged and rules.flattens) and not row_of(language).calls.any_count
    if rules.abstract_until_used and not _is_instantiated(trial, place):
        if any(place in trial.inspector.ancestors(each) for each in trial.heirs):
            return None
        is_sure = False
    asker = f", which `{demanded[0].owner.name}` requires" if demanded else ""
    return Verdict("implementer", f"{type_name(heir)} lacks `{trial.name}`{asker}", is_sure)


def _new_demands(trial: Trial) -> list[Shape]:
    """Lists the abstract overloads that implementers did not have to provide before."""
    if not trial.change.is_added:
        return []
    return [
        each
        for each in trial.shapes
        if is_abstract(each.traits, _owner_kind(trial)) and each not in trial.change.original
    ]


def _is_provided(trial: Trial, offered: Sequence[Member], language: str) -> bool:
    others = [each for each in offered if each.definition not in trial.present]
    changed = [each for each in trial.shapes if each not in trial.change.original]
    return all(any(_provides(each, shape, language) for each in others) for shape in changed)


def _provides(member: Member, wanted: Shape, language: str) -> bool:
    """Tells whether a member implements what is wanted. Among overloads, it takes the right number of parameters."""
    own = member.definition
    if is_abstract(own.traits, member.owner.kind):
        return False
    if not load_language(language).overloads or own.parameters is None or wanted.parameters is None:
        return True
    return len(own.parameters) == len(wanted.parameters)


def _owner_kind(trial: Trial) -> str:
    return trial.definition(trial.owner).kind if trial.owner else ""


def _is_concrete(definition: Definition) -> bool:
    is_partial = "abstract" in definition.traits or definition.signature.startswith("trait ")
    return definition.kind in ("class", "enum") and not is_partial


def _is_instantiated(trial: Trial, place: Place) -> bool:
    name = trial.definition(place).name
    for path in trial.readable(trial.suspects.around(place, [name], ["calls"])):
        links = (link for reach in trial.inspector.reaches(path, [name]) for link in reach.links)
        calls = (link for link in links if link.kind == "calls" and (link.target_path, link.target_key) == place)
        if any(trial.misfits(path, link.line, Verdict("", "")) for link in calls):
            return True
    return False
