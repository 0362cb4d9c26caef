"""Reads from an edit which names it has retired: symbols, keys, flags, routes, variables and paths."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from hints.leftovers.edits import Edit, LineChange
from hints.leftovers.source import TEMPLATES, FileText, words_of
from store.code.model.graph import Definition, plain_key
from store.code.model.languages import FOLDER_STEMS, row_of
from store.records import NamedTuple

Kind = Literal["symbol", "member", "import", "key", "environment", "flag", "route", "variable", "file"]
"""An `import` is a name that a module took from another, and a `variable` is one that is handed to a template."""

DEFINED = ("symbol", "member", "import")
"""The kinds that code defines, as opposed to those that only strings spell."""

NAME = r"(-{0,2}[^\W\d][\w-]*)"
LITERAL = r"""(?<=["'`])([\w/][\w./:<>{}-]{2,60})(?<!:)(?:,[\w,]+)?(?=["'`])"""
KEY = r"""\s*(?:- |export |ENV |ARG )?["']?([^\W\d][\w.-]+(?::\w+)*)["']?\s*[:=]"""
READS_ENVIRONMENT = r"(?i)env|\$\{"
DECLARES_FLAG = (
    r"(?i)(?:argument|option|\bopt|flags?|\.on|\blong)\w*(?:\(\))?(?:\.\w+|<\w+>)?\(\s*\[?"
    r"""(?:["']-\w["'],\s*|&[\w.]+, )?["'](?:-\w[, |]+)?$"""
)
MAX_LINES = 200
"""Of the lines that were removed from one file."""
MAX_PAIRED = 30
"""A longer run of replaced lines was rewritten, and says nothing about which name replaced which."""


class OldName(NamedTuple):
    kind: Kind
    spelling: str
    path: str
    """The file that no longer has it."""
    successor: str = ""
    """What stands in its place, if it was renamed."""
    owner: str = ""
    """The class of a member, the module of a symbol as a dotted path, or the template of a variable."""

    @property
    def is_compound(self) -> bool:
        """Tells whether the spelling is surely a name, and not a plain word."""
        return len(words_of(self.spelling)) > 1


def unread_lines(edit: Edit) -> int:
    """Counts the removed lines in which `retired_names` has no room to look for keys, flags and routes."""
    is_read = edit.old.role not in ("test", "docs") and not (edit.is_deleted and not edit.old.language)
    return len(_removed_lines(edit)[MAX_LINES:]) * is_read


def _removed_lines(edit: Edit) -> list[str]:
    return [line for change in edit.changes for line in change.removed if len(line) < 300]


def retired_names(edit: Edit) -> list[OldName]:
    """Lists what the file had and has no more. The names in tests and docs are nobody's to rely on."""
    if edit.old.role in ("test", "docs"):
        return []
    if edit.is_deleted and not edit.old.language:  # Its keys were those of the tool that read it, and remain so.
        return list(_files(edit))
    changes = [change for change in edit.changes if change.removed]
    renames = {old: new for change in changes for old, new in _substitutions(change)}
    lines = _removed_lines(edit)[:MAX_LINES]
    found = [*_files(edit), *_definitions(edit, renames), *_routes(edit, lines), *_command_parameters(edit)]
    found += _variables(edit, renames)
    found += (name for line in lines for name in _in_line(edit, line, renames))
    distinct = {name[:2]: name for name in reversed(found) if len(name.spelling) > 2}
    return [name for name in reversed(distinct.values()) if not _is_kept(edit, name)]


def _is_kept(edit: Edit, name: OldName) -> bool:
    """Says whether a name lives on: a definition while its file's code spells it, another while its strings do."""
    if name.successor or name.kind in ("route", "file"):
        return False
    alive = ("code",) if name.kind in DEFINED else ("string", "text")
    return any(edit.new.region_at(at) in alive for at in edit.new.find(name.spelling))


def _successor(edit: Edit, name: str, renames: dict[str, str]) -> str:
    """Returns what stands in the place of a name, if that is new to the file."""
    successor = "".join(renames.get(part, part) for part in re.split(NAME, name))
    return successor if edit.new.spells(successor) and not edit.old.spells(successor) else ""


def _substitutions(change: LineChange) -> Iterator[tuple[str, str]]:
    """Pairs the lines that differ only in a name or two, and yields each such name with its replacement."""
    if max(len(change.removed), len(change.added)) > MAX_PAIRED:
        return
    added = [re.split(NAME, line.strip()) for line in change.added if len(line) < 300]
    for before in (re.split(NAME, line.strip()) for line in change.removed if len(line) < 300):
        options = [
            ([pair for pair in zip(before[1::2], after[1::2], strict=True) if pair[0] != pair[1]], after)
            for after in added
            if before[::2] == after[::2]
        ]
        if options:
            pairs, after = min(options, key=lambda option: len(option[0]))
            is_anchored = len(pairs) < len(before) // 2 or len(change.removed) == len(change.added)
            if is_anchored and len({"".join(words_of(old)) for old, _ in pairs}) <= 2:
                added.remove(after)
                yield from pairs


def _files(edit: Edit) -> Iterator[OldName]:
    if edit.is_deleted and ("/" in edit.path or "." in edit.path):
        yield OldName("file", edit.path, edit.path)


def _definitions(edit: Edit, renames: dict[str, str]) -> Iterator[OldName]:
    keys = {plain_key(definition.key) for definition in edit.new_definitions}
    names = {each.name for each in edit.new_definitions} - {each.name for each in edit.old_definitions}
    for old in edit.old_definitions:
        if not old.key or plain_key(old.key) in keys or old.is_test or not old.name.isidentifier():
            continue
        parent = edit.old_definitions[old.parent]
        if old.kind in ("route", "endpoint", "namespace") or parent.kind in ("function", "method"):
            continue
        successor = renames[old.name] if renames.get(old.name) in names else ""
        if parent.kind in ("module", "namespace") and "." not in old.key.removeprefix(f"{parent.key}."):
            yield OldName("symbol", old.name, edit.path, successor, _module(edit.path))
        elif (parent.key and parent.key in keys) or (not parent.key and not edit.is_deleted):
            yield OldName("member", old.name, edit.path, successor, plain_key(old.key).split(".")[-2])


def _module(path: str) -> str:
    parts = path.rpartition(".")[0].split("/")
    return ".".join(parts[:-1] if parts[-1] in FOLDER_STEMS else parts)


def _routes(edit: Edit, removed: Sequence[str]) -> Iterator[OldName]:
    before, after = _route_paths(edit.old_definitions), _route_paths(edit.new_definitions)
    shapes = {route_pattern(path) for path in after}
    gone, fresh = [path for path in before if route_pattern(path) not in shapes], [p for p in after if p not in before]
    for path in gone:
        yield OldName("route", path, edit.path, fresh[0] if len(gone) == len(fresh) == 1 else "")
        # A client often keeps the router's prefix in a variable, and spells only the rest.
        for rest in re.findall(LITERAL, "\n".join(removed)):
            if path.endswith(rest) and rest.startswith("/") and rest.count("/") > 1:
                yield OldName("route", rest, edit.path)


def _command_parameters(edit: Edit) -> Iterator[OldName]:
    """Finds the parameters that a command has lost, where a framework makes a flag of each."""
    commands = {each.key: each for each in edit.new_definitions if any("command" in d for d in each.decorators)}
    for old in (each for each in edit.old_definitions if each.key in commands):
        before, after = ({p.name.replace("_", "-") for p in each.parameters or ()} for each in (old, commands[old.key]))
        gone, fresh = sorted(before - after), sorted(after - before)
        for flag in gone:
            yield OldName("flag", f"--{flag}", edit.path, f"--{fresh[0]}" if len(gone) == len(fresh) == 1 else "")


def _route_paths(definitions: Sequence[Definition]) -> list[str]:
    routes = (each.name.rpartition(" ")[2] for each in definitions if each.kind == "route" and not each.is_test)
    return list(dict.fromkeys("/" + path.lstrip("/") for path in routes))


def route_pattern(path: str) -> str:
    """Turns a route into a pattern for its URLs, in which a parameter stands for any segment."""
    segments = path.strip("/").split("/")
    return "".join("/" + (r"[^/\s\"'`]+" if re.search("[:<{*(]", part) else re.escape(part)) for part in segments)


def _variables(edit: Edit, renames: dict[str, str]) -> Iterator[OldName]:
    """Finds the renamed keywords and keys that stand near the name of a template."""
    if not renames or not any(extension in edit.new.text for extension in TEMPLATES):
        return
    for change in edit.changes:
        near = "\n".join(edit.new.lines[max(0, change.new_start - 8) : change.new_start + len(change.added) + 8])
        templates = [literal for literal in re.findall(LITERAL, near) if literal.endswith(TEMPLATES)]
        for key in re.findall(r"""(\w+)["']?(?:=|:| =>)""", "\n".join(change.removed)) if templates else ():
            if key in renames and not edit.old.spells(renames[key]):
                yield OldName("variable", key, edit.path, renames[key], templates[0])


def _in_line(edit: Edit, line: str, renames: dict[str, str]) -> Iterator[OldName]:
    path, row = edit.path, row_of(edit.old.language)
    if line.lstrip().startswith(("#", "//", "*", "/*")) and not line.lstrip().startswith("#["):
        return
    if line.startswith(("from ", "import ")):
        if row.conventions.package_file:
            for word in re.findall(r"(\w+)\s*(?:,|\)|$)", line.partition("import ")[2]):
                yield OldName("import", word, path, "", _module(path))
        return
    if edit.old.language:
        yield from _flags(edit, line, renames)
    key = re.match(KEY, line) if not edit.old.language and not edit.old.is_template else None
    literals = re.findall(LITERAL, line) if edit.old.language else []
    variables = [
        word
        for word in re.findall(r"\b[A-Z][A-Z\d_]{2,}\b", line)
        if (key and key[1] == word)
        or (re.search(READS_ENVIRONMENT, line) and word in literals)
        or f"env.{word}" in line
    ]
    for word in variables:
        if (successor := _successor(edit, word, renames)) or "_" in word:
            yield OldName("environment", word, path, successor)
    for word in [*literals, *([key[1]] if key and edit.old.is_settings else [])]:
        successor = _successor(edit, word, renames)
        if word in variables:
            continue
        if word.startswith("/"):
            if successor:
                yield OldName("route", word, path, successor)
        elif "/" not in word and sum(map(str.isdigit, word)) < 3 and (key or _is_key(line, word, successor)):
            yield OldName("key", word, path, successor)


def _flags(edit: Edit, line: str, renames: dict[str, str]) -> Iterator[OldName]:
    """Finds the flags that an edit retired.

    A flag that the file only passed on belongs to another program. A declaration may leave out the dashes.
    """
    dashed = re.findall(r"""["'](?:-\w[, |]+)?(--[a-z][\w-]+)""", line)
    bare = re.search(
        r"""(?:[Ff]lags?(?:\(\))?\.[A-Z]\w+\((?:&[\w.]+, )?|\b(?:long|\.option)(?:\(| = ))["'](\w[\w-]+)""", line
    )
    for flag in dashed:
        if any(declares_flag(edit.old, at) for at in edit.old.find(flag)):
            yield OldName("flag", flag, edit.path, _successor(edit, flag, renames))
    if bare and not edit.new.spells(f'"{bare[1]}"'):
        successor = _successor(edit, bare[1], renames)
        yield OldName("flag", f"--{bare[1]}", edit.path, successor and f"--{successor}")


def declares_flag(source: FileText, position: int) -> bool:
    """Tells whether the flag at a position is the first argument of a call that adds an option."""
    return re.search(DECLARES_FLAG, source.text[max(0, position - 80) : position]) is not None


def _is_key(line: str, word: str, successor: str) -> bool:
    """Tells whether a string of code names something. A later argument, or what follows a key, is only a value."""
    lead = line.partition(word)[0][:-1].rstrip()
    if lead.endswith(("yaml:", "toml:", "mapstructure:", "json:", "rename =")):
        return bool(successor) or not lead.endswith("json:")
    is_value = lead.endswith((",", ":", "==", "return", "?", "||"))
    return not is_value and (speaks_of_settings(lead) or (bool(successor) and len(words_of(word)) > 1))


def speaks_of_settings(text: str) -> bool:
    return any(word in text.lower() for word in ("conf", "cfg", "setting", "viper.", "property("))
