"""Finds the uses of what was removed, renamed, moved or no longer exported.

A use is left behind if it leads nowhere, and would lead to the symbol if that were put back. So no old version of any
file is needed, and the answer is the same after one edit as after many.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from hints.impact.contracts import contract_of, is_made_hidden
from hints.impact.misfits import Verdict
from sidecar.capture.disk.versions import parseable
from sidecar.check.sure.changes import module_word, overloads, spellings
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from sidecar.check.sure.scene import Scene
from sidecar.check.sure.suspects import FEW_FILES
from sidecar.check.sure.unknown.builtins import bases_without
from store.code.languages.registry import load_language, parse
from store.code.model.accessors import accessors_of
from store.code.model.facts import Facts, Use
from store.code.model.graph import plain_key
from store.code.model.languages import language_family
from store.code.resolution.inspection import Inspector, ResolvedUse
from store.code.resolution.stand_ins import empty_file, with_stand_in
from store.sessions.events import Contract, Misfit, Reshaped

_USES = {"calls": "calls", "imports": "imports", "inherits": "extends"}


class Removals:
    def __init__(self, scene: Scene, changes: Sequence[Reshaped]) -> None:
        self._scene, self._changes = scene, changes

    def misfits(self, symbol: ReviewedSymbol) -> Iterator[Misfit]:
        change = symbol.change
        lost = {contract.key for contract in self._lost(change)}
        if not lost and not (not change.key and self._is_new_file(change)):
            return
        alias = symbol.rules.aliases.replace("NAME", re.escape(symbol.name))
        if alias and any(re.search(alias, line) for line in symbol.lines(change.path)):
            return
        words, home = spellings(change), self._home(change)
        if self._has_accessors(change):
            words = [*words, *accessors_of(symbol.name)]
        is_shared = load_language(symbol.language).shared_names
        found = []
        for path in symbol.readable(self._suspects(symbol, words, is_shared)):
            before, now = (each.reaches(path, words, not change.key) for each in (self._restored, symbol.inspector))
            for was, reach in zip(before, now, strict=True):
                links = (link for link in was.links if link.target_path == home and link.confidence == "resolved")
                keys = {plain_key(link.target_key) for link in links} & (lost if change.key else {"", *lost})
                if (
                    keys
                    and _is_stranded(was, reach, is_shared, bool(change.key))
                    and not _is_optional(symbol, path, reach)
                ):
                    found.append((path, reach.use, max(keys)))
            found += [(path, use, key) for key in lost for use in _imported_members(symbol, path, key)]
        is_sure = bool(found) and not self._may_remain(symbol, [path for path, _, _ in found])
        for path, use, key in found:
            reason = f"{_USES.get(use.kind, 'uses')} {f'`{key}`' if is_shared and key and not change.key else 'it'}"
            if key.rpartition(".")[2] not in symbol.rules.given_names.split():
                yield from symbol.misfits(
                    path, use.line, Verdict("private" if symbol.present else "removed", reason, is_sure)
                )

    def is_garbled(self, symbol: ReviewedSymbol) -> bool:
        """Tells whether a syntax error, as between two steps of one edit, hides a definition that is still there."""
        change = symbol.change
        data = self._scene.locator.content(change.path)
        source = None if data is None else parseable(change.path, data)
        if source is None:
            return self._scene.locator.is_file(change.path)
        if change.successor or not symbol.suspects.spells(change.path, spellings(change)):
            return False
        return parse(symbol.language, source).root_node.has_error

    def new_home(self, symbol: ReviewedSymbol) -> str:
        """Names the one edited file that now defines what is gone from here."""
        change, scene = symbol.change, self._scene
        keys = {change.key} if change.key else {contract.key for contract in change.original}
        paths = [path for path in {**scene.revisions, **scene.session.edits.files} if path != change.path]
        homes = [
            path
            for path in paths
            if keys and language_family(path) == language_family(change.path) and self._gained(path, keys)
            if keys <= {plain_key(each.key) for each in symbol.definitions(path)}
        ]
        return homes[0] if len(homes) == 1 and not change.successor else ""

    def _gained(self, path: str, keys: set[str]) -> bool:
        revision, edit = self._scene.revisions.get(path), self._scene.session.edits.files.get(path)
        if revision and keys & {each.key for each in revision.new} - {each.key for each in revision.old}:
            return True
        return bool(edit and (edit["change"] == "added" or any(edit["symbols"].get(key) == "added" for key in keys)))

    @cached_property
    def _restored(self) -> Inspector:
        """A resolver for the project with a stand-in for all that these changes took away."""
        codebase, versions = self._scene.codebase, dict[str, Facts]()
        for change in self._changes:
            home, lost = self._home(change), self._lost(change)
            facts = versions.get(home) or codebase.facts(home) or empty_file(change.packages)
            for contract in lost:
                traits = (*contract.traits, "accessors") if self._has_accessors(change) else contract.traits
                facts = with_stand_in(facts, contract.key, contract.kind, traits, contract.extended)
            if lost or not change.key:
                versions[home] = facts
        return codebase.with_versions(versions).inspector()

    def _has_accessors(self, change: Reshaped) -> bool:
        """Tells whether a change is to a field for which Lombok may have generated methods."""
        is_field = change.path.endswith(".java") and any(each.kind == "field" for each in change.original)
        return is_field and "lombok" in (self._scene.codebase.text(change.path) or "")

    def _lost(self, change: Reshaped) -> list[Contract]:
        """Lists what a change took away and has not come back."""
        facts = self._scene.codebase.facts(self._home(change))
        definitions = facts.definitions if facts else []
        if not change.key:
            return [contract for contract in change.original if not overloads(definitions, contract.key)]
        contract = change.original[0] if change.original else Contract(change.key, "function")
        present, owner = overloads(definitions, change.key), change.key.rpartition(".")[0]
        if is_made_hidden(
            change.original, [contract_of(each, self._scene.locator.language(change.path)) for each in present]
        ):
            return [contract]
        if present:
            is_marked = load_language(self._scene.locator.language(change.path)).explicit_exports and not owner
            return [contract] * (is_marked and contract.exported and not any(each.exported for each in present))
        is_inherited = {"override", "constructor"} & set(contract.traits)
        return [] if is_inherited or (change.is_added and not change.original) or facts is None else [contract]

    def _home(self, change: Reshaped) -> str:
        """Returns the path of the stand-ins. A file that is now in another package leaves them in one beside it."""
        facts = None if change.key else self._scene.codebase.facts(change.path)
        stem, _, extension = change.path.rpartition(".")
        return f"{stem}~.{extension}" if facts and facts.packages != change.packages else change.path

    def _is_new_file(self, change: Reshaped) -> bool:
        return not self._scene.locator.is_file(self._home(change))

    def _suspects(self, symbol: ReviewedSymbol, words: Sequence[str], is_shared: bool) -> Iterator[str]:
        change, suspects, code = symbol.change, symbol.suspects, self._scene.code
        if not change.key and not is_shared:
            words = [module_word(change.path)]
        paths = suspects.spelling(words, change.path)
        if len(paths) > FEW_FILES and change.key and (symbol.owner or not is_shared):
            near = {change.path, *suspects.unindexed(words, change.path), *(path for path, _ in symbol.heirs)}
            near.update(suspects.users((change.path, change.key)) or ())
            near.update(edge.symbol.file_path for edge in code.loose_uses(symbol.name))
            paths = [path for path in paths if path in near]
        # A folder's index is imported from inside it without any name.
        folder = change.path.rpartition("/")[0]
        is_index = not change.key and not is_shared and folder.endswith(words[0])
        yield from sorted(path for path in self._scene.codebase.paths if is_index and _is_below(path, change.path))
        yield from (path for path in paths if self._scene.is_late or suspects.spells(path, words))

    def _may_remain(self, symbol: ReviewedSymbol, users: Sequence[str]) -> bool:
        """Tells whether the name may still be there in a way that the resolver cannot see."""
        change, rules, owner = symbol.change, symbol.rules, symbol.owner
        if not change.key or symbol.present:
            return False
        if symbol.may_generate(change.path, change.key) or any(
            not symbol.definitions(path) for path in symbol.unchecked
        ):
            return True
        if owner is None and _has_declared_type(symbol):
            return True
        if owner is None:  # An object may have the member from one that is spread into it.
            is_member = "." in change.key and all(each.kind != "function" for each in change.original)
            return is_member and not change.successor and not load_language(symbol.language).shared_names
        if rules.dynamic and change.original and change.original[0].kind in ("field", "property"):
            assigned = rf"(?:\.|->|@){re.escape(symbol.name.lstrip('@'))}\s*=[^=]"
            if any(re.search(assigned, line) for path in {*users, change.path} for line in symbol.lines(path)):
                return True
        if change.successor:
            return False
        has_bases = not load_language(symbol.language).private_by_default or load_language(symbol.language).overloads
        inert = [*rules.inert_bases.split(), *bases_without(symbol.language, symbol.name)]
        if has_bases and symbol.inspector.has_foreign_base(owner, inert):
            return True
        return rules.dynamic and any(symbol.inspector.offered(heir, symbol.name) for heir in symbol.heirs)


def _imported_members(symbol: ReviewedSymbol, path: str, key: str) -> Iterator[Use]:
    """Yields the imports of a lost type's members, as by `import static`, and the uses of what they imported."""
    change, inspector = symbol.change, symbol.inspector
    packages = change.packages or [name for each in symbol.definitions(change.path)[:1] for name in each.packages]
    for qualified in (f"{package}.{key}" for package in packages):
        pattern = rf"(?m)^import (?:static )?{re.escape(qualified)}\.(\w+)\b"
        names = re.findall(pattern, symbol.scene.codebase.text(path) or "")
        if names and not inspector.locate(qualified, path):
            reaches = (each for each in inspector.reaches(path, names) if each.status != "found")
            bare = rf"(?<![\w.:])(?:{'|'.join(names)})\b|{pattern.removeprefix('(?m)')}"
            yield from (each.use for each in reaches if re.search(bare, symbol.line(path, each.use.line)))


