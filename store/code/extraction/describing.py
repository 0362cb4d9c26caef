"""Lists an outline's declarations as definitions: keys, signatures, doc lines and parameters."""

import zlib
from typing import cast

from tree_sitter import Node

from store.code.contract.language import Language
from store.code.contract.scopes import Binding, Declaration, RangeIndex, Site
from store.code.extraction.comments import MAX_DOC, first_paragraph
from store.code.extraction.outline import FUNCTION_KINDS, Outline
from store.code.extraction.parsing import child, last_row, text
from store.code.extraction.signatures import Signatures
from store.code.model.graph import Definition, Parameter, ParameterKind, SymbolKind
from store.code.model.text import shortened

MAX_SIGNATURE = 400  # Characters: enough for a dozen typed parameters.
MAX_VALUE = 120  # A variable's signature shows only how its value begins.


def list_definitions(outline: Outline) -> tuple[list[Definition], RangeIndex[int]]:
    """Lists the definitions, and which of them each byte belongs to. Each declaration learns its position."""
    return _Lister(outline).run()


def parameters_of(function: Declaration, language: Language) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    plain: ParameterKind = "either" if language.keyword_arguments else "positional"
    spelling = language.syntax.spelling or text
    for site in function.parameters:
        parts = site.parts
        name = " ".join(spelling(parts["target"][0]).split())[:MAX_VALUE] if "target" in parts else ""
        if "ends_positional" in parts:
            parameters = [each._replace(kind="positional") for each in parameters]
        elif "starts_keywords" in parts:
            plain = "keyword"
        elif "keywords" in parts:
            parameters.append(Parameter(name, "keywords", False))
        elif "rest" in parts:
            parameters.append(Parameter(name, "rest", False))
            plain = "keyword"
        else:
            kind = "keyword" if "named" in parts else plain
            parameters.append(Parameter(name, kind, "value" not in parts and "optional" not in parts))
    return tuple(parameters)


class _Lister:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._language = outline.language
        self._source = outline.source
        self._exported = {
            text(node) for site in outline.exports for node in site.parts.get("value", ()) if not node.child_count
        }
        self._signatures = Signatures(outline)
        self._keys: dict[str, int] = {}
        self._definitions: list[Definition] = []
        self._extents: dict[Declaration, tuple[int, int]] = {}

    def run(self) -> tuple[list[Definition], RangeIndex[int]]:
        outline = self._outline
        implementations = self._fold_overloads()
        extents = self._extents = {each: _extent(each) for each in outline.declarations if each.listed}
        listed = sorted(extents, key=lambda each: (extents[each][0], -extents[each][1]))
        ranges = [(*extents[each], each) for each in listed if each.site.role not in ("field", "parameter")]
        _set_parents(outline.module, listed, extents)
        outline.module.position = 0
        self._definitions.append(self._module())
        for declaration in listed:
            self._list(declaration)
        for signature, implementation in implementations:
            signature.position = implementation.position
        return self._definitions, RangeIndex(0, [(start, end, each.position) for start, end, each in ranges])

    def _fold_overloads(self) -> list[tuple[Declaration, Declaration]]:
        """Folds overload signatures into their implementation.

        Overload signatures are no definitions of their own: they lend their types to the implementation.
        """
        folded = []
        for each in self._outline.declarations:
            if "signature" in each.traits and (body := self._implementation(each)):
                each.listed = False
                folded.append((each, body))
                if self._language.overloads:
                    _lend_defaults(each, body)
        return folded

    def _implementation(self, signature: Declaration) -> Declaration | None:
        name = self._language.constructors[0] if "constructor" in signature.traits else signature.name
        siblings = (binding.declaration for binding in signature.home.names.get(name, ())) if signature.home else ()
        found = [each for each in siblings if each and each.kind == signature.kind]
        if self._language.overloads:
            found = [each for each in found if len(each.parameters) == len(signature.parameters)]
            if len(found) > 2:
                found = [each for each in found if _written_types(each) == _written_types(signature)]
            if found and found[0] is not signature and found[0].site.node.text == signature.site.node.text:
                return found[0] if "signature" in found[-1].traits else found[-1]  # A header repeats itself.
        return found[-1] if found and "signature" not in found[-1].traits else None

    def _module(self) -> Definition:
        lines = max(1, self._source.count(b"\n") + (not self._source.endswith(b"\n")))
        site = self._outline.module.site
        doc = self._doc_inside(site, site.node)
        module = Definition("", "", "module", 1, 1, lines, "", doc, -1, True, None, (), zlib.crc32(self._source))
        return module._replace(
            packages=tuple(dict.fromkeys(map(self._outline.spelling, self._outline.marks["package"])))
        )

    def _list(self, declaration: Declaration) -> None:
        parent = declaration.parent or self._outline.module
        if parent.position < 0:  # A method above the type that it belongs to.
            self._list(parent)
        if declaration.position >= 0:
            return
        site, handler = declaration.site, declaration.handler
        extent = site.part("extent") or site.node
        first_row = extent.start_point[0]
        for node in site.parts.get("decorator", ()):
            first_row = min(first_row, node.start_point[0])
        is_function = declaration.kind in FUNCTION_KINDS
        declaration.position = len(self._definitions)
        self._definitions.append(
            Definition(
                self._key(declaration, parent),
                declaration.name,
                handler.kind if handler else cast(SymbolKind, declaration.kind),
                (declaration.name_node or extent).start_point[0] + 1,
                first_row + 1,
                last_row(extent) + 1,
                self._signature(declaration, extent),
                self._doc_inside(site, site.part("body")) or self._comment_above(first_row, parent),
                parent.position,
                bool(handler) or self._is_exported(declaration, parent),
                parameters_of(declaration, self._language) if is_function else None,
                tuple(handler.family.split()) if handler else declaration.decorators,
                zlib.crc32(self._source[slice(*self._extents[declaration])]),
                self._definitions[parent.position].is_test or self._is_marked_as_test(site),
                () if handler else self._signatures.traits(declaration, extent),
                self._signatures.inputs(declaration) if is_function else (),
                self._signatures.output(declaration) if is_function else "",
            )
        )

    def _is_marked_as_test(self, site: Site) -> bool:
        marks_test = self._language.syntax.marks_test
        return marks_test is not None and any(map(marks_test, site.parts.get("decorator", ())))

    def _comment_above(self, row: int, parent: Declaration) -> str:
        """Returns the comment above a row. What begins on its parent's line does not share the parent's comment."""
        is_on_parent = parent.position > 0 and self._definitions[parent.position].start_line == row + 1
        return "" if is_on_parent else self._outline.comments.above(row)

    def _key(self, declaration: Declaration, parent: Declaration) -> str:
        prefix = "" if declaration.handler else self._definitions[parent.position].key.partition("#")[0]
        if not declaration.owner and declaration.owner_name:
            is_inside = prefix and self._language.shared_names
            prefix = f"{prefix}.{declaration.owner_name}" if is_inside else declaration.owner_name
        name = declaration.name.replace("#", "")  # In a key, that sign numbers namesakes.
        key = f"{prefix}.{name}" if prefix else name or "_"
        namesakes = (declaration.owner or parent).members.get(declaration.name, ())
        if declaration.kind == "field" and any(map(_is_function, namesakes)):
            return f"{key}#0"  # The method of the same name is the one that people ask for.
        number = self._keys[key] = self._keys.get(key, 0) + 1
        return key if number == 1 else f"{key}#{number}"

    def _is_exported(self, declaration: Declaration, parent: Declaration) -> bool:
        prefix = self._language.private_prefix
        is_hidden = prefix and declaration.name.startswith(prefix) and not declaration.name.endswith(prefix * 2)
        if is_hidden or "private" in declaration.traits or parent.kind in FUNCTION_KINDS:
            return False
        is_closed = self._language.private_by_default and parent.kind not in ("interface", "enum")
        if is_closed and "public" not in declaration.site.parts and declaration.kind != "namespace":
            return False
        if self._language.is_public:
            return self._language.is_public(declaration.name)
        if self._language.explicit_exports and parent.kind in ("module", "namespace"):
            return "exported" in declaration.traits or declaration.name in self._exported
        return self._definitions[parent.position].exported

    def _signature(self, declaration: Declaration, extent: Node) -> str:
        if declaration.kind == "route" and declaration.handler:
            return f"{declaration.handler.family} /{declaration.name.partition('/')[2]}".strip()
        start, end = extent.byte_range
        site = declaration.site
        name_start = (declaration.name_node or extent).start_byte
        for node in site.parts.get("decorator", ()):
            if start < node.end_byte <= name_start:
                start = node.end_byte
        body = site.part("body") if declaration.scope else None
        limit = MAX_SIGNATURE if body or declaration.kind in FUNCTION_KINDS else MAX_VALUE
        end = min(body.start_byte if body else end, start + 4 * limit)
        header = self._source[start:end].decode(errors="ignore")
        if "\n" in header:
            header = _one_line(header, self._language.line_comment)
        header = header.strip().rstrip(":;= ").removesuffix(" =>")
        return shortened(header, limit)

    def _doc_inside(self, site: Site, body: Node | None) -> str:
        doc, kind = site.part("doc"), self._language.syntax.docstring
        if kind and body and (first := child(body, 0)) and first.type == kind:
            doc = first
        return first_paragraph(text(doc)[: 8 * MAX_DOC].lstrip("rRuU").strip("\"'").split("\n")) if doc else ""


