"""Finds the switches, tables and lists that name every old member of a set, and lack a new one."""

import re
from collections.abc import Callable, Iterator, Sequence

from hints.leftovers.members import Growth, Member, short_names
from hints.leftovers.source import FileText, words_of
from store.records import NamedTuple

QUALIFIER = r"""(?:(?:\w+(?:\.|::))+|[.:])?["'`*]*$"""
BRANCH = r"(?:^\W*(?:case|when|is)\b.*|\b(?:if|elif|elsif)\b.*(?:==|\bis|instanceof|isinstance\(\w+,|\.equals\()\s*)$"
ARROW = r"""["']?(?:\(.*?\)|\s*\{.*?\})?\)?\s*(?:\|.*)?(?:=>|->)"""
GAPS = {"branch": 40, "row": 12, "item": 4}
"""The most lines between two members of one listing, for each way of listing them."""
MAX_MENTIONS = 600
ENOUGH_ALONE = 3
"""With fewer siblings than this, a file must also name the set."""

Span = tuple[int, int]
"""The first and the last line of a listing."""


class ListItem(NamedTuple):
    line: int
    member: str
    style: str
    indent: int


class Gap(NamedTuple):
    line: int
    missing: Sequence[Member]


def spellings(growth: Growth) -> dict[str, list[str]]:
    """Lists how each member may be written, here and in other languages."""
    short, found = short_names(growth), {}
    for name, value in (*growth.siblings, *growth.added):
        words = short[name].split("_")
        title = "".join(word.title() for word in words)
        forms = name, value, short[name], short[name].upper(), "-".join(words), title, title[:1].lower() + title[1:]
        found[name] = [form for form in dict.fromkeys(forms) if form]
    return found


def gaps(growth: Growth, source: FileText, on_unread: Callable[[int], None]) -> Iterator[Gap]:
    """Yields the listings that lack a new member. `on_unread` is told how many mentions were not looked at."""
    forms, siblings = spellings(growth), {member.name for member in growth.siblings}
    if not all(any(form in source.text for form in forms[name]) for name in siblings):
        return
    names_set = _names_set(growth, source)
    if not (names_set or len(siblings) >= ENOUGH_ALONE or all(len(words_of(name)) > 1 for name in siblings)):
        return
    mentions = sorted((at, form, name) for name in siblings for form in forms[name] for at in source.find(form))
    on_unread(len(mentions[MAX_MENTIONS:]))
    runs = _runs(_entries(source, mentions[:MAX_MENTIONS]))
    full = [run for run in runs if {entry.member for entry in run} == siblings]
    declaration = [(growth.first_line, growth.last_line)] * (source.path == growth.path)
    spans = [(run[0].line, run[-1].line) for run in full] + declaration
    for run, span in zip(full, spans, strict=False):
        is_declaration = any(first <= span[1] and last >= span[0] for first, last in declaration)
        if is_declaration or _is_import(source, span[0]) or _are_statements(source, run):
            continue
        if not names_set and _strangers(source, run) > len(siblings) // 2:
            continue
        reach = GAPS[run[0].style] + len(growth.added)
        if missing := [each for each in growth.added if not _is_near(source, forms[each.name], span, spans, reach)]:
            yield Gap(span[0], missing)


def reason(growth: Growth, missing: Sequence[Member]) -> str:
    names = ", ".join(f"`{member.name}`" for member in missing[:4]) + " and more" * (len(missing) > 4)
    evidence = f"all {len(growth.siblings)} older members are listed here"
    return f"may need {names}, new in `{growth.name}` ({growth.path}): {evidence}"


def _names_set(growth: Growth, source: FileText) -> bool:
    lowered, words = source.text.lower(), words_of(growth.name)
    return source.path == growth.path or any(joint.join(words).rstrip("s") in lowered for joint in ("", "_", " ", "-"))


def _is_near(source: FileText, forms: Sequence[str], own: Span, spans: Sequence[Span], reach: int) -> bool:
    """Tells whether a member is mentioned near a listing, and no nearer to another."""
    lines = (source.line_at(at) for form in forms for at in source.find(form))
    return any(_distance(line, own) <= min(reach, *(_distance(line, span) for span in spans)) for line in lines)


