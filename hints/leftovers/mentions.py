"""Finds where a retired name is still spelt, and keeps silent if the name turns out to live on."""

import re
from collections.abc import Iterator, Mapping, Sequence

from hints.leftovers.edits import Edit
from hints.leftovers.retired import DEFINED, OldName, declares_flag, route_pattern, speaks_of_settings
from hints.leftovers.source import FileText, words_of
from store.code.model.languages import language_of, row_of
from store.code.model.lexing import Region
from store.records import NamedTuple

ABOUT_THE_PAST = ("deprecat", "renamed", "formerly", "previously", "legacy", "no longer", "removed", "obsolete")
OTHER_PROGRAMS = r"\b(?:git|npm|npx|pnpm|yarn|pip|uv|cargo|go|docker|kubectl|curl|apt|apt-get|brew|gh|pytest|make) "
PARSED_FLAGS = r"(?i)(?:args|argv|opts|options?|flags|params)(?:\(\))?(?:\.|\[[\"':])$"
MOCKING = ("patch", "setattr", "mock")


class Mention(NamedTuple):
    source: FileText
    position: int
    spelling: str

    @property
    def region(self) -> Region:
        return self.source.region_at(self.position)

    @property
    def sides(self) -> tuple[str, str]:
        return self.source.around(self.position, len(self.spelling))

    @property
    def line(self) -> int:
        return self.source.line_at(self.position)

    @property
    def is_in_product(self) -> bool:
        """Tells whether the project's own code, and not a test or a comment, spells it."""
        return self.source.role == "source" and self.region in ("code", "string")

    @property
    def is_quoted(self) -> bool:
        return self.source.is_quoted(self.position, len(self.spelling))


def probes(name: OldName, *, is_defined: bool) -> list[list[str]]:
    """Lists sets of words, one of which every file that mentions the name must have in full."""
    owner = name.owner.rpartition(".")[2]
    if name.kind == "import":
        return [[owner, name.spelling, word] for word in MOCKING]
    if (name.kind == "symbol" and is_defined) or (name.kind == "member" and (is_defined or not name.is_compound)):
        return [[owner, name.spelling]]
    if name.kind == "route":
        return [[part for part in name.spelling.split("/") if not re.search("[:<{*(]", part)]]
    return [[spelling] for spelling in _spellings(name)]


def stale_mentions(
    name: OldName, sources: Sequence[FileText], edits: Mapping[str, Edit], *, is_defined: bool
) -> list[Mention]:
    """Judges the mentions in `sources`. `is_defined` says that some symbol of the project still bears the name."""
    found = [mention for source in sources for mention in _mentions(name, source)]
    written = [m for m in found if m.source.path in edits and edits[m.source.path].wrote(m.line, m.line)]
    # A change that writes the name again has moved it, or keeps it as an alias.
    again = [m for m in written if m.spelling == name.spelling and (m.is_in_product or m.source.is_settings)]
    if name.kind in DEFINED:
        stale = _of_definition(name, found, is_defined=is_defined or bool(again))
    elif is_defined or (name.kind != "variable" and any(_can_mean(name, mention) for mention in again)):
        stale = []
    else:
        stale = _of_string(name, found)
    return [mention for mention in stale if mention not in written and not _is_deliberate(name, mention)]


def reason(name: OldName, spelling: str) -> str:
    named = f"`{name.owner}.{name.spelling}`" if name.kind == "member" else f"`{name.spelling}`"
    fate = f"{name.path} now has `{name.successor}` in place of {named}"
    if name.kind == "file":
        fate = f"{name.path} is gone"
    elif not name.successor:
        fate = f"{named} was removed from {name.path}"
    return f"`{spelling}` may be out of date here: {fate}"


def _spellings(name: OldName) -> list[str]:
    """Lists the ways to write a name. Parsers of flags and of settings convert between them."""
    words = words_of(name.spelling)
    if name.kind == "file":
        stem, _, extension = name.path.removeprefix("src/").rpartition(".")
        is_module = row_of(language_of(name.path)).conventions.package_file and "/" in stem and extension
        return [name.path, *([stem.replace("/", ".")] if is_module else [])]
    if name.kind != "flag" and (name.kind != "member" or len(words) < 2):
        return [name.spelling]
    snake, camel = "_".join(words), words[0] + "".join(word.title() for word in words[1:])
    others = ["-".join(words), snake, camel] if name.kind == "flag" else ["--" + "-".join(words), snake, snake.upper()]
    return list(dict.fromkeys([name.spelling, *(other for other in others if other != name.successor)]))