def _has_declared_type(symbol: ReviewedSymbol) -> bool:
    """Tells whether a member is one of a variable with a written type, which then decides what members there are."""
    holder = symbol.change.key.rpartition(".")[0]
    declaration = rf"\b(?:const|let|var) {re.escape(holder.rpartition('.')[2])}\s*:"
    return bool(holder) and any(re.search(declaration, line) for line in symbol.lines(symbol.change.path))


def _is_below(path: str, index: str) -> bool:
    return path.startswith(index.rpartition("/")[0] + "/") and language_family(path) == language_family(index)


def _is_stranded(was: ResolvedUse, now: ResolvedUse, is_shared: bool, has_file: bool) -> bool:
    if now.use.kind == "imports" and not now.links:
        return True
    # Where names need no import, the resolver takes one that leads nowhere for a library's.
    return was.status == "found" and (now.status != "found" if is_shared or not has_file else now.status == "missing")


def _is_optional(symbol: ReviewedSymbol, path: str, reach: ResolvedUse) -> bool:
    """Tells whether an import is only tried, or the preprocessor only asks if a name is there."""
    if re.match(r"\s*#\s*(?:if|elif|undef)", symbol.line(path, reach.use.line)):
        return True
    return reach.use.kind == "imports" and symbol.line(path, reach.use.line - 1).strip() in ("try:", "try {")
