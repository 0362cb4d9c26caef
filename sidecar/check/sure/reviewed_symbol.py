"""Holds one changed symbol as it is saved now, with what every judge of its users needs."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from hints.impact.checksums import checksum_at
from hints.impact.contracts import contract_of
from hints.impact.misfits import Verdict
from sidecar.capture.disk.versions import Versions
from sidecar.check.sure.changes import overloads, short_digest
from sidecar.check.sure.scene import Scene
from sidecar.check.sure.suspects import Suspects
from store.code.model.graph import Definition, plain_key
from store.code.model.languages import language_of, row_of
from store.code.model.text import decode_code
from store.code.resolution.inspection import SymbolRef
from store.sessions.events import Misfit, Reshaped

LEAST_FILES = 8
"""Checked however slow the machine is: loading the resolver costs more than they do."""
_EXPECTS_ERROR = r"@ts-(?:expect-error|ignore)|(?:ssertRaises\w*|raises|raise)\((?:Type|Attribute|Import|Argument)Error"
_ASKS_FIRST = r"type: ignore(?!\[(?!attr|call|over|misc))|hasattr\(|respond_to\?|_exists\("


class ReviewedSymbol:
    def __init__(self, scene: Scene, change: Reshaped) -> None:
        self.scene, self.change = scene, change
        self.inspector, self.suspects = scene.resolver, Suspects(scene)
        self.language = scene.locator.language(change.path)
        self.rules = row_of(self.language).types
        self.name = change.key.rpartition(".")[2]
        self.present = overloads(self.definitions(change.path), change.key) if change.key else []
        self.contracts = [contract_of(each, self.language) for each in self.present]
        self.unchecked: set[str] = set()
        """The files that there was no time for, or that could not be parsed."""

    @cached_property
    def owner(self) -> SymbolRef | None:
        return self.inspector.owner(self.change.path, self.change.key)

    @cached_property
    def heirs(self) -> list[SymbolRef]:
        """The types that inherit from the symbol's owner, at any remove."""
        return self.with_heirs([self.owner])[1:] if self.owner else []

    def with_heirs(self, types: Iterable[SymbolRef]) -> list[SymbolRef]:
        found = dict.fromkeys(types)
        pending = list(found)
        for base in pending:
            for path in self.readable(self._heir_suspects(base)):
                new = self.inspector.subtypes(path, base)
                pending += [place for place in new if place not in found]
                found |= dict.fromkeys(new)
        return list(found)

    def definitions(self, path: str) -> list[Definition]:
        facts = self.scene.codebase.facts(path)
        return facts.definitions if facts else []

    def definition(self, place: SymbolRef) -> Definition:
        return self.inspector.definition(place)

    def _heir_suspects(self, base: SymbolRef) -> Iterator[str]:
        if name := self.definition(base).name:
            yield from self.suspects.around(base, [name], ["inherits"])
            pattern = self.rules.unnamed_types.replace("NAME", re.escape(name))
            users = self.suspects.users(base, ["calls", "references"]) if pattern else ()
            yield from (path for path in users or () if re.search(pattern, self.scene.codebase.text(path) or ""))

    def readable(self, paths: Iterable[str]) -> Iterator[str]:
        """Yields the files that can be judged while there is time, and notes the others."""
        scene = self.scene
        for path in dict.fromkeys(paths):
            if len(scene.judged) >= LEAST_FILES and scene.is_late:
                self.unchecked.add(path)
            elif scene.codebase.facts(path):
                scene.judged.add(path)
                yield path
            elif scene.locator.is_file(path):
                self.unchecked.add(path)

    def lines(self, path: str) -> list[str]:
        return self.scene.codebase.lines(path)

    def line(self, path: str, line: int) -> str:
        return "".join(self.lines(path)[line - 1 : line])

    def may_generate(self, path: str, key: str) -> bool:
        """Tells whether something in a file may supply the symbol undeclared, to the top of the file or to a type.

        `key` is that of the type or of one of its members. A line inside another definition must spell the name.
        """
        pattern = row_of(language_of(path)).types.generators.replace("NAME", re.escape(self.name))
        tops = (each for each in self.definitions(path) if each.parent == 0 and each.kind != "namespace")
        others = (each for each in tops if plain_key(each.key) != key.partition(".")[0])
        elsewhere = {line for each in others for line in range(each.line + 1, each.end_line + 1)}
        lines = (text for line, text in enumerate(self.lines(path), 1) if line not in elsewhere or self.name in text)
        return bool(pattern and re.search(pattern, "\n".join(lines), re.MULTILINE))

    def misfits(self, path: str, line: int, verdict: Verdict | None) -> list[Misfit]:
        """Records a verdict, unless there is none or the code around says that it expects the error."""
        lines = self.lines(path)
        above = "\n".join(lines[max(0, line - 2) : line])
        if verdict is None or re.search(f"{_EXPECTS_ERROR}|{_ASKS_FIRST}", above):
            return []
        digest = short_digest(self.scene.locator, path)
        return [Misfit(path, line, verdict.reason, checksum_at(lines, line), digest, verdict.kind, verdict.sure)]

    def is_rewritten(self, path: str, line: int, user_key: str) -> bool:
        """Tells whether a statement was written with the change in mind."""
        checksum = checksum_at(self.lines(path), line)
        if listed := {misfit.checksum for misfit in self.change.misfits if misfit.path == path}:
            return checksum not in listed
        edit, revision = self.scene.session.edits.files.get(path), self.scene.revisions.get(path)
        if edit and (revision is None or edit["original"] != revision.before.digest):
            return edit["change"] == "added" or any(f"{user_key}.".startswith(f"{key}.") for key in edit["symbols"])
        if revision is None:
            return False
        digest, data = revision.before
        data = data or (digest and Versions(self.scene.code).blob(digest)) or b""
        old = decode_code(language_of(path), data).split("\n")
        start = self.line(path, line).strip()[:8]
        return all(checksum_at(old, at) != checksum for at, text in enumerate(old, 1) if start in text)