def _mentions(name: OldName, source: FileText) -> Iterator[Mention]:
    if name.kind == "route":
        pattern = rf"(?:(?<![\w./<*~-])|(?<=:\d{{4}})|(?<=localhost))({route_pattern(name.spelling)})/?(?![\w/-]|\.\w)"
        yield from (Mention(source, match.start(1), name.spelling) for match in re.finditer(pattern, source.text))
    else:
        yield from (Mention(source, at, spelling) for spelling in _spellings(name) for at in source.find(spelling))


def _of_definition(name: OldName, found: Sequence[Mention], *, is_defined: bool) -> list[Mention]:
    """Leaves the uses in code to the sure findings. A name that lives on is stale only after its old owner."""
    exact = [mention for mention in found if mention.spelling == name.spelling]
    prose = [mention for mention in exact if mention.region in ("string", "doc", "text")]
    if name.kind == "import":
        return [m for m in prose if m.region == "string" and m.source.role == "test" and _is_qualified(name, m)]
    if is_defined:
        return [mention for mention in prose if _is_qualified(name, mention) or _follows_instance(name, mention)]
    # The name of a member is often that of a local variable or a parameter as well.
    is_shared = any(m.region == "code" and m.is_in_product and m.sides[0][-1:] not in (".", ">", ":") for m in exact)
    if name.kind == "member" and (is_shared or not name.is_compound):
        return [m for m in prose if _is_qualified(name, m) or _follows_instance(name, m) or _is_looked_up(name, m)]
    if not name.is_compound:
        is_used = any(mention.is_in_product for mention in exact)
        return [m for m in prose if _is_qualified(name, m) or (not is_used and _is_marked_as_code(name, m))]
    # Whoever mends a file's code meets the messages beside it, but not a string that is looked up.
    broken = {mention.source for mention in exact if mention.region == "code"}
    stale = [
        mention
        for mention in prose
        if not _has_other_owner(name, mention)
        and (mention.source not in broken or mention.is_quoted or _is_qualified(name, mention))
    ]
    for spelling in _spellings(name)[1:]:
        others = [mention for mention in found if mention.spelling == spelling]
        if not any(mention.is_in_product for mention in others):
            stale += [m for m in others if m.region == "text" and (_is_our_flag(m) or _is_key(m))]
    return stale


def _is_qualified(name: OldName, mention: Mention) -> bool:
    """Recognises `shop.cart.total`, `Cart#total`, `Cart::total` and `patch.object(Cart, "total")`."""
    before = mention.sides[0]
    if argument := re.search(r"""(?i:patch.object|etattr|spyOn|stub)\((?:[\w.]*\.)?(\w+), ["':]$""", before):
        return argument[1] == name.owner.rpartition(".")[2]
    chain = re.search(r"(\w[\w.]*)(?:\.|#|::?|@)$", before)
    if not chain or (name.kind != "member" and mention.sides[1][:1] == "/"):
        return False
    if name.kind == "member":
        return chain[1].rpartition(".")[2] == name.owner
    return f".{name.owner}".endswith(f".{chain[1]}") and (
        "." in chain[1] or "." not in name.owner or mention.region != "text"
    )


def _has_other_owner(name: OldName, mention: Mention) -> bool:
    """Tells whether the name follows that of another class or module, which may be a library's."""
    chain = re.search(r"(\w[\w.]*)(?:\.|#|::)$", mention.sides[0])
    if not chain:
        return False
    parts = chain[1].split(".")
    if name.kind == "member":
        return parts[-1][:1].isupper() and parts[-1] != name.owner
    return len(parts) > 1 and set(parts).isdisjoint(name.owner.split("."))


def _follows_instance(name: OldName, mention: Mention) -> bool:
    """Recognises `order.total` in a template or a docs page, for a member of `Order`."""
    receiver = mention.sides[0].lower().replace("_", "").endswith(f"{name.owner.lower()}.")
    return name.kind == "member" and receiver and mention.region == "text"


