"""Finds the secrets that a program takes without a label: after a one-letter option, or from a pipe."""

import re
from collections.abc import Iterator

from store.records import NamedTuple
from store.redaction import Span
from store.redaction.cues import occurrences
from store.redaction.values import (
    QUOTES,
    is_function_word,
    is_placeholder,
    looks_like_password,
    looks_random,
    read_quoted,
)


class _Options(NamedTuple):
    """The options by which a program takes a secret."""

    spaced: tuple[str, ...] = ()
    """The value is the next word, or follows the option at once."""
    joined: tuple[str, ...] = ()
    """The value only ever follows at once."""
    after: str = ""
    """The secret is what follows this in the value."""
    operand: int | None = None
    """Which of the words that are no options is the secret, if it looks like one."""


_BODY = _Options(("--body", "-b", "--value", "<<<"))
_HTTPIE = _Options(("-a", "--auth"), after=":")
_OPTIONS = {
    "curl": _Options(("-u", "-U", "--user", "--proxy-user"), after=":"),
    "mysql": _Options(joined=("-p",)),
    "mariadb": _Options(joined=("-p",)),
    "sshpass": _Options(("-p",)),
    "mongo": _Options(("-p",)),
    "redis-cli": _Options(("-a", "--pass")),
    "sqlcmd": _Options(("-P",)),
    "ldap": _Options(("-w",)),
    "openssl": _Options(("-passin", "-passout", "-pass", "-password"), after="pass:"),
    "zip ": _Options(("-P",)),
    "twine ": _Options(("-p",)),
    "http -": _HTTPIE,
    "https -": _HTTPIE,
    "smbclient": _Options(("-U", "--user"), after="%"),
    "7z ": _Options(joined=("-p",)),
    "vault login": _Options(operand=1),
    "convertto-securestring": _Options(operand=0),
    "rabbitmqctl add_user": _Options(operand=2),
    " login ": _Options(("-p",)),
    "secret set": _BODY,
    "secrets set": _BODY,
}
_PROGRAM_NAMES = frozenset(
    """curl curl.exe mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump mariadb-admin
    sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport redis-cli sqlcmd ldapsearch ldapadd ldapmodify
    ldapdelete ldapwhoami openssl zip twine http https smbclient 7z vault convertto-securestring rabbitmqctl""".split()
)
_LOGS_IN = frozenset(
    "docker podman buildah skopeo nerdctl registry oras crane oc az acr cf ibmcloud argocd fly".split()
)
_TAKES_NAMES = frozenset("cargo go npm pnpm yarn pytest make gradle mvn dotnet find ls mkdir cp grep rg git".split())
"""Programs after which `mysql` names a package, a test or a folder, so that a later `-p` is their own."""
_READS_A_SECRET = ("--password-stdin", "--with-token", "sudo -s", "chpasswd", "secret put", "secret set")
_WORD = r"""(?:[ \t]|\\\r?\n|[`^]\r?\n(?= +-))*+((?:"(?:[^"\\]|\\[\s\S])*+"|'[^']*+'|\\.|[^\s"'`;|&\\])++)"""
_PIPED = r"""\b(?:echo|printf)(?: -n| ["']?%s["']?)? ("[^"\n]{1,4096}+"|'[^'\n]{1,4096}+'|[^\s"'|;&]{1,4096}+) ?\|"""
_REACH = 200


def command_secrets(text: str, lowered: str, programs: list[str]) -> Iterator[Span]:
    for program in programs:
        if program == "htpasswd" or program in _OPTIONS:
            for words in _commands(text, lowered, program):
                spans = _arguments(text, words, program)
                yield from (span for span in spans if not is_placeholder(text[slice(*span)]))
    if "|" in text and any(program in _READS_A_SECRET for program in programs):
        for match in re.finditer(_PIPED, text):
            reader = lowered[match.end() : match.end() + _REACH].partition("\n")[0].partition("|")[0]
            span = _unquoted(text, match.span(1))
            if any(cue in reader for cue in _READS_A_SECRET) and not is_placeholder(text[slice(*span)]):
                yield span


