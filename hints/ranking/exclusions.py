"""Finds the files and symbols that a request names only to forbid them or to rule them out."""

import re
from collections.abc import Iterator

from hints.ranking.english import is_common
from hints.ranking.mentions import definitions, dotted_names, looks_like_code, named_files
from store.code.model.graph import Symbol
from store.code.model.view import CodeView
from store.code.model.words import spaced
from store.records import NamedTuple
from store.sessions.session import Session

MAX_NAMES = 12

_FILE = r"""[`'"]?[\w@./\\-]+\.\w+[`'"]?"""
_NAME = r"""(?:the )?[`'"]?\w[\w@./\\:-]*(?:\(\))?[`'"]?(?: (?:class|function|method|module|file))?"""
_NAMES = rf"(?<![\w@./\\-]){_NAME}(?:(?:,|,? and|,? or) {_NAME}){{0,9}}"
_CLAUSE = rf"(?:(?![.!?](?:\s|$)|;| but | instead|(?:,| and)(?!(?: and| or)? {_FILE})).)*"
"""A clause goes on past a comma or an "and" only in a list of files."""
_CHANGES = ("edit", "touch", "chang", "modif", "alter", "updat", "rewrit", "overwrit", "delet", "remov", "renam")
_CHANGE = f"(?:{'|'.join(_CHANGES)})"
_NEGATION = r"\b(?:never|do(?:n['’]?t| not)|(?:must|should)(?:n['’]t| not)|avoid|without)(?: ever)?"
_BEFORE_CHANGE = ("never", "n't", "n’t", "dont", "not", "avoid", "without", "ever", "make", "making", "any")
_BAN_CUES = tuple(f"{word} {change}" for word in _BEFORE_CHANGE for change in _CHANGES)
_ORDER = r"(?:^|(?<=[.!;,] )|(?<=\band )|(?<=\bbut )|(?<=please ))"
"""An order starts its clause. In a report, "save() should not change Cart" says where to look."""
_AS_IS = r"(?:alone|untouched|unchanged|as (?:it |they )?(?:is|are))"
_END = r"(?: please)?(?=[.!;,]|$)"
"""A condition after it makes a report of an order: "Cart should stay unchanged when saving fails"."""
_BAN = rf"{_NEGATION} (?:mak\w+ (?:any )?)?{_CHANGE}(?:e?s?|y?(?:ing)?) {_CLAUSE}"
_ASCII_NAME = r"(?a:`?\w[\w./-]*`?)"
_ASCII_NAMES = rf"(?<![A-Za-z\d_./-]){_ASCII_NAME}(?: ?[、和与或とや] ?{_ASCII_NAME}){{0,9}}"
_OUTSIDE = r"(?:out.of.scope|not in scope|non.goals?)"
_RULINGS = {
    _BAN_CUES: (rf"(?:{_ORDER}(?:never|do(?:n['’]?t| not)) {_CHANGE}[ey]?|without touching) ({_NAMES})"),
    (" alone", " untouched", " unchanged", " as is", " as it is", " as they are"): (
        rf"{_ORDER}(?:leave|keep) ({_NAMES}) {_AS_IS}"
    ),
    (" stay", " remain"): rf"{_ORDER}({_NAMES}) (?:(?:should|must|can) (?:stay|remain)|stays|remains) {_AS_IS}{_END}",
    ("no change", "no edit", "away from", "out of ", "go near", "hands off", "no need to"): (
        rf"{_ORDER}(?:no (?:changes?|edits?) (?:to|in)|(?:stay|keep) (?:away from|out of)|do(?:n['’]?t| not) go near"
        rf"|hands off|no need to {_CHANGE}[ey]?) ({_NAMES})"
    ),
    ("不", "别", "勿"): rf"(?:不要|不用|不许|别|勿)(?:修改|改动|更改|删除|改|动|碰) ?({_ASCII_NAMES})(?! ?的)",
    ("ない",): rf"({_ASCII_NAMES}) ?(?:には|は|を)(?:(?:変更|修正|編集|削除)し|触ら|変え)ないで",
    ("limits", "of scope", " frozen", " unrelated", " not the problem", " not the cause", " must not be"): (
        rf"({_NAMES}) (?:(?:is|are) (?:off.limits|out of scope|frozen|unrelated|not the (?:problem|cause))"
        rf"|must not be {_CHANGE}\w*)"
    ),
    ("not in ", "n't in ", "n’t in ", "nothing to do with", "ignore ", ", not "): (
        rf"(?:\b(?:it|bug|problem|cause|issue)(?:['’]s not| is not| isn['’]t) in|nothing to do with|{_ORDER}ignore"
        rf"|, not(?: in)?) ({_NAMES})"
    ),
}
"""Each pattern takes milliseconds to compile, so it stands under the cues of which it needs one."""
_SECTION_CUES = ("of scope", "of-scope", "in scope", "non-goal", "non goal")
_SECTION = rf"(?im)^[#* ]*{_OUTSIDE}\**(?::.*|[ ]*$)(?:\n*^[ ]*(?:[-*]|\d+\.) .*)*"
"""A plan lists under such a heading what it will not do."""


