"""Says how PHP's names, expressions and types are read, those in documentation comments included."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, InferenceRules, Language, Syntax
from store.code.contract.scopes import Site
from store.code.extraction import readers
from store.code.extraction.parsing import child, child_of_type, children, text, unquoted
from store.code.languages import php_implied
from store.code.languages.frameworks.table import handlers_of, library_uses_of
from store.code.languages.packages import PhpModules
from store.code.model.facts import ANY_COUNT, OPAQUE, UNKNOWN
from store.code.model.languages import LANGUAGES

_WITHOUT_SIGIL = ("_parameter", "scoped_property_access_expression")
_DOCUMENTED_LIST = r"(?:(?:non-empty-)?(?:array|list)|iterable)<(?:.*, *)?([^,]+)>|(.+)\[\]"
_TYPE_PARAMETER = r"[A-Z]|T[A-Z][a-z]\w*"


def _spelling(node: Node) -> str:
    if node.type == "variable_name" and node.parent and node.parent.type.endswith(_WITHOUT_SIGIL):
        return text(node).lstrip("$")
    return text(node).replace("\\", ".")


def _imported(builder: Builder, site: Site) -> int:
    if site.node.type == "namespace_use_clause":
        return builder.add("import", _used_name(site))
    file = re.search(r"""['"]([^'"$]+\.php)['"]\)?$""", text(site.node))
    return builder.add("import", file[1]) if file else UNKNOWN


def _used_name(site: Site) -> str:
    group = site.node.parent
    prefix = child_of_type(group.parent, "namespace_name") if group and group.type == "namespace_use_group" else None
    return ".".join(_spelling(each).strip(".") for each in (prefix, site.part("module")) if each)


def _follow(builder: Builder, dotted: str, node: Node) -> int:
    """Looks a name up. A name is absolute, begins with an imported one, or is inside this file's namespace."""
    head, _, rest = dotted.partition(".")
    if dotted in ("self", "static"):
        return readers.own_class(builder, node)
    if dotted == "parent":
        return readers.parent(builder, node)
    if not rest:
        return builder.names.look_up(head, node.start_byte)
    sites = (each.site for each in builder.outline.root.names.get(head, ()) if each.site.role == "import")
    used = next(map(_used_name, sites), "")
    return builder.add("import", f"{used}.{rest}".lstrip(".")) if used or not head else builder.add("free", dotted)


def _name(builder: Builder, node: Node) -> int:
    return _follow(builder, _spelling(node), node)


def _variable(builder: Builder, node: Node) -> int:
    if node.text == b"$this":
        return readers.this(builder, node)
    is_local = builder.names.is_local(text(node), node.start_byte)
    return builder.names.look_up(text(node), node.start_byte) if is_local else UNKNOWN


def _constant(builder: Builder, node: Node) -> int:
    owner, name = builder.value(child(node, 0)), text(node.children[-1])
    return owner if name == "class" else builder.member(owner, name)


def _array(builder: Builder, node: Node) -> int:
    """Reads an array literal. `[$object, 'method']` is a callable."""
    items = [child(each, -1) for each in children(node)[: readers.SAMPLED_ITEMS]]
    if len(items) == 2 and items[0] and items[1] and items[1].type == "string":
        owner = builder.value(items[0])
        return builder.wrap("callee", ANY_COUNT, builder.wrap("member", unquoted(items[1]), owner))
    return builder.add("tuple", "", builder.union(map(builder.value, items)))


def _documented(builder: Builder, site: Site, parameter: str) -> int:
    """Reads the type that a comment gives where none is declared."""
    if site.role == "local":
        target = site.part("target")
        return _tagged(builder, site.node.parent, "var", text(target)) if target else UNKNOWN
    if site.role == "field":
        return UNKNOWN
    return _tagged(builder, site.node, "param" if parameter else "(?:var|return)", parameter)


def _tagged(builder: Builder, declaration: Node | None, tag: str, variable: str = "") -> int:
    """Reads the type that follows a tag in the comment above a declaration."""
    comment = declaration.prev_named_sibling if declaration else None
    if not declaration or not comment or comment.type != "comment":
        return UNKNOWN
    after = rf"\s+(?:\.\.\.|&)?{re.escape(variable)}\b" if variable else r"[\s*]"
    found = re.search(rf"@{tag}\s+((?:[^\s<]|<[^\n@]*>)+?){after}", text(comment))
    alternatives = re.findall(r"(?:[^|<]|<.*>)+", found[1]) if found else []
    return builder.union([_written_type(builder, each, declaration) for each in alternatives])


