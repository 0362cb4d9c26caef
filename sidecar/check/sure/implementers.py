"""Finds the types that no longer provide what a base asks of them, after a method of either has changed."""

import re
from collections.abc import Iterator, Sequence

from hints.impact.contracts import contract_of, is_abstract, mismatch
from hints.impact.fit import override_misfit
from hints.impact.misfits import Verdict
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from sidecar.check.sure.standard_bases import baseless_override_misfits
from store.code.languages.registry import load_language
from store.code.model.graph import Definition
from store.code.model.languages import language_of, row_of
from store.code.resolution.inspection import OfferedMember, SymbolRef
from store.sessions.events import Contract, Misfit


def declared_misfits(symbol: ReviewedSymbol, owner: SymbolRef) -> Iterator[Misfit]:
    """Judges a member's overrides and its own type, in a language whose types declare their bases."""
    yield from _heir_misfits(symbol)
    yield from _own_misfits(symbol, owner)
    if symbol.language == "java":
        yield from baseless_override_misfits(symbol, owner)


def base_reason(symbol: ReviewedSymbol, own: Sequence[Contract], language: str) -> tuple[int, str]:
    """Finds the method among `own` that stood in for the changed symbol and no longer does, and says why."""
    for position, mine in enumerate(own):
        matched = [old for old in symbol.change.original if not mismatch(mine, old, language)]
        if not matched or not symbol.contracts:
            continue
        changed = [each for each in symbol.contracts if each not in symbol.change.original] or symbol.contracts
        if all(mismatch(mine, new, language) for new in symbol.contracts):
            return position, mismatch(mine, changed[0], language)
        if len(symbol.contracts) == 1 and not row_of(language).calls.exact_overrides:
            old, new = matched[0].parameters, symbol.contracts[0].parameters
            if new is not None and (reason := override_misfit(symbol.name, mine.parameters, old, new, language)):
                return position, reason
    return 0, ""


def own_reason(symbol: ReviewedSymbol, base: Contract, among: Sequence[Contract] = ()) -> str:
    """Says why the changed symbol, or each of these of its overloads, no longer stands in for a base that it did."""
    language = symbol.language
    reasons = [mismatch(new, base, language) for new in among or symbol.contracts]
    has_matched = any(not mismatch(old, base, language) for old in symbol.change.original)
    return f"{reasons[0]} (its base is `{base.key}`)" if has_matched and reasons and all(reasons) else ""


def is_alias_in(symbol: ReviewedSymbol, reason: str) -> bool:
    """Tells whether a reason rests on a type that is only another name, and so may be the same as the other."""
    is_about_types = re.match(r"override(?:'s parameter \d+ is `.*base's is `| returns)", reason)
    quoted = re.findall(r"`([^`]*)`", reason)[:2] if is_about_types else []
    words = [set(re.findall(r"\w+", each)) for each in quoted]
    names = words[0] ^ words[1] if len(words) == 2 else set()
    defining = symbol.scene.codebase.defining
    return any(
        each.kind == "type" and each.name == name
        for name in names
        if name[0].isupper() or "_" in name
        for path in defining(name)
        for each in symbol.definitions(path)
    )


def type_name(definition: Definition) -> str:
    return f"`{definition.name}`" if definition.name else "an unnamed class"


def _heir_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    if all("private" in each.traits for each in symbol.change.original) and not symbol.change.is_added:
        return
    lacking: dict[SymbolRef, Verdict] = {}
    for heir in symbol.heirs:
        offered = symbol.inspector.offered(heir, symbol.name)
        own = [each for each in offered if each.owner == symbol.definition(heir)]
        if found := list(_override_misfits(symbol, own, offered)):
            yield from found
        elif symbol.present and (verdict := _lack(symbol, heir, offered)):
            lacking[heir] = verdict
    for heir, verdict in lacking.items():  # To mend a class mends those below it.
        if symbol.rules.abstract_until_used or lacking.keys().isdisjoint(symbol.inspector.ancestors(heir)):
            yield from symbol.misfits(heir[0], symbol.definition(heir).line, verdict)


