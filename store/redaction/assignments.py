"""Finds the value that code, configuration or a command line gives to a label.

Each form is handed the place of a name and returns the place of its secret, if it has one. It looks at the next few
characters first, so that a label in passing compiles no pattern.
"""

import re

from store.redaction import Span, values
from store.redaction.names import Label, label_of
from store.redaction.values import LONGEST_JUDGED, QUOTES, is_placeholder, read_quoted

_SIGN = (
    r"""[\\"'`*_\]]{0,4}+(?:\[\d{0,4}\]| \([\w .-]{1,30}\)\*{0,2})?\??[ \t]{0,40}+"""
    r"(:{1,3}=|=>|[?.]=|\|\|=|<-|=(?![=~])|:(?!:)|\uff1a)"
)
_TYPED = r"(?::[ \t]?[\w&][\w&'.|?<>\[\] ]{0,40}?| (?:As )?[Ss]tring| \{ get; \w+; \}) ?(=)(?!=)"
_LITERAL_START = (
    r"""(?:(?:new )?[\w.:\[\]]{0,24}(?:Str|String|from|Some|byte|Secret|of)\(|\(\s{0,40}|[bruL@]|u8)(?=["'])"""
)
_FALLBACK = r"""[\w.$]{0,80}+(?:[(\[]["']\w{1,80}["'][)\]])? ?(?:\|\||\?\?|\?:|or) ?(?=["'])"""
_BARE = r"""(?:[^\s"'`,;&)}\\\u3000-\u303f\uff00-\uffef]|[&,;)}](?=[^\s"'`=&,;)}]{1,64}+(?!=))|(?<=\w)'(?=\w))"""
_SETTERS = ("define", "set", "put", "env", "add", "header", "get", "fetch", "default", "insert", "append", "fill")
_COMPLAINTS = ("error", "fail", "invalid", "wrong", "bad ", "not ", "missing", "unable", "reject")
_DECLARATIONS = ("let", "const", "var", "val", "final", "mut")
_TAKES_A_PAIR = frozenset(["ENV", "ARG", "#define", "setenv", "setx", "SetEnv", "-x", "-gx", "-Ux"])
_CONFIGURES = ("configure set", "config set", "config --global", "git config", "secrets set")


def assigned(text: str, name: Span, label: Label) -> Span | None:
    """Reads `name = value`, `name: value` and their like, with or without a type, quotes or Markdown's emphasis."""
    ahead = text[name[1] : name[1] + 48]
    if ahead.startswith(" (") and "):" in ahead:  # A remark, as in "Password (staging):".
        ahead = ahead.partition(")")[2]
    if not ahead.lstrip("\\\"'`*_[]?|. \t").startswith(("=", ":", "<-", "\uff1a", "string", "String", "As ", "{ get;")):
        return None
    typed = re.compile(_TYPED).match(text, name[1]) if "=" in ahead.partition("\n")[0][2:] else None
    if typed and " =" in typed[0] and (secret := _value(text, name, label, " = ", typed.end())):
        return secret
    if not (match := re.compile(_SIGN).match(text, name[1])):
        return None
    position = match.end()
    if match[1] == ":" and label.name.startswith("--"):  # A CSS variable, or an option and its description.
        return None
    if text[name[0] - 2 : name[0]] == "${":  # The shell's default, in `${NAME:-value}`.
        default = _run(r"[^}\n]", text, name[1] + 2)
        default = read_quoted(text, default[0]) or default
        has_default = text.startswith((":-", ":="), name[1])
        return default if has_default and is_literal_secret(text[slice(*default)], label) else None
    if text.startswith(("** ", "__ ", "* ", "**\n"), position):
        position += 1 if text.startswith("* ", position) else 2
    is_spaced = match[1] == "=" and text[match.start(1) - 1] in " \t"
    return _value(text, name, label, " = " if is_spaced else match[1].replace("\uff1a", ":"), position)


def argument(text: str, name: Span, label: Label) -> Span | None:
    """Reads a call: `setPassword("value")`, `define("NAME", "value")` or `BasicAuth("user", "value")`."""
    start, end = name
    if text.startswith(('("', "('", '{"'), end) and not label.name.lower().endswith("auth"):
        method = label.name.rpartition(".")[2]
        sets = method.lower().startswith(("set", "with")) or method.lower() == "password"
        opening, is_sure = end + 1, label.is_sure and sets
    elif label.name.lower().endswith("auth") and text.startswith(("(", "=("), end):
        user = read_quoted(text, text.index("(", end) + 1)
        if not user or not text.startswith(",", user[1] + 1):
            return None
        opening, is_sure = _after_blanks(text, user[1] + 2), label.name.lower().endswith(("basicauth", "digestauth"))
        label = label._replace(kind="password")
    elif label.is_sure and text.startswith(('",', "',"), end) and (callee := _callee(text[max(0, start - 60) : start])):
        opening, is_sure = _after_blanks(text, end + 2), any(verb in callee for verb in _SETTERS)
        opening += len("default=") if text.startswith("default=", opening) else 0
    else:
        return None
    secret = read_quoted(text, opening)
    return secret if secret and is_literal_secret(text[slice(*secret)], label._replace(is_sure=is_sure)) else None


