"""Finds the members that an edit added to an enumeration, a union or another closed set of alternatives."""

import re
from collections.abc import Iterator, Sequence

from hints.leftovers.edits import Edit
from hints.leftovers.source import FileText, words_of
from store.code.model.graph import Definition
from store.records import NamedTuple

ENUMERATION = r"[(,:]\s*(?:\w+\.)*\w*(?:Enum|Flag|Choices)\b"
UNION = r"\btype \w+[^=]*=[^{(]*\||=\s*(?:\w+\.)?(?:Literal|Union)\[|^[A-Z]\w+(?:: [\w.]+)? = \(?\s*[A-Z]\w+\s*\|"
TABLE = r"^[^=]*\b[A-Z]\w+[^=]*=\s*(?:%[iw]|\w+\.(?:enum|freeze)\(|frozenset\()?[\[({]"
ALTERNATIVE = r"""(["'])([\w./-]+)\1|([^\W\d]\w*)"""
MAX_LINES = 80
"""A longer declaration is a table of data, which nothing lists a second time."""
FEWEST_SIBLINGS = 2


class Member(NamedTuple):
    name: str
    value: str = ""
    """The string that it stands for, if it has one."""


class Growth(NamedTuple):
    """A set of alternatives that has gained members."""

    name: str
    path: str
    first_line: int
    last_line: int
    siblings: Sequence[Member]
    added: Sequence[Member]


def grown_sets(edit: Edit) -> list[Growth]:
    if edit.new.role != "source" or not edit.old_definitions:
        return []
    touched = list(_sets(edit.new, edit.new_definitions, edit))
    before = {name: members for name, _, _, members in _sets(edit.old, edit.old_definitions)} if touched else {}
    found = []
    for name, first, last, listed in touched:
        members = {member.name: member for member in listed}.values()
        known = {member.name for member in before.get(name, ())}
        siblings = [member for member in members if member.name in known]
        added = [member for member in members if member.name not in known]
        # As many new members as lost ones are more likely a renaming.
        if len(siblings) >= FEWEST_SIBLINGS and len(members) > len(known):
            found.append(Growth(name.rpartition(".")[2], edit.path, first, last, siblings, added))
    return found


def short_names(growth: Growth) -> dict[str, str]:
    """Maps each member's name to its words, without those that all the members begin with, such as `Status`."""
    split = {member.name: words_of(member.name) for member in (*growth.siblings, *growth.added)}
    while all(len(words) > 1 for words in split.values()) and len({words[0] for words in split.values()}) == 1:
        split = {name: words[1:] for name, words in split.items()}
    return {name: "_".join(words) for name, words in split.items()}


def _sets(
    source: FileText, definitions: Sequence[Definition], edit: Edit | None = None
) -> Iterator[tuple[str, int, int, list[Member]]]:
    """Yields the name, the lines and the members of each set, or only of those in which `edit` wrote."""
    groups: dict[str, list[Definition]] = {}
    previous = ("", 0)
    for each in definitions[1:]:
        group = "" if each.is_test else _group_of(each, definitions[each.parent], previous)
        previous = (group, each.end_line)
        if group:
            groups.setdefault(group, []).append(each)
        elif each.parameters is None and not each.is_test and each.end_line - each.line < MAX_LINES:
            is_wanted = edit is None or edit.wrote(each.line, each.end_line)
            if is_wanted and (members := _listed(source, each)):
                yield each.key, each.line, each.end_line, members
    for group, members_ in groups.items():
        first, last = members_[0].line, members_[-1].end_line
        if edit is None or edit.wrote(first, last):
            yield group, first, last, [Member(each.name, _value(each)) for each in members_]


def _group_of(each: Definition, parent: Definition, previous: tuple[str, int]) -> str:
    """Names the set to which a definition belongs as a member, if there is one."""
    signature = each.signature
    if each.kind == "class":
        base = re.search(r"[\w)]\s*: (\w+)(?:<.*>)?(?:\(.*\))?$", signature)
        return base[1] if base and signature.startswith(("data ", "object ")) else ""
    if each.kind not in ("field", "variable") or each.name.startswith("_"):
        return ""
    is_bare = signature.removeprefix("case ").startswith(each.name)
    if parent.kind == "enum" or "enum" in parent.signature.split():
        return parent.key if is_bare else ""
    if parent.kind == "class":
        is_constant = each.name.isupper() and _value(each).lower() == each.name.lower()
        return parent.key if is_constant or ("=" in signature and re.search(ENUMERATION, parent.signature)) else ""
    # Constants of one named type make an enumeration, and one without a value repeats the line before it.
    if typed := re.fullmatch(r"\w+ ([A-Za-z]\w*) = (?:.*iota.*|\".*\"|\d+)", signature.removeprefix("const ")):
        return typed[1] if is_bare and typed[1] != "string" and "int" not in typed[1][:4] else ""
    if is_bare and signature.endswith("= iota"):
        return each.name
    return previous[0] if signature == each.name and each.line - previous[1] < 10 else ""


def _value(each: Definition) -> str:
    value = re.match(r"""[^"']*[=(]\s*["']([\w./-]+)["']""", each.signature)
    return value[1] if value else ""


def _listed(source: FileText, each: Definition) -> list[Member]:
    """Reads the alternatives of a union, or the words of a constant that holds nothing but words."""
    if each.kind in ("class", "interface") and "permits" not in each.signature:
        return []
    text = "\n".join(source.lines[each.line - 1 : each.end_line])
    text = re.sub(r"(?s)/\*.*?\*/|(?<!\S)(?://|# )[^\n]*", "", text).strip()
    if "permits" in each.signature:
        return [Member(name) for name in re.findall(r"(\w+)\s*(?:,|$)", each.signature.partition("permits")[2])]
    body = text.partition("=")[2]
    if re.search(UNION, text):
        # The members of a discriminated union are known by their tags.
        tags = re.findall(r"""\{\s*(?:readonly )?\w+: ["']([\w./-]+)["']""", body)
        if "{" in body:
            return [Member(tag, tag) for tag in tags]
        body = re.sub(r"(?:\w+\.)?(?:Literal|Union)\[|<[^<>]*>|\w+\[[^\[\]]*\]", " ", body)
        members = [Member(value or name, value) for _, value, name in re.findall(ALTERNATIVE, body)]
        return [member for member in members if member.value or (member.name[0].isupper() and member.name != "None")]
    if not re.search(TABLE, text):
        return []
    if words := re.match(r"\s*%[iw]\[([\w\s]+)\]", body):
        return [Member(word, word) for word in words[1].split()]
    items = re.findall(r"""(?:(\w+): )?["']([\w./-]+)["']\s*[,\])}]|(?<=[\s\[]):(\w+)\s*[,\]]""", body)
    is_plain = len(items) >= body.count(",") and all(not key or words_of(key) == words_of(v) for key, v, _ in items)
    return [Member(key or value or symbol, value or symbol) for key, value, symbol in items if is_plain]
