"""Gathers evidence from the files, folders and symbols that a request spells out."""

import re
from collections import Counter
from itertools import pairwise

from hints.ranking.english import is_chatter, is_common
from hints.ranking.evidence import Clue, Evidence
from hints.ranking.exclusions import Exclusions
from hints.ranking.mentions import definitions, dotted_names, looks_like_code, named_files, named_lines, named_module
from store.code.model.view import CodeView
from store.code.model.words import FILLER
from store.sessions.parts.trail import WHOLE_TASK_WORDS, Trail

MAX_NAMES = 40
MAX_FOLDERS = 6
IN_FOLDER = 6
PLAIN_WORD = 0.4
UNTITLED = 0.6
RARE_SHARE, RARE_FILES = 0.05, 8
"""A word is rare in a project if at most this share of its files hold it, or this many."""
DATA_KINDS = ("variable", "field")
"""Many symbols of these kinds have plain English words for names."""


def note_paths(evidence: Evidence, task: str, code: CodeView) -> None:
    """Notes the files that the task spells out. A traceback has its likeliest frame at one end."""
    files = named_files(task, code)
    lines = named_lines(task, files) if files else {}
    for position, (path, sureness) in enumerate(files.items()):
        evidence.note("path.named", path, sureness)
        evidence.note("path.last", path, sureness / (len(files) - position))
        line = lines.get(path)
        if line and (around := [symbol for symbol in code.symbols_in(path, line, line) if symbol.key]):
            evidence.explain("path", path, Clue("the request points to this line", around[-1].local_name, line))
        evidence.explain("path", path, Clue("the request names this file"))
    chains = dict.fromkeys(tuple(parts) for parts in dotted_names(task) if len(parts) > 1)
    for parts in list(chains)[:MAX_NAMES]:
        for path in named_module(parts, code):
            evidence.note("path.module", path)
            evidence.explain("path", path, Clue("the request names its module"))


def note_names(evidence: Evidence, request: Exclusions, title: str, trail: Trail, files: int, code: CodeView) -> None:
    """Notes the definitions of the names in the task.

    A word is a name if it is written as one, or is rare both in English and in the project. Any other word that happens
    to be a symbol's name is a weak signal, and never a reason.
    """
    task, titled = request.task, {part for parts in dotted_names(title) for part in parts}
    uses = Counter(pair for parts in dotted_names(task) for pair in pairwise(["", *parts]))
    coded = {name for _, name in uses if looks_like_code(name) or f"{name}(" in task or f"`{name}`" in task}
    stress = {
        (owner, name): (1.0 if owner or name in coded else PLAIN_WORD) * (1.0 if name in titled else UNTITLED)
        for owner, name in uses
        if owner or name in coded or ((name in titled or name[0].isupper()) and name.lower() not in FILLER)
    }
    for owner, name in sorted(stress, key=lambda use: (-stress[use], -uses[use]))[:MAX_NAMES]:
        found = [pair for pair in definitions(name, code, owner) if not request.covers(pair[0])]
        is_coded = looks_like_code(name) or (name in coded and not (owner and is_common(name)))
        is_name = bool(found) and (is_coded or _is_proper_noun(name, task) or _is_rare(name, files, code))
        for symbol, sureness in found:
            path, is_owned = symbol.file_path, f".{owner}.{name}" in f".{symbol.module}.{symbol.key}"
            if not (is_owned or name in coded) and symbol.kind in DATA_KINDS:
                continue
            if is_owned or is_coded:
                evidence.note("name.exact", path, sureness)
            if not (is_owned or is_name):
                evidence.note("name.plain", path, sureness * stress[owner, name])
            elif evidence.note("name.defined", path, sureness * stress[owner, name]):
                evidence.note("name.typed", path, sureness * (name in trail.typed))
                is_latest = trail.words >= WHOLE_TASK_WORDS or name in trail.typed or name in titled
                reason = "named in the request" if is_latest else "named in an earlier request"
                evidence.clues[path]["name"] = Clue(reason, symbol.local_name, symbol.line)


def note_folders(evidence: Evidence, task: str, code: CodeView) -> None:
    """Notes the busiest files of the folders that the task spells out, alone or as part of a path."""
    folders = Counter(re.findall(r"(?<![\w/.:-])((?:[\w.-]++/)++)", task) if "/" in task else ())
    for folder, _ in folders.most_common(MAX_FOLDERS):
        paths = code.associations.in_folder(folder.removeprefix("./").rstrip("/") or "/", IN_FOLDER)
        for position, path in enumerate(paths):
            evidence.note("path.folder", path, 1 / (position + 1))


def _is_proper_noun(name: str, task: str) -> bool:
    """Tells whether a word has a capital that neither the start of a sentence nor a title explains."""
    if not name.istitle() or is_chatter(name):
        return False
    before = [piece.rpartition(" ")[2] for piece in task.split(f" {name}")[:-1]]
    return any(word.isalpha() and word.islower() for word in before)


def _is_rare(name: str, files: int, code: CodeView) -> bool:
    limit = max(RARE_FILES, int(RARE_SHARE * files))
    return not is_common(name) and code.associations.count_with(name.lower(), limit + 1) <= limit