class Exclusions(NamedTuple):
    task: str
    """This is the task without the clauses that exclude something."""
    files: set[str]
    symbols: list[Symbol]

    def covers(self, symbol: Symbol) -> bool:
        """Tells whether a symbol is an excluded one, or a member of one."""
        return any(
            each.file_path == symbol.file_path and f"{symbol.key}.".startswith(f"{each.key}.") for each in self.symbols
        )


def exclusions(session: Session, code: CodeView) -> Exclusions:
    """Returns what the task and the standing rules exclude. What the task also asks for is not excluded."""
    task = session.trail.task
    clauses: dict[str, tuple[set[str], list[Symbol]]] = {}
    lowered = task.lower()
    if any(cue in lowered for cue in _BAN_CUES) and re.search(r"\w\.\w", task):
        for ban in re.findall(f"(?i){_BAN}", task):
            clauses[ban] = set(named_files(ban, code)), []
    for cues, pattern in _RULINGS.items():
        for ruling in re.finditer(f"(?im){pattern}", task) if any(cue in lowered for cue in cues) else ():
            clauses[ruling[0]] = set(named_files(ruling[1], code)), list(_symbols(ruling[1], code))
    for section in re.findall(_SECTION, task) if any(cue in lowered for cue in _SECTION_CUES) else ():
        coded = (word for word in re.findall(r"`?\w[\w.]*", section) if word[0] == "`" or looks_like_code(word))
        clauses[section] = set(named_files(section, code)), list(_symbols(" ".join(coded), code))
    clauses = {clause: found for clause, found in clauses.items() if any(found)}
    rest = task
    for clause in sorted(clauses, key=len, reverse=True):
        rest = rest.replace(clause, " ")
    files = {path for paths, _ in clauses.values() for path in paths}
    symbols = [symbol for _, found in clauses.values() for symbol in found]
    ruled = [name for rule in session.rules.kept if not rule["is_withdrawn"] for name in rule["forbids"]]
    symbols += _symbols(" ".join(name for name in ruled if "/" not in name), code)
    asked = {part for parts in dotted_names(spaced(rest)) for part in parts} if symbols else set()
    files -= named_files(spaced(rest), code).keys() if files else set()
    return Exclusions(rest, files, [symbol for symbol in symbols if symbol.name not in asked])


def _symbols(names: str, code: CodeView) -> Iterator[Symbol]:
    for *owners, name in dotted_names(names)[:MAX_NAMES]:
        if owners or looks_like_code(name) or name[0].isupper() or f"{name}(" in names or not is_common(name):
            found = [symbol for symbol, _ in definitions(name, code, "".join(owners[-1:]))]
            yield from (each for each in found if not owners or f".{owners[-1]}." in f".{each.module}.{each.key}")