def _override_misfits(
    symbol: ReviewedSymbol, own: Sequence[OfferedMember], offered: Sequence[OfferedMember]
) -> Iterator[Misfit]:
    language = symbol.scene.locator.language(own[0].path) if own else ""
    for member in own:
        mine = contract_of(member.definition, language)
        is_marked = "override" in mine.traits
        inherited = [each for each in offered if each not in own]
        if not symbol.present:
            stood = any(not mismatch(mine, old, language) for old in symbol.change.original)
            if stood and not inherited and (is_marked or symbol.change.successor):
                is_sure = is_marked and not symbol.inspector.has_foreign_base((member.path, member.owner.key), ())
                yield from symbol.misfits(
                    member.path, member.definition.line, Verdict("removed", "overrides it", is_sure)
                )
            continue
        reason = base_reason(symbol, [mine], language)[1]
        has_overloads = load_language(language).overloads
        if not reason or (has_overloads and _is_provided(symbol, offered, language) and not is_marked):
            continue
        others = [each for each in inherited if each.definition not in symbol.present and each.definition.traits]
        is_demanded = any(is_abstract(each.traits, _owner_kind(symbol)) for each in symbol.contracts)
        if has_overloads:
            serves_another = any(_is_first_declaration(each, mine, language) for each in others)
            is_sure = (is_marked and not serves_another) or (is_demanded and _is_concrete(member.owner))
        else:
            is_shielded = symbol.rules.checks_nearest_base and any(
                each.definition not in symbol.present for each in inherited[:1]
            )
            is_sure = _is_enforced(symbol, mine, symbol.contracts[0]) and not is_shielded
        verdict = Verdict(
            "implementer" if is_demanded else "override", reason, is_sure and not is_alias_in(symbol, reason)
        )
        yield from symbol.misfits(member.path, member.definition.line, verdict)


def _is_first_declaration(member: OfferedMember, mine: Contract, language: str) -> bool:
    theirs = contract_of(member.definition, language)
    return "override" not in theirs.traits and not mismatch(mine, theirs, language)


def _is_enforced(symbol: ReviewedSymbol, own: Contract, base: Contract) -> bool:
    """Tells whether a mismatch is an error. Where nothing checks types, only one that fails every call is."""
    if not symbol.rules.dynamic or base.inputs or base.output or "bodiless" in base.traits:
        return not row_of(symbol.language).calls.any_count
    slots = [[each for each in contract.parameters or () if each.kind != "keywords"] for contract in (own, base)]
    needs = [sum(each.required for each in side) for side in slots]
    if "async" in base.traits and "async" not in own.traits:
        return symbol.rules.must_await
    is_short = needs[1] > len(slots[0]) and all(each.kind != "rest" for each in slots[0])
    return not row_of(symbol.language).calls.any_count and (is_short or needs[0] > len(slots[1]))


def _own_misfits(symbol: ReviewedSymbol, owner: SymbolRef) -> Iterator[Misfit]:
    offered = symbol.inspector.offered(owner, symbol.name)
    bases = [each for each in offered if each.owner != symbol.definition(owner)]
    has_overloads = load_language(symbol.language).overloads
    if not symbol.present:
        demanded = [each for each in bases if is_abstract(each.definition.traits, each.owner.kind)]
        if demanded and (verdict := _lack(symbol, owner, offered, demanded)):
            yield from symbol.misfits(owner[0], symbol.definition(owner).line, verdict)
        return
    for base in bases if has_overloads else bases[:1]:
        theirs = contract_of(base.definition, language_of(base.path))
        if "private" not in theirs.traits and (reason := own_reason(symbol, theirs)):
            changed = next(
                (each for each in symbol.contracts if each not in symbol.change.original), symbol.contracts[0]
            )
            if has_overloads:
                is_met = any(_provides(each, theirs, symbol.language) for each in bases)
                has_base = any(
                    not mismatch(changed, contract_of(each.definition, ""), symbol.language) for each in bases
                )
                if has_base and is_met:  # It now overrides another overload, and inherits this one.
                    continue
                is_sure = ("override" in changed.traits and not has_base) or (
                    not is_met and _is_concrete(symbol.definition(owner))
                )
            else:
                is_sure = _is_enforced(symbol, changed, theirs)
            line = symbol.present[symbol.contracts.index(changed)].line
            yield from symbol.misfits(
                symbol.change.path, line, Verdict("override", reason, is_sure and not is_alias_in(symbol, reason))
            )