def _distance(line: int, span: Span) -> int:
    return max(0, span[0] - line, line - span[1])


def _are_statements(source: FileText, run: Sequence[ListItem]) -> bool:
    """Tells whether the members are only the arguments of one call after another."""
    text = source.lines[run[0].line - 1].rstrip()
    return run[0].style == "item" and run[0].line != run[1].line and text.endswith((")", ");")) and "|" not in text


def _entries(source: FileText, mentions: Sequence[tuple[int, str, str]]) -> list[ListItem]:
    entries = []
    for at, form, name in mentions:
        before, after = source.around(at, len(form))
        region = source.region_at(at)
        is_whole = region != "string" or source.is_quoted(at, len(form))
        # In code, another spelling of a member is an ordinary variable unless it is quoted, qualified or a key.
        is_meant = (
            region != "code" or form == name or not form.islower() or before.endswith((".", ":")) or after[:1] == ":"
        )
        if form[0].islower() and before.endswith(".") and after.startswith(("(", "<")):
            continue  # A method of the same name is called, as in `app.get(…).post(…)`.
        if region not in ("comment", "doc") and is_whole and is_meant and (style := _style(source, before, after)):
            indent = len(before) - len(before.lstrip()) if style == "branch" else 0
            entries.append(ListItem(source.line_at(at), name, style, indent))
    return entries


def _style(source: FileText, before: str, after: str) -> str:
    """Says how a mention is listed, or returns nothing for one in an ordinary expression or sentence."""
    lead = re.sub(QUALIFIER, "", before[-120:]).strip()
    if source.role == "docs" and not source.language:
        if lead in ("|", "-", "*", "* -") or not lead.strip("#"):
            return "row" if lead or before.endswith("`") else ""
        return "item" if before.endswith(("`", '"', "'")) else ""
    if re.search(BRANCH, f"{lead} ") or (lead[-1:] in ("", "|", ",", "{") and re.match(ARROW, after)):
        return "branch"
    trail = after.lstrip("\"'`] ")
    if lead in ("", "-", "[", "(", "{", "|", "case") and trail[:1] in ("", ",", ":", "=", "(", ";", "}"):
        return "row" if trail[:1] in (":", "=") else "item"
    is_between = lead.endswith((",", "[", "(", "{", "|", "=")) and trail[:1] in (
        "",
        ",",
        ")",
        "}",
        "|",
        ";",
        ":",
        ">",
        "a",
    )
    return "item" if is_between else ""


def _runs(entries: Sequence[ListItem]) -> Iterator[list[ListItem]]:
    """Groups the entries that are listed alike and close together. A member that comes again starts a new group."""
    current: dict[tuple[str, int], list[ListItem]] = {}
    for entry in dict.fromkeys(entries):
        run = current.setdefault((entry.style, entry.indent), [])
        if run and (entry.line - run[-1].line > GAPS[entry.style] or any(e.member == entry.member for e in run)):
            yield run[:]
            run.clear()
        run.append(entry)
    yield from current.values()


def _is_import(source: FileText, line: int) -> bool:
    """Tells whether a line belongs to a statement that imports, which names only what the file uses."""
    for text in reversed(source.lines[max(0, line - 30) : line]):
        if text.strip() and not text[0].isspace():
            return text.startswith(("import ", "from ", "use ", "using "))
    return False


def _strangers(source: FileText, run: Sequence[ListItem]) -> int:
    """Estimates how many other things a listing holds, by the lines around it that begin like its first."""
    first, last = run[0].line, run[-1].line
    if first == last:
        return sum(map(source.lines[first - 1].count, ",|")) + 1 - len(run)
    text = source.lines[first - 1]
    opening = text[: len(text) - len(text.lstrip()) + 1]
    around = source.lines[max(0, first - 4) : last + 3]
    return sum(line.startswith(opening) for line in around) - len({entry.line for entry in run})
