"""Decides, by each language's rules, whether anything outside a file may supply a name that the file does not bind."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from posixpath import dirname, join

from tree_sitter import Node

from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown import packaged
from sidecar.check.sure.unknown.mentions import NameSearch, OutOfTimeError, nearest_name
from sidecar.check.sure.unknown.occurrences import Occurrences
from sidecar.check.sure.unknown.openings import EXECUTES_HERE, OWN_NAMESPACE
from sidecar.check.sure.unknown.positions import WILDCARD
from store.code.extraction.parsing import ancestors, text
from store.code.languages.registry import definitions, parse
from store.code.model.languages import C_HEADERS, is_test, language_of
from store.code.model.text import decode_source

_MOST_WITNESSES = 6
"""How many other files are parsed to see whether they too use a name without importing it."""
_MACRO = r"([\w:]+)(?:!|_\()"
"""The parser may have been given `name!(` as `name_(`."""
_CRATE = r"""(?m)(?:^|[{,"']|dependencies\.)\s*NAME(?!\w)"""
"""A key or a value of a manifest that may give a crate its name."""
_AUTO_IMPORTS = r'"(?:nuxt|nitropack|wxt|unplugin-auto-import|unimport)"'


def name_faults(file: EditedFile, name: str, uses: Sequence[Node]) -> Iterator[Fault]:
    """Yields a fault at each use, if the name is newly unbound and surely has no supplier."""
    language, mentions = file.language, NameSearch(file, name)
    if name not in file.known_names and re.search(mentions.word, file.old_text) and not _was_imported(mentions):
        old = Occurrences(language, file.old_text.encode("utf-8", "replace"), file.parsed(file.old_text))
        if old.unbound(name):
            return
    try:
        uses = [use for use in uses if not file.is_silenced(use.start_point.row + 1)]
        uses = [use for use in uses if _RULES[language](mentions, use)]
        reason = f"`{name}` is not imported or defined{_hint(mentions)}" if uses else ""
    except OutOfTimeError:
        yield from file.unjudged(name)
        return
    yield from (Fault("undefined_name", use.start_point.row + 1, reason) for use in uses)


def _was_imported(mentions: NameSearch) -> bool:
    """Tells whether the edit has dropped an import that supplied the name without spelling it as an identifier."""
    file, removed = mentions.file, "\n".join(mentions.file.removed)
    if file.path.endswith(".go"):
        return re.search(rf'[/"]{mentions.name}(?:[./]v\d+)?"', file.old_text) is not None
    return any(each.module in re.findall(WILDCARD, removed) for each in file.scene.code.symbols_named(mentions.name))


def _hint(mentions: NameSearch) -> str:
    homes = [path for path in mentions.homes if is_test(mentions.file.path) or not is_test(path)]
    return f"; see {' or '.join(homes)}" if 0 < len(homes) <= 2 else ""


def _python(mentions: NameSearch, use: Node) -> bool:
    file = mentions.file
    opens = r"(?m)^\s*from \S+ import \*|\b(?:globals|locals|vars)\(\)[.\[]|[(,] *globals\(\)|\bNameError\b"
    if re.search(rf"{opens}|{EXECUTES_HERE}|sys\.modules\[|global_enum|^# Databricks|^# %%", file.text):
        return False
    if "exec(" in file.text and re.search(OWN_NAMESPACE, file.text):
        return False
    folder = dirname(file.path)
    submodules = (join(folder, f"{mentions.name}.py"), join(folder, mentions.name, "__init__.py"))
    if file.path.endswith("__init__.py") and any(map(file.scene.locator.is_file, submodules)):
        return False
    is_run_by_others = file.path.endswith((".pyi", "conf.py", "config.py")) and "import " not in file.text
    is_injected = mentions.matches(r"builtins\w*\W{1,14}NAME") or (
        file.path.endswith("conf.py") and text(use) == "tags"
    )
    return not (is_run_by_others or is_injected)


def _script(mentions: NameSearch, use: Node) -> bool:
    """Hosts and `@types` packages add globals that we cannot list, so it takes a sign that this name is none."""
    file, name = mentions.file, mentions.name
    is_module = re.search(r"(?m)^\s*(?:import|export)\b|\brequire\(|\bmodule\.exports\b", file.text)
    is_intrinsic = use.parent and use.parent.type.startswith("jsx_") and use.parent.type != "jsx_expression"
    if not is_module or file.path.endswith(".d.ts") or (is_intrinsic and not name[0].isupper()):
        return False
    if any(each.type == "enum_body" for each in ancestors(use)):  # There a bare name may be another member.
        return False
    if re.search(r"/\*\s*globals?\s|<reference |\bwith \(|\beval\(", file.text) or _has_auto_imports(file):
        return False
    if mentions.matches(r"\btypeof NAME\s*[!=]=|\b(?:window|global|globalThis|self)\b[^\n.]{0,12}\.NAME|Global\(.NAME"):
        return False
    if any(_may_be_ambient(path, source, mentions) for path, source in mentions.texts.items()):
        return False
    if any(_uses_unbound(path, mentions) for path in list(mentions.texts)[:_MOST_WITNESSES]):
        return False
    is_exported = any(each.exported and each.parent == 0 for _, each in mentions.definitions)
    if is_exported or re.search(mentions.word, file.old_text) or name in file.known_names:
        return True
    if mentions.matches(r"^import\b[^;'\"]*NAME|NAME[^;=\n]*= require\("):
        return True
    is_called = use.parent is not None and use.parent.child_by_field_name("function") == use
    # A member is often named after its type, as in `binaryType: BinaryType`.
    words = {each for each in re.findall(r"[\w$]+", file.text) if each[0].isupper() == name[0].isupper()}
    is_slip = nearest_name(name, list(words))
    return not mentions.texts and bool(is_slip or (is_called and re.fullmatch(r"[a-z]+[A-Z]\w+", name)))


def _has_auto_imports(file: EditedFile) -> bool:
    manifests = (path for path in file.scene.codebase.paths if path.endswith("package.json"))
    return any(re.search(_AUTO_IMPORTS, file.scene.codebase.text(path) or "") for path in manifests)


def _may_be_ambient(path: str, source: str, mentions: NameSearch) -> bool:
    is_script = not re.search(r"(?m)^(?:import|export)\b|\brequire\(|\bexports\b", source)
    return "declare global" in source or (is_script and (path.endswith(".d.ts") or path in mentions.homes))


def _uses_unbound(path: str, mentions: NameSearch) -> bool:
    """Tells whether a file that has not been edited uses the name in the same way, and so shows it to be a global."""
    scene, language = mentions.file.scene, language_of(path)
    if path in scene.revisions or path in scene.session.edits.files or language in ("vue", "svelte"):
        return False
    source = mentions.texts[path].encode("utf-8", "replace")
    return bool(Occurrences(language, source, parse(language, source).root_node).unbound(mentions.name))


def _go(mentions: NameSearch, use: Node) -> bool:
    file = mentions.file
    folders = {f"/{dirname(path).rpartition('/')[2]}" for path in file.scene.codebase.paths}
    head = re.split(r"(?m)^(?:func|type|var|const)\b", file.text)[0]
    for alias, imported in re.findall(r'(?m)^\s*(?:import)?\s*\(?\s*([\w.]*)\s*"([^"]+)"', head):
        usual = re.sub(r"[./]v\d+$", "", imported).rpartition("/")[2]
        is_standard = "." not in imported.partition("/")[0] and f"/{usual}" not in folders
        is_unnamed = not is_standard and not re.search(rf"\b{re.escape(usual)}\.\w", file.text[len(head) :])
        is_qualifier = use.parent is not None and use.parent.type in ("selector_expression", "qualified_type")
        if alias == "." or (not alias and (usual == mentions.name or (is_unnamed and is_qualifier))):
            return False  # A package's name need not be the end of its path.
    return not any(_defines_in_go(source, mentions) for source in _siblings(file, ".go"))


def _siblings(file: EditedFile, extension: str) -> Iterator[str]:
    """Yields the text of the files beside one, from the disk, since generated ones may be ignored by git."""
    locator, folder = file.scene.locator, dirname(file.path)
    for name in os.listdir(os.path.join(locator.root, folder)):
        if name.endswith(extension) and (path := join(folder, name)) != file.path:
            yield decode_source(locator.content(path) or b"")


def _defines_in_go(source: str, mentions: NameSearch) -> bool:
    if not re.search(mentions.word, source):
        return False
    data = source.encode("utf-8", "replace")
    root = parse("go", data).root_node
    declared = (node for node in root.children if node.type in ("var_declaration", "const_declaration"))
    is_listed = any(re.search(rf"(?m)^(?:var|const)?[\w\t, ]*{mentions.word}(?!\.)", text(node)) for node in declared)
    return root.has_error or is_listed or any(each.key == mentions.name for each in definitions("go", data))


def _rust(mentions: NameSearch, use: Node) -> bool:
    file, name = mentions.file, mentions.name
    codebase = file.scene.codebase
    if any(each.type in ("macro_definition", "macro_invocation") for each in ancestors(use)):
        return False
    macros = {found[1] for node in _items(file.root) if (found := re.match(_MACRO, text(node)))} - {"macro_rules"}
    if not all(_is_plain_macro(mentions, macro) for macro in macros):
        return False
    types = re.findall(r"\b(?:struct|enum|trait) (\w+)", file.text)
    has_generators = re.search(r"#\[(?:\w+::|derive\([^)]*(?:Builder|Discriminants|Iter|Kind)|pin_project)", file.text)
    if has_generators and any(each in name for each in types):
        return False
    if use.parent and use.parent.child_by_field_name("path") == use and name.islower():
        manifests = [codebase.text(path) or "" for path in codebase.paths if path.endswith("Cargo.toml")]
        if (
            not manifests
            or any(re.search(_CRATE.replace("NAME", name), each.replace("-", "_")) for each in manifests)
            or mentions.matches(r"extern crate.*NAME")
        ):
            return False
    globs = re.findall(r"(?m)^([ \t]*)(?:pub\S* )?use ([^;]*\*[^;]*);", file.text)
    globs = [path for indent, path in globs if not (indent and path == "super::*")]
    globs = [path for path in globs if path.removeprefix("self::") != f"{name}::*"]
    if name[0].islower():  # An enum's variants are capitalised.
        globs = [path for path in globs if not re.fullmatch(r"[\w:]*\b[A-Z]\w*::\*", path)]
    if not globs:
        return not any(
            re.search(r"\binclude!\(", source) and file.path.rpartition("/")[2] in source
            for source in mentions.texts.values()
        )
    outside = r"(?m)^(?:pub\S* )?use (?!crate|super|self)[a-z][^;]*\*"
    is_inside = all(re.match(r"(?:crate|super|self)::", path) for path in globs)
    return (
        is_inside and not mentions.texts and not any(re.search(outside, each) for _, each in mentions.containing("::*"))
    )


def _is_plain_macro(mentions: NameSearch, macro: str) -> bool:
    """Tells whether a macro is the project's own, and neither spells the name nor pastes names together."""
    head = f"macro_rules! {macro}"
    found = {path: source for path, source in mentions.containing(head) if re.search(rf"{head}\b", source)}
    return bool(found) and not any(path in mentions.texts or "paste" in source for path, source in found.items())


def _items(module: Node) -> Iterator[Node]:
    for node in module.named_children:
        body = node.child_by_field_name("body") if node.type == "mod_item" else None
        yield from _items(body) if body else [node]


def _c(mentions: NameSearch, _: Node) -> bool:
    """Judges a name in C or C++.

    System headers are not read, so only a function of the project is judged: some included header must spell it.
    """
    file = mentions.file
    is_function = any(each.kind == "function" and each.parent == 0 for _, each in mentions.definitions)
    if (
        not is_function
        or not file.path.endswith((".c", ".cc", ".cpp"))
        or any(True for _ in mentions.containing(f'{file.path.rpartition("/")[2]}"'))
    ):
        return False
    reached = [file.path]
    for path in reached:
        source = file.scene.codebase.text(path) or ""
        if "##" in source or (path != file.path and path in mentions.texts):
            return False
        for mark, header in re.findall(r'(?m)^\s*#\s*include\s*(\S)([^">\n]*)', source):
            found = [each for each in file.scene.codebase.paths if f"/{each}".endswith(f"/{header.lstrip('./')}")]
            if mark != "<" and not found:
                return False
            reached += [each for each in found if each not in reached]
    is_member = any(each.kind == "method" for _, each in mentions.definitions)
    return (
        not is_member and any(path.endswith(C_HEADERS) for path in mentions.texts) and "_" in mentions.name.strip("_")
    )


_RULES: dict[str, Callable[[NameSearch, Node], bool]] = {
    "python": _python,
    **dict.fromkeys(("javascript", "typescript", "tsx"), _script),
    "go": _go,
    "rust": _rust,
    "java": packaged.java,
    "kotlin": packaged.kotlin,
    "csharp": packaged.csharp,
    "php": packaged.php,
    "c": _c,
    "cpp": _c,
}
"""Each tells whether a use is surely an error."""
