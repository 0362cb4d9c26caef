"""Finds a label's value in structured text: an XML element, a record of a name and a value, a Markdown table."""

import re

from store.redaction import Span
from store.redaction.assignments import is_literal_secret
from store.redaction.names import Label
from store.redaction.values import LONGEST_JUDGED, is_placeholder, read_quoted

_VALUE_FIELD = (
    r"""(?i)[\\"',\s]{1,80}+(?:#[^\n]{0,200}+\s{1,80}+)?"""
    r"""(?:type="\w{1,20}"\s)?(?:--|parameter)?(?:value|default)[\\"']{0,2}(?: ?[:=] ?| (?=\S))"""
    r"""|["']?\s{0,4}\{[^{}]{0,200}?\bdefault\s{0,20}= """
)
_ABOVE = r"""- value: ["']?([^\s"']++)["']?\r?\n +name: ["']?$"""
_VALUE_ELEMENT = r"</(?:name|key)>\s{0,80}+<(?:value|string)>([^<\n]{1,4096}+)<"
_CONTENT = r"""(?:["']| [^<>\n]{1,200}+)?>\s{0,80}+(?:<!\[CDATA\[([^\n\]]{1,4096}+)|([^<\n]{1,4096}+)(\s{0,80}+</)?)"""
_NAME_FIELDS = ("name", "key", "variable")


def record_value(text: str, name: Span, label: Label) -> Span | None:
    """Reads the `value` field that follows a `name` field, in YAML, JSON, XML, HCL or a command's options."""
    start, end = name
    if not text[max(0, start - 24) : start].rstrip("\\\"' :=>").lower().endswith(_NAME_FIELDS):
        return None
    if match := re.compile(_VALUE_ELEMENT).match(text, end):
        secret = match.span(1)
    elif match := re.compile(_VALUE_FIELD).match(text, end):
        bare = re.compile(r"""(?:[|>]-?\s{1,80}+)?([^\s"'`,}]{1,4096}+)""").match(text, match.end())
        secret = read_quoted(text, match.end()) or (bare.span(1) if bare else (end, end))
    elif "- value:" in (above := text[max(0, start - LONGEST_JUDGED) : start]) and (match := re.search(_ABOVE, above)):
        secret = (start - len(above) + match.start(1), start - len(above) + match.end(1))
    else:
        return None
    return secret if is_literal_secret(text[slice(*secret)], label) else None


def element(text: str, name: Span, label: Label) -> Span | None:
    """Reads `<password>value</password>`. Unclosed, the tag may be a placeholder in a usage line."""
    start, end = name
    before = text[max(0, start - 24) : start]
    is_tag = before.endswith("<") or (
        before.endswith(":") and before.rpartition("<")[2][:-1].isalpha() and "<" in before
    )
    if not (is_tag or before.endswith(('name="', 'key="'))) or not (match := re.compile(_CONTENT).match(text, end)):
        return None
    group = 1 if match[1] else 2
    value = match[group].rstrip()
    if value == label.name.title():  # A form's caption.
        return None
    if group == 2 and not match[3]:
        value, label = value.partition(" ")[0], label._replace(is_sure=False)
        if text[match.start(2) - 1] != ">" or value.startswith(("@", ":", "/")):
            return None
    return (match.start(group), match.start(group) + len(value)) if is_literal_secret(value, label) else None


def table_cell(text: str, name: Span, label: Label) -> Span | None:
    """Reads `| Password | value |`."""
    if not text[name[1] : name[1] + 40].lstrip("`* ").startswith("|"):
        return None
    if not text[max(0, name[0] - LONGEST_JUDGED) : name[0]].rpartition("\n")[2].lstrip().startswith("|"):
        return None
    match = re.compile(r"[`* ]{0,40}+\| {0,40}+`?([^\s|`]{1,4096}+)`? {0,80}+\|").match(text, name[1])
    return match.span(1) if match and not is_placeholder(match[1]) and label.fits(match[1]) else None