def _written_type(builder: Builder, written: str, node: Node) -> int:
    if listed := re.fullmatch(_DOCUMENTED_LIST, written):
        return builder.wrap("tuple", "", _written_type(builder, listed[1] or listed[2], node))
    name = written.lstrip("?").partition("<")[0].replace("$this", "static")
    if name in ("self", "static"):
        return readers.own_type(builder, node)
    if not re.fullmatch(r"(?:\w*\\)*[A-Z]\w*", name) or re.fullmatch(_TYPE_PARAMETER, name):
        return UNKNOWN
    return builder.instance(_follow(builder, name.replace("\\", "."), node))


def _primitive_type(builder: Builder, node: Node) -> int:
    """Reads a built-in type. `array`, `mixed` and `object` say less than the comment beside them may."""
    holder = node.parent
    plain = UNKNOWN if node.text in (b"mixed", b"object", b"callable") else OPAQUE
    if holder is None or node.text not in (b"array", b"iterable", b"mixed", b"object"):
        return plain
    if holder.type.endswith("_parameter") and holder.parent:
        return _tagged(builder, holder.parent.parent, "param", text(child(holder, "name") or holder)) or plain
    return _tagged(builder, holder, "(?:var|return)") or plain


def _arguments(node: Node) -> list[Node]:
    return readers.bare_arguments(child_of_type(node, "arguments"))


_METHOD_CALL = CallSyntax("name", "arguments", receiver="object", split=_arguments)

PHP = Language(
    grammar="php",
    queries=("php.scm",),
    syntax=Syntax(
        names=frozenset({"name", "variable_name"}),
        members={
            **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), ("object", "name")),
            "scoped_property_access_expression": ("scope", "name"),
        },
        calls={
            **dict.fromkeys(("member_call_expression", "nullsafe_member_call_expression"), _METHOD_CALL),
            "scoped_call_expression": _METHOD_CALL._replace(receiver="scope"),
            "function_call_expression": CallSyntax("function", "arguments", split=_arguments),
            "object_creation_expression": CallSyntax(0, "arguments", constructs=True, split=_arguments),
        },
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(("name", "qualified_name", "relative_scope"), _name),
            **dict.fromkeys(("string", "encapsed_string", "integer", "boolean"), readers.opaque),
            **dict.fromkeys(("parenthesized_expression", "clone_expression"), readers.value_of(0)),
            "variable_name": _variable,
            "class_constant_access_expression": _constant,
            "array_creation_expression": _array,
            "subscript_expression": readers.step("index", 0),
            "assignment_expression": readers.value_of("right"),
            "conditional_expression": readers.value_of("body", "alternative"),
            "binary_expression": readers.coalescing("??"),
        },
        types={
            **dict.fromkeys(("named_type", "optional_type"), readers.type_of(0)),
            **dict.fromkeys(("union_type", "intersection_type", "type_list"), readers.any_type),
            "primitive_type": _primitive_type,
        },
        blocks=frozenset({"compound_statement", "case_statement"}),
        patterns={"list_literal": readers.unknown_parts},
        keywords={"argument": ("name", -1)},
        spreads=frozenset({"variadic_unpacking", "variadic_placeholder"}),
        documented=_documented,
        implied=php_implied.IMPLIED,
        implying_functions=php_implied.IMPLYING_FUNCTIONS,
        spelling=_spelling,
        imported=_imported,
        modifiers=readers.modifiers("abstract public protected private"),
    ),
    modules=PhpModules,
    handlers=handlers_of("php"),
    library_uses=library_uses_of("php"),
    inference=InferenceRules("php.standard", "__call", any_receiver=True, trusts_one_name=True),
    constructors=LANGUAGES["php"].constructors,
    steps={"index": (("offsetGet",),), "item": (("current",), ("getIterator", "current"))},
    call_member="__invoke",
    keyword_arguments=True,
    shared_names=True,
    separate_methods=True,
)