def _written_types(function: Declaration) -> list[str]:
    """Gives each parameter's type, without the qualifier that a body outside the class may need, and a last `const`."""
    types = [text(site.part("type") or site.node).rpartition(":")[2] for site in function.parameters]
    declarator = text(function.name_node) if function.name_node else ""
    return types + ["const"] * ("const" in declarator.rpartition(")")[2])


def _lend_defaults(signature: Declaration, body: Declaration) -> None:
    """Marks a body's optional parameters, since only the signature has their default values."""
    for declared, defined in zip(signature.parameters, body.parameters, strict=True):
        if "optional" in declared.parts:
            defined.parts["optional"] = declared.parts["optional"]


def _is_function(binding: Binding) -> bool:
    return binding.declaration is not None and binding.declaration.kind in FUNCTION_KINDS


def _extent(declaration: Declaration) -> tuple[int, int]:
    site: Site = declaration.site
    start, end = extent.byte_range if (extent := site.part("extent")) else (site.start, site.end)
    if "decorator" in site.parts:
        start = min(start, *(node.start_byte for node in site.parts["decorator"]))
    return start, end


def _set_parents(module: Declaration, listed: list[Declaration], extents: dict[Declaration, tuple[int, int]]) -> None:
    stack: list[tuple[int, Declaration]] = []
    for declaration in listed:
        start, end = extents[declaration]
        while stack and (stack[-1][0] <= start or stack[-1][1].site is declaration.site):
            stack.pop()
        owner = declaration.owner
        declaration.parent = (
            owner if owner and owner.listed else stack[-1][1] if stack and not declaration.handler else module
        )
        if declaration.site.role not in ("field", "parameter"):
            stack.append((end, declaration))


def _one_line(header: str, line_comment: str) -> str:
    lines = (f" {line}".partition(f" {line_comment} ")[0] for line in header.split("\n"))
    words = " ".join(" ".join(lines).split())
    return words.replace("( ", "(").replace(", )", ")").replace(" )", ")")
