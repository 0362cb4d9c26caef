"""Decides whether a name surely has no supplier in Java, Kotlin, C# and PHP, whose files share packages."""

import re
from posixpath import basename

from tree_sitter import Node

from sidecar.check.sure.file_checks import EditedFile
from sidecar.check.sure.unknown.builtins import bases_without
from sidecar.check.sure.unknown.mentions import NameSearch
from store.code.extraction.parsing import ancestors, text

_PACKAGE = r"(?m)^\s*(?:package|namespace)\s+([\w.\\]+)"
_BUILD_FILES = ("pom.xml", ".gradle", ".gradle.kts", "BUILD", "BUILD.bazel")
_GENERATORS = r"(?i)generate|annotationProcessor|processor|protobuf|kapt|ksp|antlr|android|lombok|auto-?value|avro|jaxb"
_COMMON_IMPORTS = (
    r"(?:Array|Linked)?List|(?:Linked)?Hash(?:Map|Set)|(?:Tree)?(?:Map|Set)|Optional|Arrays|Collections?|Objects|UUID"
    r"|Collectors|Stream|IOException|Files?|Paths?|BigDecimal|Instant|Duration|LocalDate(?:Time)?|Pattern"
)
"""The JDK's types whose import is most often forgotten."""
_CSHARP_TYPES = ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")


def java(mentions: NameSearch, use: Node) -> bool:
    file, name = mentions.file, mentions.name
    if _is_in_own_package(mentions) or "lombok" in file.text or _starts_qualified_name(use):
        return False
    is_type = re.fullmatch(r"[A-Z]\w*[a-z]\w*|[A-Z]{2,4}", name) is not None
    for is_static, package in re.findall(r"(?m)^import\s+(static\s+)?([\w.]+)\.\*", file.text):
        if (is_static or is_type) and (mentions.texts or not is_project_package(mentions, package)):
            return False
    if _is_supplied(mentions, use):
        return False
    if is_type and (_is_importable(mentions) or re.fullmatch(_COMMON_IMPORTS, name)):
        return True
    if not _has_known_bases(mentions, use) or mentions.is_in_generated_code:
        return False
    is_in_enum = any(each.type in ("enum_declaration", "record_declaration") for each in ancestors(use))
    if is_in_enum and name in ("name", "ordinal", "values", "valueOf", "compareTo", "getDeclaringClass"):
        return False
    codebase = file.scene.codebase
    if any(path.endswith((f"/{name}.scala", f"/{name}.groovy")) for path in codebase.paths):
        return False
    builds = (codebase.text(path) or "" for path in codebase.paths if path.endswith(_BUILD_FILES))
    return not is_type or not (mentions.texts or any(re.search(_GENERATORS, each) for each in builds))


def kotlin(mentions: NameSearch, use: Node) -> bool:
    """Judges a name in Kotlin.

    A lambda's receiver may supply any name, so only a type that is imported or defined elsewhere is judged.
    """
    if _is_in_own_package(mentions) or re.search(r"(?m)^import .*\*", mentions.file.text):
        return False
    is_script = mentions.file.path.endswith(".kts")
    is_type = mentions.name.upper() != mentions.name
    return is_type and not is_script and _is_importable(mentions) and not _is_supplied(mentions, use)


def csharp(mentions: NameSearch, use: Node) -> bool:
    """Judges a name in C#.

    Every `using` is a wildcard, so a type is judged only if the project has it in a namespace out of view.
    """
    file = mentions.file
    owners = [each for each in ancestors(use) if each.type in _CSHARP_TYPES]
    partial = (each for each in owners if any(text(part) == "partial" for part in each.children))
    is_partial = not all(has_all_parts(file, text(each.child_by_field_name("name") or each)) for each in partial)
    everywhere = [source for _, source in mentions.containing("global using")]
    everywhere += [
        file.scene.codebase.text(path) or "" for path in file.scene.codebase.paths if path.endswith(("proj", ".props"))
    ]
    usings = re.findall(r"(?m)^\s*using\s+([^;(=]+);", file.text)
    usings += [
        each for source in everywhere for each in re.findall(r'(?:global using |<Using Include=")([^;"]+)', source)
    ]
    if not owners or is_partial or any("static " in each or mentions.name in each for each in usings):
        return False
    if _is_supplied(mentions, use) or mentions.is_in_generated_code or not _has_known_bases(mentions, use):
        return False
    if not mentions.homes:
        is_called = use.parent is not None and use.parent.type == "invocation_expression"
        is_variable = not mentions.name[0].isupper() and not mentions.texts
        return is_called or (is_variable and not any("query" in each.type for each in ancestors(use)))
    own = [f"{each}." for each in re.findall(_PACKAGE, file.text)]
    theirs = [re.findall(_PACKAGE, mentions.texts[path]) or [""] for path in mentions.homes]
    is_seen = any(
        not each or each in usings or "".join(own[:1]).startswith(f"{each}.") for found in theirs for each in found
    )
    is_foreign = any(not each.startswith("System") and not is_project_package(mentions, each) for each in usings)
    is_namespace = mentions.matches(r"^\s*(?:namespace|using) [\w.]*NAME")
    return not (is_seen or is_namespace or len(own) > 1 or (is_foreign and not _has_lost_using(mentions, theirs)))


