"""Finds the symbols that an edit has removed, renamed or given other parameters."""

from collections.abc import Iterator, Sequence

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision
from store.code.model.differences import differences, essential
from store.code.model.graph import Definition, Parameter, plain_key
from store.code.model.languages import CONSTRUCTORS, FOLDER_STEMS
from store.code.model.text import content_digest
from store.sessions.events import Reshaped
from store.sessions.parts.contracts import Contracts
from store.sessions.parts.edits import DIGEST_PREFIX

MAX_EARLIER = 6
_UNCALLED = ("namespace", "route")


def reshapings(path: str, revision: Revision, contracts: Contracts) -> Iterator[Reshaped]:
    """Yields the changed symbols, each with its earlier parameters and the misfits last found for it."""
    if revision.old and not revision.new:
        yield Reshaped(path, "", removed=True)
        return
    shown = essential(differences(revision.old, revision.new))
    added = [each.new for each in shown if each.new and not each.old]
    for key in dict.fromkeys(plain_key(each.key) for each in shown if each.change != "modified"):
        old, new = overloads(revision.old, key), overloads(revision.new, key)
        known = contracts.of(path, key) or Reshaped(path, key)
        earlier = tuple(dict.fromkeys([*known.earlier, *parameters_of(old)]))[:MAX_EARLIER]
        if old and not new and old[0].kind not in _UNCALLED:
            yield known._replace(earlier=earlier, removed=True, successor=_successor(old[0], added))
        elif earlier and parameters_of(new) and parameters_of(new) != parameters_of(old):
            yield known._replace(earlier=earlier, removed=False, successor="")


def overloads(definitions: Sequence[Definition], key: str) -> list[Definition]:
    return [definition for definition in definitions if plain_key(definition.key) == key]


def parameters_of(definitions: Sequence[Definition]) -> list[tuple[Parameter, ...]]:
    return [definition.parameters for definition in definitions if definition.parameters is not None]


def spellings(change: Reshaped) -> list[bytes]:
    """Returns words of which every user of the symbol spells one: its name, a constructor's class, or its file's."""
    *owners, name = change.key.split(".") if change.key else [module_word(change.path)]
    return [word.encode("utf-8", "replace") for word in [name, *(owners[-1:] if name in CONSTRUCTORS else ())]]


def module_word(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in FOLDER_STEMS else stem


def short_digest(locator: DiskLocator, path: str) -> str:
    data = locator.content(path)
    return "" if data is None else content_digest(data)[:DIGEST_PREFIX]


def _successor(gone: Definition, added: Sequence[Definition]) -> str:
    """Names the one new sibling that is like it, or stands where it stood."""
    owner = gone.key.rpartition(".")[0]
    siblings = [each for each in added if each.kind == gone.kind and each.key.rpartition(".")[0] == owner]
    alike = [each for each in siblings if each.line == gone.line] or [
        each for each in siblings if each.parameters == gone.parameters
    ]
    return alike[0].name if len(alike) == 1 else ""
