"""Splits a command line into the programs that it runs, and tells when two lines are the same command.

This is a rough reading by words, cheap enough for the session fold. What a command reads and writes is decided
elsewhere, with a real parser.
"""

import posixpath
import re
from collections.abc import Sequence
from zlib import crc32

from store.records import NamedTuple

LOOKING = frozenset(
    "[ [[ : ack ag awk basename cat cd cmp column cut date df diff dirname done du echo else exit export fd fi file "
    "find for grep egrep fgrep head jq less ls more nl popd printenv printf ps pushd pwd readlink realpath rg sed set "
    "sleep sort source stat tail tee test tr tree true type uniq wc which xargs . { } Get-ChildItem Get-Content "
    "Out-String Select-Object Select-String Set-Location Tee-Object Write-Host Write-Output".split()
)
"""Programs that look around or filter. Their failure is an answer, such as "no match", and not broken work."""
LOOKING_GIT = frozenset("blame branch diff grep log ls-files ls-tree rev-parse show status".split())
ERRANDS = frozenset(
    "chmod cp curl gh git glab kill ln lsof man md5 mkdir mv open pgrep pkill read rm rmdir tmux touch unset wait wget "
    "while xxd".split()
)
"""Programs that fetch, move or look up. Their failure is no fault in the code."""
PREFIXES = frozenset("! bunx command do env exec if nice npx sudo then time timeout".split())
LAUNCHERS = frozenset(["bundle exec", "hatch run", "pdm run", "pipenv run", "pnpm exec", "poetry run", "uv run"])
CANNOT_EXECUTE = (126, 127)
"""The shell's exit codes for a program that it could not start."""
MAX_LENGTH = 2000
MAX_IDENTITY = 300

_WORD = r"""(?:\d?>>?|&>|<)&?\s*[^\s;|&]*|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&()<>])+"""
_HERE_DOCUMENT = r"""(?s)<<-?\s*["'\\]?(\w+)["']?([^\n]*)\n(.*?)(?:\n\s*\1(?=\n|$)|$)"""
_SEPARATORS = frozenset(["&&", "||", ";", "|", "&", "\n", "(", ")"])


class Program(NamedTuple):
    spelling: list[str]
    """Its words as they were written, with launchers, settings and quotes, and without redirections."""
    folder: str
    """Where the line's `cd` commands have led by then."""


def identity(command: str) -> str:
    """Returns the command without what only shapes its output. It is empty for one that only looks around."""
    whole = " && ".join(" ".join(words) for words in steps(command))
    if len(whole) <= MAX_IDENTITY:
        return whole
    return f"{whole[:MAX_IDENTITY]}…{crc32(whole.encode('utf-8', 'replace')):08x}"


def runs_tests(command: str) -> bool:
    spellings = [each.spelling for each in programs(command) if may_check(each.spelling)]
    if not spellings:
        return False
    from store.sessions.commands.scopes import scopes_of

    return any(scope.kind == "test" for spelling in spellings for scope in scopes_of(spelling))


def may_check(spelling: Sequence[str]) -> bool:
    """Tells cheaply whether a program could run tests, a build or a linter. Most commands need no closer look."""
    first = "".join(spelling[:1])
    if first in ERRANDS or first in LOOKING:
        return False
    from store.sessions.commands import tools

    return tools.may_check([program_name(word) for word in spelling if len(word) < MAX_IDENTITY])


def steps(command: str) -> list[list[str]]:
    """Returns the words of each program that does some work, without launchers, settings and redirections."""
    unwrapped = (without_launchers(each.spelling) for each in programs(command))
    return [words for words in unwrapped if words and not _only_looks(words)]


def programs(command: str) -> list[Program]:
    """Splits a line at its operators. A here-document becomes one word of the program that reads it."""
    text = command[:MAX_LENGTH].replace("\\\n", " ")
    if "<<" in text:
        text = re.sub(_HERE_DOCUMENT, _as_word, text)
    found = [Program([], "")]
    for word in re.findall(_WORD, text):
        spelling, folder = found[-1]
        if word in _SEPARATORS:
            if spelling[:1] == ["cd"] and spelling[1:]:
                folder = posixpath.normpath(posixpath.join(folder, unquoted(spelling[-1])))
            found.append(Program([], "" if folder == "." else folder))
        elif not word.lstrip("012&").startswith((">", "<")):
            spelling.append(word)
    return [each for each in found if each.spelling]


def without_launchers(words: list[str]) -> list[str]:
    """Returns a program's bare name and its arguments, without the settings and launchers before it."""
    while words:
        name = program_name(words[0])
        if "=" in words[0] or name in PREFIXES or name[:1].isdigit() or name.startswith("-"):
            words = words[1:]
        elif " ".join([name, *words[1:2]]) in LAUNCHERS or (name == "python" and words[1:2] == ["-m"]):
            words = words[2:]
        elif name in ("python", "bash", "sh") and words[1:] and words[1].endswith((".py", ".sh")):
            words = words[1:]
        else:
            return [name, *words[1:]]
    return words


def program_name(word: str) -> str:
    name = unquoted(word).replace("\\", "/").rpartition("/")[2]
    name = name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name
    return "python" if name.rstrip("0123456789.") in ("python", "py") else name


def unquoted(word: str) -> str:
    head, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    return head + equals + (value[1:-1] if value[:1] in ("'", '"') and value.endswith(value[0]) else value)


def _as_word(document: re.Match[str]) -> str:
    return f" text-{crc32(document[3].encode('utf-8', 'replace')):08x} {document[2]}"


def _only_looks(words: list[str]) -> bool:
    if words[0] == "git":
        return not LOOKING_GIT.isdisjoint(words[1:4])
    if words[0] == "exit":
        return words[1:] in ([], ["0"])
    return words[0] in LOOKING or words[0].startswith("#")