def _lack(
    symbol: ReviewedSymbol, place: SymbolRef, offered: Sequence[OfferedMember], demanded: Sequence[OfferedMember] = ()
) -> Verdict | None:
    """Judges whether a type lacks the symbol, or with `demanded`, what its bases ask for in its place."""
    heir, language = symbol.definition(place), symbol.scene.locator.language(place[0])
    rules = row_of(language).types
    wanted = [contract_of(each.definition, language) for each in demanded] or _new_demands(symbol)
    must_declare = rules.abstract_declares and heir.kind == "class" and (demanded or _owner_kind(symbol) == "interface")
    if not wanted or symbol.name in rules.given_names.split() or not (_is_concrete(heir) or must_declare):
        return None
    declared = [each for each in offered if each.owner.kind != "interface"]
    is_met = [any(_provides(each, contract, language) for each in offered) for contract in wanted]
    inside = [each for each in symbol.definitions(place[0]) if heir.line <= each.line <= heir.end_line]
    if all(is_met) or (must_declare and not _is_concrete(heir) and declared):
        return None
    if heir.kind == "enum" and any(each.name == symbol.name for each in inside):  # Its constants implement it.
        return None
    is_merged = any(each.key == f"{heir.key}#2" for each in symbol.definitions(place[0])) or "#" in heir.key
    is_hidden = symbol.inspector.has_foreign_base(place, rules.inert_bases.split()) or symbol.may_generate(*place)
    is_sure = not is_hidden and not (is_merged and rules.flattens) and not row_of(language).calls.any_count
    if rules.abstract_until_used and not _is_instantiated(symbol, place):
        if any(place in symbol.inspector.ancestors(each) for each in symbol.heirs):
            return None
        is_sure = False
    asker = f", which `{demanded[0].owner.name}` requires" if demanded else ""
    return Verdict("implementer", f"{type_name(heir)} lacks `{symbol.name}`{asker}", is_sure)


def _new_demands(symbol: ReviewedSymbol) -> list[Contract]:
    """Lists the abstract overloads that implementers did not have to provide before."""
    if not symbol.change.is_added:
        return []
    return [
        each
        for each in symbol.contracts
        if is_abstract(each.traits, _owner_kind(symbol)) and each not in symbol.change.original
    ]


def _is_provided(symbol: ReviewedSymbol, offered: Sequence[OfferedMember], language: str) -> bool:
    others = [each for each in offered if each.definition not in symbol.present]
    changed = [each for each in symbol.contracts if each not in symbol.change.original]
    return all(any(_provides(each, contract, language) for each in others) for contract in changed)


def _provides(member: OfferedMember, wanted: Contract, language: str) -> bool:
    """Tells whether a member implements what is wanted. Among overloads, it takes the right number of parameters."""
    own = member.definition
    if is_abstract(own.traits, member.owner.kind):
        return False
    if not load_language(language).overloads or own.parameters is None or wanted.parameters is None:
        return True
    return len(own.parameters) == len(wanted.parameters)


def _owner_kind(symbol: ReviewedSymbol) -> str:
    return symbol.definition(symbol.owner).kind if symbol.owner else ""


def _is_concrete(definition: Definition) -> bool:
    is_partial = "abstract" in definition.traits or definition.signature.startswith("trait ")
    return definition.kind in ("class", "enum") and not is_partial


def _is_instantiated(symbol: ReviewedSymbol, place: SymbolRef) -> bool:
    name = symbol.definition(place).name
    for path in symbol.readable(symbol.suspects.around(place, [name], ["calls"])):
        links = (link for reach in symbol.inspector.reaches(path, [name]) for link in reach.links)
        calls = (link for link in links if link.kind == "calls" and (link.target_path, link.target_key) == place)
        if any(symbol.misfits(path, link.line, Verdict("", "")) for link in calls):
            return True
    return False
