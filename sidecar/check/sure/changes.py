"""Finds the symbols that an edit has removed, renamed or declared differently. It resolves nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hints.impact.contracts import (
    changed_result_counts,
    contract_of,
    is_abstract,
    is_made_async,
    is_made_hidden,
    is_made_property,
    is_narrowed,
    mismatch,
)
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision, Versions
from sidecar.check.sure.scene import Scene
from store.code.model.graph import Definition, Parameter, plain_key
from store.code.model.languages import CONSTRUCTORS, FOLDER_STEMS, language_family, language_of, row_of
from store.code.model.text import content_digest
from store.sessions.events import Contract, Reshaped
from store.sessions.parts.edits import DIGEST_PREFIX

MAX_EARLIER = 6
_UNCALLED = ("namespace", "route")

Groups = dict[str, list[Definition]]
"""The overloads under each plain key."""


def reshapings(scene: Scene) -> Iterator[Reshaped]:
    """Yields the changed symbols, each with what it was at first and the misfits last found for it."""
    tables = {path: (_groups(each.old), _groups(each.new)) for path, each in scene.revisions.items()}
    departed = [(path, key) for path, (old, new) in tables.items() for key in old.keys() - new.keys()]
    counts = Counter(key for _, key in departed)
    homes = {key: path for path, key in departed if key and counts[key] == 1}
    for path, revision in scene.revisions.items():
        old, new = tables[path]
        if revision.old and (not revision.new or revision.old[0].packages != revision.new[0].packages):
            yield _whole_file(scene, path, revision.old)
        if revision.new:
            # What has come here from another file is compared with what it was there.
            arrived = {key for key in new.keys() - old.keys() if key in homes and _is_kin(homes[key], path)}
            moved = {
                key: tables[home][0][key]
                for key, home in (homes.items() if arrived else ())
                if key in arrived or key.partition(".")[0] in arrived
            }
            yield from _symbols(scene, path, moved | old, new)
        if revision.old and revision.new:
            yield from _no_longer_passed_on(scene, path, revision, new)


def overloads(definitions: Sequence[Definition], key: str) -> list[Definition]:
    return [each for each in definitions if plain_key(each.key) == key and not _is_behind_method(each)]


def parameters_of(contracts: Sequence[Contract]) -> list[tuple[Parameter, ...]]:
    return [contract.parameters for contract in contracts if contract.parameters is not None]


def spellings(change: Reshaped) -> list[str]:
    """Returns words of which every user of the symbol spells one: its name, a constructor's class, or its file's."""
    if not change.key:
        return [module_word(change.path), *(contract.key.rpartition(".")[2] for contract in change.original)]
    *owners, name = change.key.split(".")
    return [name, *(owners[-1:] if name in (*CONSTRUCTORS, "__call__") or change.is_added else ())]


def module_word(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in FOLDER_STEMS else stem


def short_digest(locator: DiskLocator, path: str) -> str:
    data = locator.content(path)
    return "" if data is None else content_digest(data)[:DIGEST_PREFIX]


def _is_behind_method(definition: Definition) -> bool:
    """Tells whether a definition is a field that shares its name with a method, of which it is no overload."""
    return definition.key.endswith("#0")


def _is_kin(one: str, other: str) -> bool:
    return language_family(one) == language_family(other)


def _groups(definitions: Sequence[Definition]) -> Groups:
    groups: Groups = {}
    for definition in (each for each in definitions if not _is_behind_method(each)):
        groups.setdefault(plain_key(definition.key), []).append(definition)
    return groups


def _whole_file(scene: Scene, path: str, old: Sequence[Definition]) -> Reshaped:
    top = (each for each in old[1:] if old[each.parent].kind in ("module", "namespace") and each.kind != "route")
    contracts = tuple(dict.fromkeys(contract_of(each, language_of(path))._replace(inputs=()) for each in top))
    known = scene.session.contracts.of(path, "")
    return known or Reshaped(path, "", removed=True, original=contracts, packages=old[0].packages)


def _symbols(scene: Scene, path: str, old: Groups, new: Groups) -> Iterator[Reshaped]:
    language = scene.locator.language(path)
    for key in filter(None, {**new, **old}):
        before, after = ([contract_of(each, language) for each in table.get(key, ())] for table in (old, new))
        owner_key = key.rpartition(".")[0]
        if before == after or (before or after)[0].kind in _UNCALLED or _follows_owner(key, old, new):
            continue
        owner = new[owner_key][0] if owner_key in new else None
        known = scene.session.contracts.of(path, key)
        change = known or Reshaped(path, key, original=tuple(before))
        earlier = [*change.earlier, *parameters_of(before)]
        if not before and owner and _is_first_constructor(after[0], owner):
            earlier.append(())
        change = change._replace(earlier=tuple(dict.fromkeys(earlier))[:MAX_EARLIER])
        # An alias of an object type makes the same demands as an interface.
        kind = "" if owner is None else "interface" if owner.kind == "type" else owner.kind
        demands = [sum(is_abstract(each.traits, kind) for each in side) for side in (before, after)]
        if not after:
            from sidecar.check.sure.successors import successor_of

            yield change._replace(removed=True, successor=successor_of(key, old, new))
        elif demands[1] > demands[0]:
            yield change._replace(removed=False, successor="", is_added=True)
        elif known or (change.earlier and not before) or _may_break(before, after, language):
            yield change._replace(removed=False, successor="")


def _follows_owner(key: str, old: Groups, new: Groups) -> bool:
    """Tells whether a member came or went with its type or function, which is then the only change."""
    owner = key.rpartition(".")[0]
    return (owner in old) != (owner in new) and (old.get(owner) or new[owner])[0].kind != "namespace"


def _is_first_constructor(contract: Contract, owner: Definition) -> bool:
    is_constructor = "constructor" in contract.traits or contract.key.rpartition(".")[2] in CONSTRUCTORS
    is_demanding = any(each.required for each in contract.parameters or ())
    return is_constructor and is_demanding and "struct" not in owner.signature.split()


def _may_break(old: Sequence[Contract], new: Sequence[Contract], language: str) -> bool:
    """Tells whether any user can notice how a definition has changed. Otherwise no resolver needs to be loaded."""
    if not old:
        return False
    is_inheritable = new[0].kind == "method" and not {"private", "static"} & set(new[0].traits)
    lost = [each for each in parameters_of(old) if each not in parameters_of(new)] if parameters_of(new) else []
    if lost and (is_inheritable or row_of(language).types.prototypes or not _only_gained_options(lost, new)):
        return True
    is_hidden = any(each.exported for each in old) and not any(each.exported for each in new)
    is_hidden |= row_of(language).types.prototypes and "static" in set(new[0].traits) - set(old[0].traits)
    if is_made_property(old, new) or is_made_hidden(old, new):
        return True
    if len(old) > 1 and _override_shapes(old) - _override_shapes(new):
        return True
    if is_hidden or is_made_async(old, new, language) or any(is_narrowed(old, each, language) for each in new):
        return True
    is_retyped = is_inheritable and any(all(mismatch(was, each, language) for each in new) for was in old)
    return is_retyped or changed_result_counts(old, new, language) is not None


def _override_shapes(contracts: Sequence[Contract]) -> Counter[int]:
    """Counts overrides by their number of parameters. Those of several traits may be alike in all else."""
    return Counter(len(each.parameters or ()) for each in contracts if "override" in each.traits)


def _only_gained_options(lost: Sequence[tuple[Parameter, ...]], new: Sequence[Contract]) -> bool:
    return all(
        any(now[: len(was)] == was and not any(each.required for each in now[len(was) :]) for now in parameters_of(new))
        for was in lost
    )


def _no_longer_passed_on(scene: Scene, path: str, revision: Revision, new: Groups) -> Iterator[Reshaped]:
    """Yields the names that a file offered by listing them, as the index of a package does, and has dropped."""
    row, (digest, data) = row_of(language_of(path)), revision.before
    is_index = path.rpartition("/")[2].partition(".")[0] in (row.conventions.folder_stem, "lib")
    if not row.types.passed_on or (row.conventions.package_file and not is_index):
        return
    is_between_definitions = [each.checksum for each in revision.old[1:]] == [
        each.checksum for each in revision.new[1:]
    ]
    if data is None and (is_index or is_between_definitions):
        data = Versions(scene.code).blob(digest)
    old, now = (_passed_on(each or b"", row.types.passed_on) for each in (data, scene.locator.content(path)))
    successor = min(now - old) if len(now - old) == len(old - now) == 1 else ""
    # A CommonJS module offers its own definitions by such a list too, and they bear no mark of it.
    listed_only = {each.key for each in revision.old if not each.exported and each.key in new}
    defined = {*new, *(each.key for each in revision.old)} - listed_only
    for name in sorted(old - now - defined):
        yield scene.session.contracts.of(path, name) or Reshaped(path, name, removed=True, successor=successor)


def _passed_on(data: bytes, pattern: str) -> set[str]:
    lists = re.findall(pattern, data.decode(errors="replace"), re.MULTILINE)
    items = (item for listed in lists for item in re.sub(r"(?:#|//).*", "", listed).split(","))
    return {name for item in items for name in re.findall(r"(\w+)[\s}]*$", item)}
