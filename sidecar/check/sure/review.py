"""Finds the misfits of changed symbols, by giving each to the judges that its change calls for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sidecar.check.sure.changes import short_digest
from sidecar.check.sure.implementers import declared_misfits
from sidecar.check.sure.prototypes import prototype_misfits
from sidecar.check.sure.removals import Removals
from sidecar.check.sure.reviewed_symbol import LEAST_FILES, ReviewedSymbol
from sidecar.check.sure.scene import Scene
from sidecar.check.sure.syntax.brackets import newly_unmatched
from sidecar.check.sure.users import user_misfits
from store.code.languages.registry import parse
from store.code.model.languages import row_of
from store.sessions.events import Misfit, Reshaped

_MEMBERS = ("method", "property", "field", "function")


class Review:
    """Reviews the changes of one scene."""

    def __init__(self, scene: Scene, changes: Sequence[Reshaped]) -> None:
        self._scene, self._changes = scene, changes
        self._unbalanced: dict[str, bool] = {}

    def judged(self, change: Reshaped) -> Reshaped:
        """Finds all the misfits of a change afresh. Those in an unaltered file that there is no time for stay."""
        scene = self._scene
        if len(scene.judged) >= LEAST_FILES and scene.is_late:
            is_same = short_digest(scene.locator, change.path) == change.digest
            return change._replace(misfits=self._unaltered(change) if is_same else (), unchecked=1)
        symbol = ReviewedSymbol(scene, change)
        found = [*self._misfits(symbol), *(each for each in self._unaltered(change) if each.path in symbol.unchecked)]
        by_line = {(each.path, each.line): each for each in sorted(found, key=lambda each: not each.sure)[::-1]}
        is_gone = not symbol.present
        return change._replace(
            removed=is_gone,
            successor=change.successor if is_gone else "",
            moved_to=self._removals.new_home(symbol) if is_gone and found else "",
            misfits=tuple(sorted(by_line.values())),
            unchecked=len(symbol.unchecked),
            omitted=0,
            digest=short_digest(scene.locator, change.path),
        )

    @cached_property
    def _removals(self) -> Removals:
        return Removals(self._scene, self._changes)

    def _misfits(self, symbol: ReviewedSymbol) -> Iterator[Misfit]:
        if not symbol.language:  # A script that is gone, or has lost its first line.
            return
        if self._is_unbalanced(symbol.change.path) or (not symbol.present and self._removals.is_garbled(symbol)):
            return
        yield from self._removals.misfits(symbol)
        if symbol.present:
            yield from user_misfits(symbol)
        if symbol.present and symbol.rules.prototypes:
            yield from prototype_misfits(symbol)
        if "." in symbol.change.key:
            yield from _implementer_misfits(symbol, self._changes)

    def _is_unbalanced(self, path: str) -> bool:
        """Tells whether a lost bracket has moved a file's definitions into one another, so that none can be judged."""
        if path not in self._unbalanced:
            text, language = self._scene.codebase.text(path) or "", self._scene.locator.language(path)
            is_odd = any(text.count(opener) != text.count(closer) for opener, closer in ("{}", "()", "[]"))
            is_broken = is_odd and parse(language, text.encode("utf-8", "replace")).root_node.has_error
            self._unbalanced[path] = is_broken and newly_unmatched(language, "", text) is not None
        return self._unbalanced[path]

    def _unaltered(self, change: Reshaped) -> tuple[Misfit, ...]:
        return tuple(each for each in change.misfits if short_digest(self._scene.locator, each.path) == each.digest)


def _implementer_misfits(symbol: ReviewedSymbol, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    """Judges the symbol's implementers, and its own type as an implementer. `changes` are all that are under review."""
    contracts = [*symbol.change.original, *symbol.contracts]
    if not contracts or any("constructor" in each.traits or each.kind not in _MEMBERS for each in contracts):
        return
    if symbol.rules.literals:
        from sidecar.check.sure.literals import literal_misfits

        yield from literal_misfits(symbol)
    if symbol.rules.implicit_interfaces:
        from sidecar.check.sure.implicit import implicit_misfits

        yield from implicit_misfits(symbol, changes)
    elif row_of(symbol.language).conventions.trait_header:
        from sidecar.check.sure.blocks import block_misfits

        yield from block_misfits(symbol)
    elif symbol.owner and (contracts[0].kind != "field" or symbol.change.is_added):
        yield from declared_misfits(symbol, symbol.owner)