def _callee(before: str) -> str:
    """Returns the last word of the call whose first argument opens at the end of `before`, in lower case."""
    call = before.rstrip("#")[:-1].rstrip()
    return "".join(call.lower().split()[-1:]) if call.endswith("(") else ""


def spaced(text: str, name: Span, label: Label) -> Span | None:
    """Reads `name value` where a flag, a directive or a command says that a value follows."""
    start, end = name
    end += text.startswith(('" ', "' "), end)
    if not text.startswith((" ", "\t"), end):
        return None
    line = text[max(0, start - LONGEST_JUDGED) : start].rpartition("\n")[2]
    before = line.split()
    position = _after_blanks(text, end)
    if text.startswith("\\\n", position):
        position = _after_blanks(text, position + 2)
    is_directive = not before and label.name in ("requirepass", "rootpw", "bindpw")
    is_sql = (
        label.name.lower() == "password" and text.startswith("'", position) and line.endswith(" ") and end == name[1]
    )
    is_netrc = label.name == "password" and before[-2:-1] == ["login"] and "machine" in before
    is_flag = label.name.startswith("-") and not line[-1:].isalnum() and end == name[1]
    is_set = not _TAKES_A_PAIR.isdisjoint(before[-1:]) or any(each in line[-80:] for each in _CONFIGURES)
    if not (is_flag or is_set or is_directive or is_sql or is_netrc) or text.startswith(("-", "|", ">"), position):
        return None
    quoted = read_quoted(text, position)
    secret = quoted or _run(r"""[^\s"'`;|]""", text, position)
    value = _without_punctuation(text[slice(*secret)])
    if not quoted and (values.is_function_word(value) or (label.name == "--secret" and _names_a_secret(value))):
        return None
    if not is_literal_secret(value, label) or (not quoted and len(value) < values.SHORTEST_PASSWORD):
        return None
    return quoted or _run(r"""[^\s"'`;|]""", text, position, whole=True)


def _names_a_secret(value: str) -> bool:
    """Tells whether `--secret` is given the name under which a secret is kept, as Docker and cloud tools take it."""
    return "=" in value.rstrip("=") or (values.is_words(value) and not values.looks_like_password(value))


def is_literal_secret(value: str, label: Label) -> bool:
    """Tells whether a string that is surely the label's value is a secret, and not a name, a place or a message."""
    value = value[:LONGEST_JUDGED]
    if not (label.is_sure or label.fits(value)):
        return False
    if is_placeholder(value) or values.is_place(value) or _is_metavariable(value) or value.startswith("-----BEGIN"):
        return False
    words = value.split()
    if len(words) > 1:
        return not any(values.is_function_word(word) or label_of(word) for word in words)
    is_own_name = not value.isalnum() and "".join(values.pieces(value)).lower() in _joined(label.name)
    is_own_name = is_own_name or (value == label.name and len(values.pieces(value)) > 1)
    return not (is_own_name and value[-1].isalpha()) and value not in ("0", "1")


def _joined(name: str) -> str:
    return "".join(values.pieces(name)).lower()


def _is_metavariable(value: str) -> bool:
    """Tells whether the value is a variable's name, as in `--token TOKEN` or `api_key: OPENAI_API_KEY`."""
    return value.isupper() and value.replace("_", "").isalpha() and label_of(value) is not None


def _value(text: str, name: Span, label: Label, sign: str, after_sign: int) -> Span | None:
    position = _after_blanks(text, after_sign)
    position += len("!!str ") * text.startswith("!!str ", position)
    if sign == "=" and position > after_sign and label.name.isupper():
        label = label._replace(is_sure=False)  # To a shell, `NAME= word` leaves the name empty.
    if text.startswith(("\n", "\r\n", "|", ">"), position) and sign != "=":
        return _below(text, name, label, position)
    if any(quote in text[position : position + 120] for quote in "\"'") and text[position] not in QUOTES:
        lead = re.compile(_LITERAL_START).match(text, position) or re.compile(_FALLBACK).match(text, position)
        position = lead.end() if lead else position
    if text.startswith(("'", '"', "`", "\\", "“", "「"), position):
        return _quoted(text, name, label, position)
    start, end = _run(_BARE, text, position)
    value = text[start:end].removesuffix("**")
    if not value or not _is_bare_secret(text, name, label, sign, (start, start + len(value))):
        return None
    return _run(_BARE, text, start, whole=True) if end - start >= LONGEST_JUDGED else (start, start + len(value))


