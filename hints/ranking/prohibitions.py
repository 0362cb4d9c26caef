"""Tells which files the user forbids changing: in a request, and by a standing rule."""

import re

from hints.ranking.mentions import named_files
from store.code.model.view import CodeView
from store.sessions.session import Session

_FILE = r"""[`'"]?[\w@./\\-]+\.\w+[`'"]?"""
_FILES = rf"(?<![\w@./\\-]){_FILE}(?:(?:,|,? and|,? or) {_FILE}){{0,9}}"
_CLAUSE = rf"(?:(?![.!?](?:\s|$)|;| but | instead|(?:,| and)(?!(?: and| or)? {_FILE})).)*"
"""A clause goes on past a comma or an "and" only in a list of files."""
_NEGATION = r"\b(?:never|do(?:n['’]?t| not)|(?:must|should)(?:n['’]t| not)|avoid|without)(?: ever)?"
_CHANGE = r"(?:edit|touch|chang|modif|alter|updat|rewrit|overwrit|delet|remov|renam)"
_BANS = (
    rf"{_NEGATION} (?:mak\w+ (?:any )?)?{_CHANGE}(?:e?s?|y?(?:ing)?) {_CLAUSE}",
    rf"\b(?:leave|keep) {_FILES} (?:alone|untouched|unchanged|as (?:it )?is)",
    rf"{_FILES} (?:(?:is|are) (?:off.limits|frozen)|(?:must|should) not be {_CHANGE}\w*)",
)


def is_forbidden(session: Session, path: str) -> bool:
    """Tells whether a standing rule forbids changing the file, by its name, a folder above it or a pattern."""
    names = [name for rule in session.rules.kept if not rule["is_withdrawn"] for name in rule["forbids"]]
    if not names:
        return False
    from store.sessions.prose.subjects import names_path

    return any(names_path(name, path) for name in names)


def without_forbidden_files(task: str, code: CodeView) -> tuple[str, set[str]]:
    """Returns the task without the clauses that name a file only to forbid it, and those files.

    Most tasks have none.
    """
    if not re.search(r"\w\.\w", task):
        return task, set()
    pattern = f"(?i){'|'.join(_BANS)}"
    bans = {ban: named_files(ban, code) for ban in re.findall(pattern, task)}
    if not any(bans.values()):
        return task, set()
    forbidden = set[str]().union(*bans.values()).difference(named_files(re.sub(pattern, " ", task), code))
    return re.sub(pattern, lambda ban: ban[0] if forbidden.isdisjoint(bans[ban[0]]) else " ", task), forbidden