def _is_looked_up(name: OldName, mention: Mention) -> bool:
    """Recognises a renamed member that is a whole string, as in a list of fields."""
    is_related = name.is_compound or mention.source.spells(name.owner)
    return bool(name.successor) and mention.region == "string" and mention.is_quoted and is_related


def _is_marked_as_code(name: OldName, mention: Mention) -> bool:
    before, after = mention.sides
    return before.endswith("`") and (after[:1] == "(" or (after[:1] == "`" and name.spelling[0].isupper()))


def _of_string(name: OldName, found: Sequence[Mention]) -> list[Mention]:
    """Finds the stale mentions of a retired string.

    A renamed one is stale in all other code. One that was only removed lives on while any code has it.
    """
    if name.kind == "variable":
        return [m for m in found if f"/{m.source.path}".endswith(f"/{name.owner}") and _is_placeholder(m)]
    mentions = [mention for mention in found if mention.region != "comment" and _can_mean(name, mention)]
    if name.kind == "flag" and any(m.is_in_product and declares_flag(m.source, m.position) for m in found):
        return []
    if name.successor or name.kind in ("file", "route", "flag"):
        return mentions
    is_from_code = bool(language_of(name.path))
    if any(m.is_in_product or (m.source.role == "other" and not is_from_code) for m in found):
        return []
    return mentions


def _can_mean(name: OldName, mention: Mention) -> bool:
    before, after = mention.sides
    if name.kind == "flag":
        if mention.region == "code" or mention.spelling[0] != "-":
            is_parsed = mention.source.language and re.search(PARSED_FLAGS, before)
            return bool(is_parsed) or (name.is_compound and (mention.is_quoted or _is_key(mention)))
        return _is_our_flag(mention)
    if mention.region == "code":
        receiver = re.search(r"(\w+)\.$", before)
        is_read = receiver and (receiver[1] == "env" if name.kind == "environment" else speaks_of_settings(receiver[1]))
        return name.kind in ("key", "environment") and bool(is_read)
    if name.kind == "environment" and not name.is_compound:
        return mention.is_quoted or before.endswith(("$", "${", "ENV ", "export ")) or _is_key(mention)
    if name.kind == "file":
        return before.endswith(("./", "}/")) or not (before.endswith("/") or _is_any_such_file(name, mention))
    if name.kind != "key":
        return True
    if mention.region == "string" or not name.is_compound:
        is_setting = name.is_compound or not mention.source.language or speaks_of_settings(before)
        return is_setting and (mention.is_quoted or before.endswith("${") or _is_key(mention))
    return not before.endswith("/") and not after.startswith("/")


def _is_any_such_file(name: OldName, mention: Mention) -> bool:
    """Tells whether a bare name such as `setup.py` may mean the reader's file, or one beside the mention."""
    source = mention.source
    if "/" in name.spelling or "/" not in source.path or source.path.startswith("."):
        return False
    return mention.region == "doc" or source.role in ("docs", "test") or source.path.startswith(("example", "sample"))


def _is_our_flag(mention: Mention) -> bool:
    return mention.spelling.startswith("-") and not re.search(OTHER_PROGRAMS, mention.sides[0])


def _is_key(mention: Mention) -> bool:
    before, after = mention.sides
    is_first = not before.strip(" \t-\"'{")
    return not mention.source.language and is_first and after.lstrip("\"' ").startswith((":", "="))


def _is_placeholder(mention: Mention) -> bool:
    before = mention.sides[0]
    opened = max(before.rfind(mark) for mark in ("{{", "{%", "<%", "${"))
    is_attribute = before.endswith(".") and before[-2:-1].isalnum()
    return opened > max(before.rfind(mark) for mark in ("}", "%>")) and not is_attribute


def _is_deliberate(name: OldName, mention: Mention) -> bool:
    """Tells whether a line speaks of the name as a thing of the past, or beside the one that replaced it."""
    rest = " ".join(mention.sides)
    is_beside = bool(name.successor) and FileText("", rest).spells(name.successor)
    above = mention.source.lines[max(0, mention.line - 4) : mention.line]
    is_noted = any(line.lstrip().startswith((".. version", ".. deprecated")) for line in above)
    return is_beside or is_noted or any(word in rest.lower() for word in ABOUT_THE_PAST)