def _quoted(text: str, name: Span, label: Label, position: int) -> Span | None:
    quote = text[position]
    line = text[max(0, name[0] - LONGEST_JUDGED) : position].rpartition("\n")[2]
    if line.count(quote) % 2 and text[position + 1 : position + 2] in " \n),;.]+:/":
        return None  # The quote ends the string that holds the label: `input("Password: ")`.
    secret = read_quoted(text, position)
    if secret is None:  # The text was cut inside the string.
        secret = _run(_BARE, text, position + 1)
        return secret if label.fits(value := text[slice(*secret)]) and not is_placeholder(value) else None
    value = text[slice(*secret)]
    if quote == "`" and (values.is_expression(value) or "${" in value or (" " in value and line.endswith("="))):
        return None
    return secret if is_literal_secret(value, label) else None


def _is_bare_secret(text: str, name: Span, label: Label, sign: str, span: Span) -> bool:
    """Tells a value without quotes from a variable, a type and the first word of a message."""
    value = _without_punctuation(text[slice(*span)])
    if not value or not is_literal_secret(value, label):
        return False
    if sign == "=" and (label.name.isupper() or label.name.startswith("-")):
        return not (value.endswith("(") or (values.is_expression(value) and "." in value))
    line = text[max(0, name[0] - 80) : name[0]].rpartition("\n")[2]
    following = text[span[1] : span[1] + 3].partition("\n")[0]
    if values.is_expression(text[slice(*span)].rstrip(".:")) or values.is_measure(value) or sign in (":=", "=>", "<-"):
        return False
    if label.kind in ("key", "token") and label.kind.title() in values.pieces(value)[1:] and value[-1].isalpha():
        return False  # A type or a variable: `Ed25519PrivateKey`.
    if label.name.lower() == "pass" and sign == ":" and "user" not in text[max(0, name[0] - 80) : name[0]].lower():
        return False  # A test runner's verdict.
    is_message = sign == ":" and following[:1] == " " and following[1:2] not in ("", " ", "#")
    is_subject = sign == ":" and (line.endswith(("/", ":")) or label.name.startswith(("Test", "test_")))
    is_cause = sign == ":" and any(word in line.lower() for word in _COMPLAINTS)
    if is_message or is_subject or is_cause or text[name[1] : span[0]] == ":":
        return label.fits(value) and not (value[0].isdigit() and ":" in value)
    if not value.lstrip("*&@:!").rstrip("?!").isidentifier() or label.fits(value):
        return True
    return not _is_variable(value, label, sign, line, following)


def _is_variable(value: str, label: Label, sign: str, line: str, following: str) -> bool:
    if value.lower() == label.name.lower() or label.name.startswith(("self.", "this.")):
        return True
    if (
        line.rstrip().endswith(_DECLARATIONS)
        or (sign == " = " and line.endswith(", "))
        or values.is_function_word(value)
    ):
        return True
    in_code = sign == " = " or following.lstrip().startswith((",", ")", "}")) or (following == ";" and sign != "=")
    is_named = any(word in value.lower() for word in values.SECRET_WORDS)
    if in_code and (
        is_named or values.is_words(value) or len(value) < values.SHORTEST_PASSWORD or following[:1] == ")"
    ):
        return True
    return label.kind in ("token", "key") and sign != "=" and value.isalpha() and len(value) < values.LONGEST_WORD


def _below(text: str, name: Span, label: Label, position: int) -> Span | None:
    """Reads a value on the lines below its label: YAML's block, a continued statement or Markdown's code block."""
    indent = len(text[max(0, name[0] - LONGEST_JUDGED) : name[0]].rpartition("\n")[2])
    if text[position] in "|>":
        block = rf"[|>][-+\d]{{0,2}}[ \t\r]*+\n *+((?<= {{{indent + 1}}}).++(?:\n {{{indent + 1}}}.++)*+)"
        match = re.compile(block).match(text, position)
        first = match[1].partition("\n")[0].strip() if match else ""
        is_secret = label.fits(first) or (label.is_sure and not is_placeholder(first) and not first.startswith("-----"))
        return match.span(1) if match and is_secret else None
    match = re.compile(r"\s{1,80}+(?:```\w{0,12}\s{1,40}+)?(\S{1,4096}+)[ \t\r]*+(?:\n|\Z)").match(text, position)
    if not match or match[1].endswith(":") or "=" in match[1].rstrip("="):
        return None
    secret = read_quoted(text, match.start(1)) or match.span(1)
    return secret if is_literal_secret(text[slice(*secret)], label) and label.fits(text[slice(*secret)]) else None


def _without_punctuation(value: str) -> str:
    is_enclosed = value.startswith(("(", "["))
    return value if value.endswith("...") or is_enclosed else value.rstrip(".,:)]")


def _after_blanks(text: str, position: int) -> int:
    ahead = text[position : position + 80]
    return position + len(ahead) - len(ahead.lstrip(" \t"))


def _run(character: str, text: str, position: int, *, whole: bool = False) -> Span:
    match = re.compile(f"{character}*+").match(text, position, len(text) if whole else position + LONGEST_JUDGED)
    return match.span() if match else (position, position)
