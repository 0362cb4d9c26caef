"""Makes the slips of someone who writes new lines: a lost import, a wrong name or call, and broken syntax."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from replays.breakage.mutations import Corpus, Mutation, Source, Splice, after
from store.code.extraction.parsing import ancestors, children, descendants, text

_CALLS = ("call", "call_expression", "method_invocation")
_MEMBERS = {
    "attribute": "attribute", "member_expression": "property", "selector_expression": "field",
    "field_access": "field", "method_invocation": "name", "field_expression": "field", "scoped_identifier": "name",
}  # fmt: skip
_IMPORTS = ("import_statement", "import_from_statement", "import_declaration", "use_declaration")


def drop_import(source: Source, _: Corpus) -> Iterator[Mutation]:
    """Drops a statement, or one line of a Go list, that imports a single name."""
    for node in source.nodes:
        is_import = node.type == "import_spec" if source.language == "go" else node.type in _IMPORTS
        if not is_import or re.search(r"[,*]|^pub|__future__", text(node)):
            continue
        if source.language == "go" and node.parent and node.parent.type == "import_declaration":
            node = node.parent  # The keyword goes with its only import.
        earlier = node.prev_named_sibling
        bound = re.findall(r"\w+", re.sub(r"from ['\"].*", "", text(node)))
        if not (earlier and earlier.type == "attribute_item"):
            filler = "pass" * (source.language == "python")
            yield Mutation(source.path, bound[-1], (Splice(node.start_byte, node.end_byte, filler),))


def misspell_member(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    """Misspells a member that is read or called, if the project declares one of that name."""
    for node in (each for each in source.nodes if each.type in _MEMBERS):
        name = node.child_by_field_name(_MEMBERS[node.type])
        is_bare = node.type == "method_invocation" and not node.child_by_field_name("object")
        is_assigned = node.parent and node.parent.type == "assignment" and node.parent.children[0] == node
        if name and name.text in corpus.declared and not (is_bare or is_assigned or _is_in_import(node)):
            yield Mutation(source.path, f"{text(name)}x", (after(name, "x"),))


def misspell_name(source: Source, _: Corpus) -> Iterator[Mutation]:
    """Misspells a bare name that is called or passed."""
    for call in (node for node in source.nodes if node.type in _CALLS):
        callee = None if call.child_by_field_name("object") else call.children[0]
        for name in (callee, *children(call.child_by_field_name("arguments") or call)):
            if name and name.type == "identifier":
                yield Mutation(source.path, f"{text(name)}x", (after(name, "x"),))


def misspell_import(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    """Misspells an imported name that the project declares. An alias keeps its uses right."""
    for node in (each for each in source.nodes if each.type in _IMPORTS):
        for name in (each for each in descendants(node) if each.type == "identifier" and each.text in corpus.declared):
            if _is_imported_plainly(name, node):
                yield Mutation(source.path, f"{text(name)}x", (after(name, f"x as {text(name)}"),))


def miscount_arguments(source: Source, corpus: Corpus) -> Iterator[Mutation]:
    """Adds a first argument to a call, or drops its only or first one, if the project declares the callee's name."""
    for call in (node for node in source.nodes if node.type in _CALLS):
        listed = call.child_by_field_name("arguments")
        name = re.search(rb"(\w+)$", source.data[call.start_byte : listed.start_byte]) if listed else None
        if listed and name and name[1] in corpus.declared and listed.type in ("arguments", "argument_list"):
            given, start = children(listed), listed.start_byte + 1
            yield Mutation(source.path, name[1].decode(), (Splice(start, start, "0, " if given else "0"),))
            if given:
                end = given[1].start_byte if given[1:] else listed.end_byte - 1
                yield Mutation(source.path, name[1].decode(), (Splice(start, end),))


def break_syntax(source: Source, _: Corpus) -> Iterator[Mutation]:
    """Drops one bracket. The change is named after its file, so that no file is drawn twice."""
    for mark in (each for node in source.nodes for each in node.children if each.type in ("(", ")", "{", "}", "]")):
        yield Mutation(source.path, source.path, (Splice(mark.start_byte, mark.end_byte),))


def _is_imported_plainly(name: Node, statement: Node) -> bool:
    holder = name.parent or name
    if holder.type == "dotted_name":
        return statement.type == "import_from_statement" and holder in statement.children_by_field_name("name")
    if holder.type == "scoped_identifier":
        return holder == statement.child_by_field_name("argument") and name == holder.child_by_field_name("name")
    return holder.type == "use_list" or (holder.type == "import_specifier" and len(children(holder)) == 1)


def _is_in_import(node: Node) -> bool:
    return any(each.type in (*_IMPORTS, "package_declaration") for each in ancestors(node))
