"""Reports the members in new lines that a fully known type lacks.

The resolver is loaded only for a member that is new to its file and that the index does not account for.
"""

import re
from collections.abc import Iterator

from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.builtins import is_standard_member

_MEMBER = r"(?:([\w$]+)|[)\]]|^)\s*(?:[?!]*\.|->|::)(?=([A-Za-z_]\w*))"
"""A receiver and its member. The member is only looked at, since in a chain it is the next receiver."""
_SELVES = ("self", "this", "$this", "cls", "Self", "static")


def missing_members(file: EditedFile) -> Iterator[Fault]:
    if file.language in ("", "vue", "svelte"):
        return
    wanted: dict[str, set[int]] = {}
    added = "\n".join(file.lines[line - 1] for line in file.added_lines)
    for line in file.added_lines | file.known_lines:
        for receiver, name in re.findall(_MEMBER, file.lines[line - 1]):
            if name in wanted or name in file.known_names or _is_doubtful(file, receiver, name, added):
                wanted.setdefault(name, set()).add(line)
    if wanted and not file.is_fixture:
        from sidecar.check.sure.unknown.owners import member_faults

        yield from member_faults(file, wanted)


def _is_doubtful(file: EditedFile, receiver: str, name: str, added: str) -> bool:
    """Tells, by the text and the index, whether a member may be one that its owner lacks."""
    spelt = re.compile(rf"[.>:]{name}\b").findall
    if len(spelt(file.text)) > len(spelt(added)) or any(map(spelt, file.removed)):
        return False
    code, is_self = file.scene.code, receiver in _SELVES
    if is_self and file.revision and any(each.name == name for each in file.revision.new):
        return False
    homes = code.defining(name)
    if homes and not is_self:
        owners = [symbol.key.partition(".")[0] for symbol in code.symbols_named(name) if "." in symbol.key]
        if file.path in homes or any(each in file.text for each in owners) or set(homes) & set(file.used_files):
            return False
    if is_self or _may_be_own(file, receiver):
        return True
    return not (homes or is_standard_member(file.language, name) or _is_spelt_elsewhere(file, name))


def _may_be_own(file: EditedFile, receiver: str) -> bool:
    """Tells whether a receiver is named after a type of the project, or first appears on a line that names one."""
    first = re.search(rf"(?m)^.*(?<![\w.]){re.escape(receiver)}\b.*", file.text) if receiver else None
    words = {receiver.capitalize(), *re.findall(r"\b[A-Z]\w*[a-z]\w*", first[0] if first else "")}
    code = file.scene.code
    is_module = bool(receiver and code.files_named(f"{receiver}.{file.path.rpartition('.')[2]}"))
    return is_module or any(
        each.kind in ("class", "interface", "enum") for word in words for each in code.symbols_named(word, 3)
    )


def _is_spelt_elsewhere(file: EditedFile, name: str) -> bool:
    """Tells whether another file that the index offers has the member, as it will if that belongs to a library."""
    from store.code.model.words import terms

    found = file.scene.code.search_files(terms(name), 4)
    texts = (file.scene.locator.content(path) or b"" for path, _ in found if path != file.path)
    return any(re.search(rb"[.>:]%b\b" % name.encode(), text) for text in texts)
