"""Reports the names that an edit leaves in use with no import and no definition.

Nearly every name is bound in its own file, built in, or indexed beside it. Only the rest load the languages' rules.
"""

import re
from collections.abc import Iterator
from posixpath import dirname

from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.builtins import is_builtin, is_mere_homonym
from sidecar.check.sure.unknown.occurrences import Occurrences
from sidecar.check.sure.unknown.positions import POSITIONS, WILDCARD

_IMPORT = r"\b(?:import|use|using|require|include)\b|^\s*[\w\".{ /-]+,?$"
"""A line that may be an import, or a part of one."""


def undefined_names(file: EditedFile) -> Iterator[Fault]:
    language = file.language
    if language not in POSITIONS:
        return
    wanted = {name: lines for name, lines in _suspects(file, language).items() if not _is_supplied(file, name)}
    if not wanted or (file.root.has_error and not POSITIONS[language].is_preprocessed):
        return
    occurrences = Occurrences(language, file.source, file.root)
    for name, lines in wanted.items():
        uses = occurrences.unbound(name, lines)
        if uses and not file.is_fixture and not _is_indexed_nearby(file, language, name):
            from sidecar.check.sure.unknown.suppliers import name_faults

            yield from name_faults(file, name, uses)


def _is_supplied(file: EditedFile, name: str) -> bool:
    """Tells whether a name is built in, unless the file took the project's own of that name until this edit."""
    if not is_builtin(file.language, name):
        return False
    if not (is_mere_homonym(file.language, name) and any(name in line for line in file.removed)):
        return True
    was_imported = re.search(rf"""(?m)^import\b[^;'"]*\b{name}\b(?!\s+as\b)[^;'"]*['"]\.""", file.old_text)
    return not (was_imported and file.scene.code.defining(name))


def _suspects(file: EditedFile, language: str) -> dict[str, set[int] | None]:
    """Lists the names to judge, each with its new lines. All lines count for a name whose binding may have gone."""
    words = re.compile(rf"(?<![\w$]){POSITIONS[language].spelling}").findall
    suspects: dict[str, set[int] | None] = {}
    for line in file.added_lines:
        for word in words(file.lines[line - 1]):
            (suspects.get(word) or suspects.setdefault(word, {line}) or set()).add(line)
    removed = file.removed
    if file.is_large:  # Parsing it takes long, so only a word that is new to it or has lost its import is worth that.
        added = "\n".join(file.lines[line - 1] for line in file.added_lines)
        suspects = {word: lines for word, lines in suspects.items() if file.text.count(word) == added.count(word)}
        removed = [line for line in removed if re.search(_IMPORT, line)]
    gone = "\n".join(removed)
    if ("import" in gone or "using" in gone) and (packages := re.findall(WILDCARD, gone)):
        types = {word for word in words(file.text) if word[0].isupper()}
        named = file.scene.code.symbols_named
        suspects |= dict.fromkeys(word for word in types if any(each.module in packages for each in named(word)))
    return suspects | dict.fromkeys([*words(gone), *file.known_names])


def _is_indexed_nearby(file: EditedFile, language: str, name: str) -> bool:
    """Tells whether the index has the name at the top of another file of the same folder and package."""
    if not POSITIONS[language].shares_folders:
        return False
    code, folder = file.scene.code, dirname(file.path)
    beside = (path for path in code.defining(name) if dirname(path) == folder and path != file.path)
    package = "".join(re.findall(r"(?m)\b(?:package|namespace) ([\w.\\]+)(?:;|\s*\{|\s*$)", file.text)[:1])
    symbols = (code.symbol(path, name) for path in beside)
    return any(each and each.module == package.replace("\\", ".") for each in symbols)
