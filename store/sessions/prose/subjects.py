"""Finds the files, folders and symbols that a rule names, and those that it forbids changing. It needs no index."""

import re

MAX_NAMES = 12

_WORD = r"[A-Za-z0-9_.*@/\\-]*[A-Za-z0-9_*/]"
_FOLDER_NOUNS = ("folder", "directory", "dir", "package", "module")
_VAGUE = frozenset(
    "a an the this that these those any anything it them my our your other same new existing code file files e.g i.e "
    "and/or one root whole own current".split()
)
_CHANGE = r"(?:edit|touch|chang|modif|alter|updat|rewrit|overwrit)"
_CLAUSE = (
    r"((?:(?!;| but | instead| except| unless| without| when| if | to | because| - "
    r"|[,(] ?(?![\w./`-]+[./]\w|and |or )).)*)"
)
_BANS = (
    rf"\b(?:never|do(?:n['’]?t| not)|(?:must|should)(?:n['’]t| not)|avoid|without|no)(?: ever)? (?:mak\w+ (?:any )?)?"
    rf"(?:\w+ or )?{_CHANGE}\w*(?: or \w+)?:?(?: to)? {_CLAUSE}",
    r"\b(?:leave|keep) (.*?) (?:alone|untouched|unchanged|as (?:it )?is)",
    rf"([^,;]*) (?:(?:is|are) (?:off.limits|frozen|read.only)"
    rf"|(?:must|should) (?:(?:not|never) be {_CHANGE}|(?:stay|remain) un))",
    r"ändere (.*) nicht",
    r"(?:no (?:toques|cambies|modifiques)|ne (?:touche|modifie)z? pas|не (?:трогай|меняй)\w*) ([^,;]*)",
    r"(?:不要|别|別)(?:修改|改|动|動)([^，；]+)|([^，；]+)(?:不要|别|別)(?:修改|改|动|動)",
)


def code_names(sentence: str) -> list[str]:
    """Returns the words that look like a path or an identifier. A folder that is named in words gets its slash."""
    spans = re.findall(r"`([^`\s]+?)(?:\(\))?`", sentence) + re.findall(r"\b(\w+)\(\)", sentence)
    words = [
        word.lstrip("@").replace("\\", "/").removeprefix("./") for word in re.findall(_WORD, sentence.replace("**", ""))
    ]
    names = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.lower() in _VAGUE or word.startswith("//") or not any(map(str.isalpha, word)):
            continue
        if following.lower() in _FOLDER_NOUNS and "." not in word[1:]:
            names.append(f"{word.rstrip('/')}/")
        elif word in spans or following in ("class", "function", "method") or _looks_like_code(word):
            names.append(word)
    return list(dict.fromkeys(names))[:MAX_NAMES]


def forbidden_names(sentence: str) -> list[str]:
    """Returns the names that the sentence forbids changing as a whole, which "the rates in tax.py" does not."""
    names = []
    for ban in re.finditer(f"(?i){'|'.join(_BANS)}", sentence):
        clause = next(filter(None, ban.groups()), "")
        clause = re.sub(r"(?i)^(?:anything|any files?|(?:the )?files|(?:the )?code) (?:in|under|inside) ", "", clause)
        objects = re.split(r" (?:in|of|inside|from|for|outside|other than|and (?![\w`-]*[./_]))", f"{clause} ")[0]
        bare = re.fullmatch(r"(?:the |any |our )?([a-z]{3,})[.! ]*", objects)
        is_folder = bare and bare[1] not in _VAGUE and f"{bare[1]}()" not in sentence
        names += code_names(objects) or ([f"{bare[1]}/"] if bare and is_folder else [])
    return names[:MAX_NAMES]


def rule_names(sentence: str) -> list[str]:
    return list(dict.fromkeys(code_names(sentence) + forbidden_names(sentence)))


def names_symbol(name: str, key: str) -> bool:
    """Tells whether a name is the symbol with this key, or one that holds it."""
    return f".{name}." in f".{key.partition('#')[0]}."


def names_path(name: str, path: str) -> bool:
    """Tells whether a name is the file, a folder above it, or a pattern that it fits."""
    if "*" in name:
        from fnmatch import fnmatchcase

        return fnmatchcase(path, name) or fnmatchcase(path, f"*/{name}")
    return f"/{name.strip('/')}/" in f"/{path}/"


def _looks_like_code(word: str) -> bool:
    is_mixed = not (word[1:].islower() or word.isupper() or "-" in word or word[:-1].isupper())
    return is_mixed or any(mark in word for mark in "./_") or word in ("Makefile", "Dockerfile", "Gemfile")