def _commands(text: str, lowered: str, program: str) -> Iterator[list[Span]]:
    """Yields the words of each command that runs the program, over continued lines and up to a separator."""
    position = 0
    for start in occurrences(program, lowered):
        if start < position or not _is_run(lowered, start, program):
            continue
        words, position = [], start
        while match := re.compile(_WORD).match(text, position):
            words.append(match.span(1))
            position = match.end()
        yield words[1:]


def _is_run(lowered: str, start: int, program: str) -> bool:
    before = lowered[max(0, start - 20) : start]
    if program == " login ":  # Any other program's `-p` is something else: `cargo test login -p auth`.
        return before.replace("`", " ").replace('"', " ").replace("\n", " ").rpartition(" ")[2] in _LOGS_IN
    if program.startswith("secret") or program == "htpasswd":
        return True
    command = lowered[max(0, start - _REACH) : start]
    for separator in "\n;|&`(":
        command = command.rpartition(separator)[2]
    if command.strip().partition(" ")[0] in _TAKES_NAMES and not any(quote in command for quote in QUOTES):
        return False
    is_joined = before[-1:].isalnum() and not before.endswith((" un", "\\n")) and before != "un"
    return not is_joined and lowered[start : start + 24].partition(" ")[0] in _PROGRAM_NAMES


def _arguments(text: str, words: list[Span], program: str) -> Iterator[Span]:
    spelled = [text[start:end] for start, end in words]
    if program == "htpasswd":
        if len(words) > 2 and spelled[0].startswith("-") and "b" in spelled[0]:
            operands = [span for span, word in zip(words, spelled, strict=True) if word[0] not in "-<>"]
            yield from (_unquoted(text, span) for span in operands[1 if "n" in spelled[0] else 2 :][:1])
        return
    options = _OPTIONS[program]
    if options.operand is not None:
        operands = [span for span, word in zip(words, spelled, strict=True) if word[0] != "-"]
        yield from filter(None, (_literal(text, span) for span in operands[options.operand :][:1]))
    for at, (word, (start, end)) in enumerate(zip(spelled, words, strict=True)):
        option = word.partition("=")[0] if word.startswith("--") else word[:2]
        if word in options.spaced or (program == "curl" and _ends_with_user_option(word)):
            value = words[at + 1] if at + 1 < len(words) and not spelled[at + 1].startswith("-") else None
        elif option != word and option in (*options.spaced, *options.joined):
            value = (start + len(option) + option.startswith("--"), end)
        elif program.startswith("secret") and "=" in word and word.partition("=")[0].isupper():
            value = (start + word.index("=") + 1, end)
        else:
            continue
        if value and (secret := _secret_part(text, _unquoted(text, value), options.after)):
            if program != "mongo" or not _is_port_mapping(text[slice(*secret)]):
                yield secret
            if program == "sshpass":  # The options that follow are those of the program that it starts.
                return


def _literal(text: str, word: Span) -> Span | None:
    """Returns an operand's value, unless it is a setting, or the next word of a sentence about the program."""
    value = _unquoted(text, word)
    bare = text[slice(*word)].rstrip(").,")
    is_secret = "=" not in bare.rstrip("=") and (looks_like_password(bare) or looks_random(bare))
    return value if value != word else (word[0], word[0] + len(bare)) if is_secret else None


def _ends_with_user_option(word: str) -> bool:
    return word.startswith("-") and word[1:].isalpha() and word.endswith("u")


def _is_port_mapping(value: str) -> bool:
    return ":" in value and value.replace(":", "").replace(".", "").isdigit()


def _secret_part(text: str, value: Span, after: str) -> Span | None:
    start, end = value
    found = text.find(after, start, end)
    if found < 0 or is_function_word(text[start:end]):
        return None
    if after == ":" and found + 1 == end and end - start > 20:  # A key in the user's place, with no password.
        return start, found
    return _unquoted(text, (found + len(after), end))


def _unquoted(text: str, span: Span) -> Span:
    inside = read_quoted(text, span[0])
    return inside if inside and span[1] - 2 <= inside[1] < span[1] else span