def php(mentions: NameSearch, _: Node) -> bool:
    """Judges a name in PHP, where a bare class name in a namespace never falls back on a global class."""
    file = mentions.file
    if (
        len(re.findall(_PACKAGE, file.text)) != 1
        or _is_in_own_package(mentions)
        or mentions.matches(r"class_alias.*NAME")
    ):
        return False
    if re.search(rf"(?im)^\s*use\b[^;]*\b{mentions.name}\b\s*[,;}}]", file.text.partition("\nclass ")[0]):
        return False  # Class names ignore case.
    is_global = re.fullmatch(
        r"(?:Runtime|InvalidArgument|Logic)?Exception|Throwable|Closure|DateTime\w*", mentions.name
    )
    return bool(is_global or mentions.homes or _is_imported_somewhere(mentions, rf"^use [\w\\]*{mentions.word};"))


def has_all_parts(file: EditedFile, name: str) -> bool:
    """Tells whether a partial type of C# is written out in full: in several files, with no sign of a generator."""
    head = rf"\bpartial (?:class|struct|record|interface) {re.escape(name)}\b([^{{;]*)"
    sources = [source for _, source in NameSearch(file, name).containing("partial ") if re.search(head, source)]
    heads = [each for source in sources for each in re.findall(head, source)]
    has_base_class = any(re.search(r":\s*(?!I[A-Z])\w", each) for each in heads)
    has_marks = any(re.search(r"(?m)^\s*(?:\[|#if)|auto-?generated", source) for source in sources)
    inputs = (path for path in file.scene.codebase.paths if not path.endswith((".cs", ".md")))
    has_input = any(basename(path).partition(".")[0] == name or path.endswith((".proto", ".tt")) for path in inputs)
    return len(heads) == len(sources) > 1 and not (has_base_class or has_marks or has_input)


def _has_lost_using(mentions: NameSearch, namespaces: list[list[str]]) -> bool:
    return any(f"using {each};" in mentions.file.old_text for found in namespaces for each in found)


def _is_in_own_package(mentions: NameSearch) -> bool:
    """Tells whether a file of the same package declares the name as a type, by its definitions or else by its text."""
    own = re.findall(_PACKAGE, mentions.file.text)[:1]
    declaration = rf"\b(?:class|interface|enum|record|object|trait|typealias|fun|val)\s+(?:<.*> )?{mentions.word}"
    return any(
        re.findall(_PACKAGE, source)[:1] == own and (path in mentions.homes or re.search(declaration, source))
        for path, source in mentions.texts.items()
    )


def is_project_package(mentions: NameSearch, package: str) -> bool:
    return any(package in re.findall(_PACKAGE, source) for _, source in mentions.containing(package))


def _is_importable(mentions: NameSearch) -> bool:
    """Tells whether the name is known as a top-level type of another package."""
    is_top = any(each.parent == 0 and each.kind in ("class", "interface", "enum") for _, each in mentions.definitions)
    own = re.escape("".join(re.findall(_PACKAGE, mentions.file.text)[:1]))
    generated = rf"^import {own}\.NAME"
    imported = rf"^import (?:[a-z_]\w*\.)+{mentions.word};?$"
    return not mentions.matches(generated) and (is_top or _is_imported_somewhere(mentions, imported))


def _is_imported_somewhere(mentions: NameSearch, pattern: str) -> bool:
    """Looks for an import in the other files and in this one's last version. A known fault has shown one before."""
    sources = (mentions.file.old_text, *mentions.texts.values())
    return mentions.name in mentions.file.known_names or any(re.search(pattern, each, re.MULTILINE) for each in sources)


def _starts_qualified_name(use: Node) -> bool:
    """Tells whether a word such as `java` or `org` begins a package's name."""
    whole = use
    while whole.parent and whole.parent.type in ("field_access", "scoped_type_identifier"):
        whole = whole.parent
    return re.match(r"(?:[a-z_]\w*\s*\.\s*)+[A-Z]", text(whole)) is not None


def _is_supplied(mentions: NameSearch, use: Node) -> bool:
    """Tells whether the resolver finds the name, as it does an inherited member."""
    return mentions.file.scene.resolver.absences(mentions.file.path).finds(mentions.name, use.start_point.row + 1)


def _has_known_bases(mentions: NameSearch, use: Node) -> bool:
    """Tells whether all that the types around a use inherit is in the project."""
    file, name = mentions.file, mentions.name
    inert = bases_without(file.language, name)
    return file.scene.resolver.absences(file.path).has_known_surroundings(name, use.start_point.row + 1, inert)
