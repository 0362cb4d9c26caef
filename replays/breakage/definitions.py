"""Removes, renames, moves and hides definitions, and changes what they promise."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, splitext

from tree_sitter import Node

from replays.breakage.functions import FUNCTIONS, TYPES, concrete_functions, is_local, name_of, whole
from replays.breakage.mutations import Corpus, Mutation, Source, Splice, after, before, lines_of
from store.code.extraction.parsing import ancestors, child_of_type, children, descendants, text

MOST_SPELLINGS = 100
"""A name that is spelt more often is left alone, since the warning counts the places beyond about that many."""
_CONSTRUCTORS = ("__init__", "constructor")
_NEW_METHODS = {
    "interface_type": " Probe() bool;",
    "trait_item": " fn probe(&self) -> bool;",
    "java interface_declaration": " boolean probe();",
    "java class_declaration": " public abstract boolean probe();",
    "typescript interface_declaration": " probe(): boolean;",
    "abstract_class_declaration": " abstract probe(): boolean;",
}
_TUPLE_TYPE = r"(?s)(?:: )?(?:[tT]uple\[|\[|\().*,.*[\])]"


def remove(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    for name, node in _seldom_spelt(source, corpus):
        if node.type in FUNCTIONS and len(children(whole(node).parent or node)) > 1:
            yield Mutation(source.path, text(name), (_blanked(node),), lines_of(whole(node)))


def rename(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    for name, node in _seldom_spelt(source, corpus):
        if node.type in FUNCTIONS or source.language != "java":  # There a class is renamed with its file.
            yield Mutation(source.path, text(name), (after(name, "Renamed"),))


def move(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    """Moves a top-level definition to a new file, which in Go and Java is in a new package."""
    for name, node in _seldom_spelt(source, corpus):
        statement = whole(node)
        if statement.parent and not statement.parent.parent and not node.child_by_field_name("receiver"):
            folder, stem, heading = dirname(source.path), f"moved_{text(name).lower()}", ""
            path = join(folder, stem + splitext(source.path)[1])
            if source.language in ("go", "java"):
                package = re.search(r"(?m)^package ([\w.]+);", source.data.decode(errors="replace"))
                heading = f"package {package[1]}.{stem};\n" if package else f"package {stem}\n"
                path = join(folder, stem, basename(source.path))
            created = (path, f"{heading}{text(statement)}\n")
            yield Mutation(source.path, text(name), (_blanked(node),), lines_of(statement), created)


def make_private(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    for name, node in _seldom_spelt(source, corpus):
        if splice := _hidden(source.language, name, node):
            yield Mutation(source.path, text(name), (splice,))


def make_async(source: Source, _: Corpus) -> Iterator[Mutation]:
    for name, node in concrete_functions(source) if source.language in ("python", "typescript", "rust") else ():
        result = node.child_by_field_name("return_type")
        head = source.data[node.start_byte : (node.child_by_field_name("body") or node).start_byte]
        is_generator = any(each.type == "yield" for each in descendants(node))
        if re.search(rb"\b(?:async|const fn|unsafe|is|asserts)\b", head) or text(name) in _CONSTRUCTORS or is_generator:
            continue
        splices = [before(child_of_type(node, "fn") or (name if node.type == "method_definition" else node), "async ")]
        if result and source.language == "typescript":
            splices += [before(children(result)[0], "Promise<"), after(result, ">")]
        is_test = node.prev_named_sibling is not None and text(node.prev_named_sibling) == "#[test]"
        if not _implements_trait(node) and not is_test:
            yield Mutation(source.path, text(name), tuple(splices))


def add_result(source: Source, _: Corpus) -> Iterator[Mutation]:
    """Adds a result to a Go function that has some, or elsewhere to a function that returns a tuple."""
    for name, node in concrete_functions(source):
        if result := node.child_by_field_name("result"):
            last = children(result)[-1] if result.type == "parameter_list" else None
            addition = ", probe error" if last and last.child_by_field_name("name") else ", error"
            splices = [after(last, addition)] if last else [before(result, "("), after(result, f"{addition})")]
            splices += [after(value, ", nil") for value in _returned(node)]
        elif (result := node.child_by_field_name("return_type")) and re.fullmatch(_TUPLE_TYPE, text(result)):
            kind = {"python": "int", "rust": "u8"}.get(source.language, "number")
            splices = [Splice(result.end_byte - 1, result.end_byte - 1, f", {kind}")]
            tuples = (each for each in _returned(node) if each.type in ("expression_list", "tuple", "array"))
            splices += [after(children(each)[-1], ", 0") for each in tuples]
        else:
            continue
        yield Mutation(source.path, text(name), tuple(splices), lines_of(node))


def add_abstract_method(source: Source, _: Corpus) -> Iterator[Mutation]:
    for node in source.nodes:
        method = _NEW_METHODS.get(node.type) or _NEW_METHODS.get(f"{source.language} {node.type}")
        name = name_of(node) or (name_of(node.parent) if node.parent else None)
        opening = child_of_type(node.child_by_field_name("body") or node, "{")
        is_concrete = node.type == "class_declaration" and not child_of_type(node.children[0], "abstract")
        if method and name and opening and not is_concrete:
            yield Mutation(source.path, text(name), (after(opening, method),))
        elif node.type == "class_definition" and name and b"abstractmethod" in (node.text or b""):
            yield from _abstract_in_python(source, text(name), node)


def _abstract_in_python(source: Source, name: str, node: Node) -> Iterator[Mutation]:
    """Writes the method over the two blank lines that follow the class."""
    if source.data.startswith(b"\n\n\n", node.end_byte) and not node.start_point.column:
        decorator = re.findall(r"@[\w.]*abstractmethod", text(node))[0]
        lines = (f"    {decorator}", "    def probe(self) -> bool: ...")
        splices = (Splice(node.end_byte + at, node.end_byte + at, line) for at, line in enumerate(lines, 1))
        yield Mutation(source.path, name, tuple(splices))


def _seldom_spelt(source: Source, corpus: Corpus) -> Iterator[tuple[Node, Node]]:
    types = [(name, node) for node in source.nodes if node.type in TYPES if (name := name_of(node))]
    for name, node in (*concrete_functions(source), *types):
        is_constructor = node.type == "constructor_declaration" or text(name) in _CONSTRUCTORS
        if not is_constructor and not is_local(node) and corpus.spellings[name.text] <= MOST_SPELLINGS:
            yield name, node


def _blanked(definition: Node) -> Splice:
    first = last = whole(definition)
    while (earlier := first.prev_named_sibling) and _belongs_to_next(earlier):
        first = earlier
    return Splice(first.start_byte, last.end_byte)


def _belongs_to_next(node: Node) -> bool:
    return node.type == "attribute_item" or text(node).startswith(("///", "/**"))


def _hidden(language: str, name: Node, node: Node) -> Splice | None:
    if language == "go":
        first = text(name)[0]
        return Splice(name.start_byte, name.start_byte + 1, first.lower()) if "A" <= first <= "Z" else None
    if mark := child_of_type(node, "visibility_modifier") or child_of_type(whole(node), "export"):
        return None if child_of_type(whole(node), "default") else Splice(mark.start_byte, mark.end_byte)
    if mark := child_of_type(child_of_type(node, "modifiers", "accessibility_modifier"), "public", "protected"):
        return Splice(mark.start_byte, mark.end_byte, "private" * (node.type in FUNCTIONS))
    is_in_class = node.type == "method_definition" and node.parent and node.parent.type == "class_body"
    return before(node, "private ") if is_in_class and not child_of_type(node, "accessibility_modifier") else None


def _implements_trait(function: Node) -> bool:
    return any(each.type == "trait_item" or each.child_by_field_name("trait") for each in ancestors(function))


def _returned(function: Node) -> Iterator[Node]:
    for node in descendants(function):
        if node.type == "return_statement" and children(node):
            owner = next(each for each in ancestors(node) if each.type in (*FUNCTIONS, "func_literal"))
            yield from children(node)[:1] if owner == function else ()
