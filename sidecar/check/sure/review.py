"""Finds the misfits of changed symbols. The index names the suspects; the resolver, run on the saved files, judges."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from hints.impact.breakage import broken_by_parameters
from hints.impact.fit import Parameters, call_misfit
from hints.impact.misfits import DECORATED, User, base_misfit_reason, removal_misfits, signature_misfits
from hints.impact.users import family
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision, Versions, parseable
from sidecar.check.codebase import SavedCodebase
from sidecar.check.sure.changes import module_word, overloads, parameters_of, short_digest, spellings
from store.code.languages.registry import load_language, parse
from store.code.model.graph import Definition, Link, Symbol
from store.code.model.languages import language_of
from store.code.model.words import terms
from store.code.query.reader import IndexReader
from store.code.resolution.resolver import Resolver
from store.sessions.events import Misfit, Reshaped
from store.sessions.session import Session

MAX_SECONDS = 2.5
"""Half of the hook's deadline. Files that there was no time for are counted, and said to be unchecked."""
LEAST_FILES = 8
"""Checked however slow the machine is: loading the resolver costs more than they do."""
MAX_MISFITS = 120
MAX_MENTIONS = 100


class Review:
    """Reviews changed symbols for one hook. `revisions` are the files that it has just seen change."""

    def __init__(
        self, locator: DiskLocator, code: IndexReader, session: Session, revisions: Mapping[str, Revision]
    ) -> None:
        self._locator, self._code, self._session, self._revisions = locator, code, session, revisions
        self._codebase = SavedCodebase(locator, code, [*revisions, *reversed(session.edits.files)])
        self._resolver = Resolver(self._codebase, load_language)
        self._users: dict[str, User | None] = {}
        self._earlier: dict[str, tuple[Resolver, Sequence[Definition]] | None] = {}
        self._deadline = time.monotonic() + MAX_SECONDS

    def everywhere(self, change: Reshaped) -> Reshaped:
        """Finds all the misfits afresh, after the symbol itself has changed."""
        change = self._as_saved(change)
        if change.removed and self._is_garbled(change):
            return change._replace(removed=False, misfits=())
        listed = [misfit.path for misfit in change.misfits]
        return self.within(change, [*listed, *self._indexed_suspects(change), *self._unindexed_suspects(change)])

    def within(self, change: Reshaped, paths: Iterable[str]) -> Reshaped:
        """Finds the misfits in these files afresh, and keeps those in all others as they were."""
        waiting, checked = dict.fromkeys(paths), set()
        found: list[Misfit] = []
        for path in waiting:
            is_late = len(self._users) >= LEAST_FILES and time.monotonic() > self._deadline
            if is_late or len(found) >= MAX_MISFITS:
                break
            checked.add(path)
            found += {misfit.line: misfit for misfit in self._misfits_in(path, change)}.values()
        found += [misfit for misfit in change.misfits if misfit.path not in checked]
        found.sort()
        misfits = tuple(found[:MAX_MISFITS])
        checked -= {misfit.path for misfit in found[MAX_MISFITS:]}
        return change._replace(
            misfits=misfits, unchecked=len(waiting) - len(checked), digest=short_digest(self._locator, change.path)
        )

    def _as_saved(self, change: Reshaped) -> Reshaped:
        """Updates a change from the disk, since a symbol may have come back or gone while no hook was looking."""
        facts = self._codebase.facts(change.path)
        stands = bool(facts and overloads(facts.definitions, change.key))
        return change._replace(removed=not stands, successor="" if stands else change.successor)

    def _is_garbled(self, change: Reshaped) -> bool:
        """Tells whether a syntax error, as between two steps of one edit, hides a definition that is still there."""
        source = parseable(change.path, self._locator.content(change.path) or b"")
        if source is None or change.successor or not any(word in source for word in spellings(change)):
            return False
        return parse(language_of(change.path), source).root_node.has_error

    def _indexed_suspects(self, change: Reshaped) -> list[str]:
        code, (owner_key, _, name) = self._code, change.key.rpartition(".")
        symbol = code.symbol(change.path, change.key)
        if not change.removed:
            return list(self._unfitting_files(symbol, change)) if symbol else []
        if symbol:
            return [edge.symbol.file_path for edge in code.incoming(symbol) if edge.confidence == "resolved"]
        if not change.key:
            return [path for path, _ in code.search_files(terms(module_word(change.path))[:1], MAX_MENTIONS)]
        if load_language(language_of(change.path)).shared_names:  # A use needs no import, and may leave no trace.
            return [path for path, _ in code.search_files(terms(name)[-1:], MAX_MENTIONS)]
        owner = code.symbol(change.path, owner_key) if owner_key else None
        heirs = family(code, owner, "inherits", upward=False) if owner else []
        places = [(change.path, change.key), *((heir.file_path, f"{heir.key}.{name}") for heir in heirs)]
        users = [edge.symbol for locator in places for edge in code.dangling(*locator)]
        return [each.file_path for each in (*users, *filter(None, (code.symbol(*locator) for locator in places)))]

    def _unfitting_files(self, symbol: Symbol, change: Reshaped) -> Iterator[str]:
        for old, new in product(change.earlier, self._present(change)):
            yield from (broken.user.file_path for broken in broken_by_parameters(self._code, symbol, old, new))
            if call_misfit(DECORATED, old, new, language_of(change.path)):
                yield from (edge.symbol.file_path for edge in self._code.incoming(symbol, ["references"]))

    def _unindexed_suspects(self, change: Reshaped) -> list[str]:
        words = spellings(change)
        return [
            path
            for path in self._codebase.unindexed
            if any(word in (self._locator.content(path) or b"") for word in words)
        ]

    def _misfits_in(self, path: str, change: Reshaped) -> Iterable[Misfit]:
        if path not in self._users:
            self._users[path] = self._user(path)
        user = self._users[path]
        if user is None:
            return ()
        if change.removed:
            return removal_misfits(user, change, self._links_before(path, change.path))
        symbol, present = self._code.symbol(change.path, change.key), self._present(change)
        heirs = family(self._code, symbol, "overrides", upward=False) if symbol else []
        found = (
            signature_misfits(user, change, present, {(heir.file_path, heir.key) for heir in heirs}) if present else ()
        )
        return [*found, *self._against_its_bases(user, change)] if path == change.path and change.earlier else found

    def _against_its_bases(self, user: User, change: Reshaped) -> Iterator[Misfit]:
        for link in user.resolution.links:
            method = user.definitions[link.source]
            if link.kind == "overrides" and link.confidence == "resolved" and method.key == change.key:
                facts = self._codebase.facts(link.target_path)
                bases = overloads(facts.definitions, link.target_key) if facts else []
                if len(bases) == 1 and (reason := base_misfit_reason(method, change, bases[0], user.language)):
                    yield user.misfit(method.line, reason)

    def _present(self, change: Reshaped) -> Sequence[Parameters]:
        facts = self._codebase.facts(change.path)
        return parameters_of(overloads(facts.definitions, change.key)) if facts else []

    def _user(self, path: str) -> User | None:
        facts = self._codebase.facts(path) if path in self._codebase.paths else None
        if facts is None:
            return None
        edit = self._session.edits.files.get(path)
        edited = None if edit and edit["change"] == "added" else list(edit["symbols"]) if edit else []
        lines = (self._codebase.text(path) or "").split("\n")
        free = {expression[1] for expression in facts.expressions if expression[0] == "free"}
        digest, resolution = short_digest(self._locator, path), self._resolver.resolve(path)
        return User(path, digest, language_of(path), lines, facts.definitions, resolution, free, edited)

    def _links_before(self, path: str, changed: str) -> list[Link]:
        if changed not in self._earlier:
            self._earlier[changed] = self._as_before(changed)
        if (earlier := self._earlier[changed]) is None:
            return []
        resolver, definitions = earlier
        links = resolver.resolve(path).links
        return _moved(links, definitions, self._revisions[path].new) if path == changed else links

    def _as_before(self, path: str) -> tuple[Resolver, Sequence[Definition]] | None:
        """Returns a resolver that sees this file as it was before the edit, and the file's definitions then."""
        if path not in self._revisions:
            return None
        digest, data = self._revisions[path].before
        facts = self._codebase.facts_of(path, digest, data) or self._codebase.facts_of(
            path, digest, Versions(self._code).blob(digest)
        )
        return (Resolver(self._codebase.with_version(path, facts), load_language), facts.definitions) if facts else None


def _moved(links: Sequence[Link], old: Sequence[Definition], new: Sequence[Definition]) -> list[Link]:
    """Moves an old version's links to the lines where they may be now: as far from either end of their user."""
    standing = {definition.key: definition for definition in new}
    return [
        link._replace(line=link.line + shift)
        for link in links
        if (user := standing.get(old[link.source].key))
        for shift in (user.line - old[link.source].line, user.end_line - old[link.source].end_line)
    ]
