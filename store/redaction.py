"""Takes keys, tokens and passwords out of text before it is stored.

A secret is known by its own shape (a vendor's prefix, a key block) or by what introduces it (a URL's user, a header, a
flag, a name, a sentence). Hooks run this on every event, so a pattern is compiled only once one of its cues is in the
text. Every repetition is bounded or possessive, which keeps the time linear.
"""

import re
from collections.abc import Callable

from store.records import NamedTuple

MASK = "[redacted]"


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`. Redacting twice changes nothing more."""
    lowered = text.lower()
    for rule in _RULES:
        if any(cue in lowered for cue in rule.cues):
            text = re.sub(rule.pattern, rule.mask, text)
    return text


class _Rule(NamedTuple):
    cues: tuple[str, ...]
    pattern: str
    """Its group `secret` is what gets masked."""
    confirms: Callable[[re.Match[str]], bool] = bool

    def mask(self, match: re.Match[str]) -> str:
        secret = match["secret"]
        if _is_placeholder(_unquoted(secret)) or not self.confirms(match):
            return match[0]
        start, end = (position - match.start() for position in match.span("secret"))
        quote = secret[: (len(secret) - len(_unquoted(secret))) // 2]
        return f"{match[0][:start]}{quote}{MASK}{quote}{match[0][end:]}"


# Shorter values after a name that is often innocent (`token`, `key`) are mostly words, ids and examples.
_SHORTEST_TOKEN = 8
_SHORTEST_KEY = 20
_SHORTEST_PASSWORD = 4
_LONGEST_WORD = 16

_PASSWORD_NAMES = ("password", "passwd", "passphrase", "passcode", "_pwd", "_pass", "_pw", "secret")
_KEY_OWNERS = ("api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license")
_TOKEN_OWNERS = ("api", "access", "auth", "refresh", "bearer", "session", "bot")
_NOT_VALUES = frozenset({
    "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "undefined", "empty", "required", "optional",
    "missing", "str", "string", "bytes", "int", "bool", "boolean", "any", "unknown", "text", "number", "await", "new",
})  # fmt: skip


def _unquoted(value: str) -> str:
    for quote in ('\\"', '"', "'", "`"):
        if len(value) >= 2 * len(quote) and value.startswith(quote) and value.endswith(quote):
            return value[len(quote) : -len(quote)]
    return value


def _is_placeholder(value: str) -> bool:
    """Whether the value only stands for a secret: a variable, a template field, a mask."""
    if value.startswith("$"):
        name = value[1:].replace("_", "")
        return value[1:2] in "({" or (name.isalnum() and (name.isupper() or name.isalpha() or name.isdigit()))
    if value.startswith(("<", "{", MASK[:-1])) or (value.startswith("%") and value.endswith(("%", "s"))):
        return True
    return not value.strip("*.x…•([") or value.lower().rstrip("):.") in _NOT_VALUES


def _looks_random(value: str, shortest: int) -> bool:
    if len(value) < shortest or " " in value or _is_path(value):
        return False
    if value.isalpha():
        return len(value) >= _SHORTEST_KEY and len(value) / 3 <= sum(map(str.isupper, value)) < len(value)
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_path(value: str) -> bool:
    return value.startswith(("./", "../", "~/", "http://", "https://")) or (value.startswith("/") and value.islower())


def _is_code(value: str, *, may_be_variable: bool = False) -> bool:
    """Whether an unquoted value reads as an expression: a call, an attribute, or a variable named for its secret."""
    head = re.split(r"[(\[<]", value, maxsplit=1)[0]
    parts = head.replace("?.", ".").replace("::", ".").replace("->", ".").lstrip("@!&").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    if head != value:
        return True
    named = any(word in head.lower() for word in ("pass", "pwd", "secret", "token", "key"))
    return not any(map(str.isdigit, head)) and (len(parts) > 1 or (named and (may_be_variable or head.isupper())))


def _names_a_secret(name: str) -> bool:
    """Whether the name leaves no doubt, so that a value of any shape is a secret."""
    spelled = "_" + name.lower().replace("-", "_").replace(".", "_")
    joined = spelled.replace("_", "")
    if name in ("PWD", "OLDPWD") or joined == "pass":
        return False
    return (
        spelled.endswith(_PASSWORD_NAMES)
        or joined.removesuffix("base").endswith(tuple(f"{owner}key" for owner in _KEY_OWNERS))
        or joined.endswith(tuple(f"{owner}token" for owner in _TOKEN_OWNERS))
        or (name.isupper() and spelled.endswith("_token"))
    )


def _is_secret_setting(match: re.Match[str]) -> bool:
    name, raw = match["name"].lstrip("-"), match["secret"]
    value = _unquoted(raw)
    is_shell = match["name"].startswith("-") or (name.isupper() and match["sign"] == "=")
    following = match.string[match.end() : match.end() + 2]
    in_code = match["sign"] == " = " or following[:1] in (",", ")", ";")
    if _is_path(value) or (raw == value and not is_shell and _is_code(value, may_be_variable=in_code)):
        return False
    if name == "PASS" and not is_shell:
        return False  # A test runner's verdict.
    if not _names_a_secret(name):
        return _looks_random(value, _SHORTEST_KEY if name.lower().endswith("key") else _SHORTEST_TOKEN)
    if raw != value or is_shell or not value.isalpha():
        return True
    # A plain word is the value only when it stands alone: "password: must be longer" is a message.
    is_message = match["sign"] != "=" and following[:1] == " " and following[1:].isalpha()
    return not is_message and value.lower() != name.lower()


def _is_secret_in_prose(match: re.Match[str]) -> bool:
    raw = match["secret"]
    value = _unquoted(raw)
    if _is_path(value) or _is_code(value) or re.fullmatch(r"[\w./-]+\.[a-z]{1,4}(?::\d+)*", value):
        return False
    if not match["name"].lower().startswith("p"):
        return _looks_random(value, _SHORTEST_KEY if match["name"].lower() == "key" else _SHORTEST_TOKEN)
    if re.fullmatch(r"(?i)(?:sha|md|argon|pbkdf|base|utf|aes)-?\d+\w{0,8}(?:-[a-z]+)?|\d+-?[a-z]{3,}", value):
        return False  # An algorithm or a length: "the password is base64-encoded".
    if not match["verb"]:
        return _looks_random(value, _SHORTEST_PASSWORD + 2)
    is_word = value.replace("-", "").replace("'", "").isalpha() and not _is_run_together(value)
    return len(value) >= _SHORTEST_PASSWORD and (raw != value or not is_word or value.count("-") > 2)


def _is_run_together(word: str) -> bool:
    return word.isalpha() and (len(word) > _LONGEST_WORD or not (word[1:].islower() or word.isupper()))


def _is_random(match: re.Match[str]) -> bool:
    return _looks_random(match["secret"], _SHORTEST_TOKEN)


def _prefixed(cues: str, shape: str, confirms: Callable[[re.Match[str]], bool] = bool) -> _Rule:
    return _Rule(tuple(cues.split()), rf"(?<![A-Za-z0-9_-])(?P<secret>{shape})", confirms)


_QUOTED = r"""\\"[^"\\\n]{1,4096}+\\"|"(?:[^"\\\n]|\\.){1,4096}+"|'[^'\n]{1,4096}+'|`[^`\n]{1,4096}+`"""
_ARGUMENT = rf"""(?P<secret>{_QUOTED}|[^\s"'`;|-][^\s"'`;|]*+)"""
_SECRET_WORD = r"(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key(?:_base)?|auth|credentials?)"
_SECRET_CUES = ("passw", "passphrase", "passcode", "pwd", "secret", "token", "key")
_REST_OF_COMMAND = r"\b[^\n|;&]{0,200}?\s"

_RULES = (
    _Rule(
        ("private key",),
        r"-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*+(?P<secret>(?:(?:\s|\\[nr])*+"
        r"(?:[A-Za-z0-9+/=]{16,}+|[A-Z][\w-]{3,12}: [^\n\\]*+|[A-Za-z0-9+/=]++(?=(?:\s|\\[nr])*+(?:=|-----END))))++)",
    ),
    _prefixed("sk-", r"sk-[\w-]{20,}+", _is_random),
    _prefixed("k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}+"),
    _prefixed("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+"),
    _prefixed("glpat- glrt- gldt- pypi-age", r"(?:gl(?:pat|rt|dt)-|pypi-AgE)[\w-]{20,}+"),
    _prefixed("xox xapp-", r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}+"),
    _prefixed("akia asia", r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    # The secret half of an AWS key has no prefix, but seldom travels without the id.
    _prefixed("akia", r"[A-Za-z0-9/+]{40}(?![\w/+=.])", lambda match: match["secret"].lower() != match["secret"]),
    _prefixed("aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}+"),
    _prefixed(
        "npm_ hf_ gsk_ xai- dop_v1_ shpat_ lin_api_ sbp_ hvs. dckr_pat_ age-secret-key-",
        r"(?:npm_|hf_|gsk_|xai-|dop_v1_|shpat_|lin_api_|sbp_|hvs\.|dckr_pat_|AGE-SECRET-KEY-)[A-Za-z0-9]{24}[\w-]*+",
    ),
    _prefixed("sg.", r"SG\.[\w-]{16,}+\.[\w-]{16,}+"),
    _prefixed("eyj", r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"),
    _Rule(("hooks.slack.com", "/api/webhooks/"), r"(?:slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{20,}+)"),
    _Rule(("@",), r"""://[^\s:/@"']{0,256}+:(?P<secret>[^\s/"']{1,256})@(?=[\w\[$])"""),
    _Rule(("@",), r"://(?P<secret>[\w-]{20,256}+)@", _is_random),
    _Rule(("sig=", "signature="), r"(?i)[?&][\w-]{0,16}?sig(?:nature)?=(?P<secret>[\w%+/=-]{16,}+)"),
    _Rule(
        ("authorization",),
        r"""(?i)authorization\\?["']?\]?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?"""
        r"(?:bearer|basic|token|bot|apikey|negotiate)[ \t]{1,4}(?P<secret>[\w.~+/=:-]{6,}+)",
        lambda match: not (match["secret"].isalpha() and match["secret"].islower()),
    ),
    _Rule(
        ("bearer ", "authorization"),
        r"""(?i)\b(?:bearer |authorization["']?: ?["']?)(?P<secret>[\w.~+/=-]{12,}+)""",
        _is_random,
    ),
    _Rule(("cookie",), r"""(?i)(?:\bcookie["']?: ?|--cookie[ =])["']?(?P<secret>[\w.-]{1,64}+=[^\n"']++)"""),
    _Rule(
        ("curl", "wget"),
        rf"""\b(?:curl|wget){_REST_OF_COMMAND}(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{{0,256}}+:{_ARGUMENT}""",
    ),
    _Rule(("mysql", "mariadb"), rf"\b(?:mysql|mariadb)\w{{0,8}}{_REST_OF_COMMAND}-p{_ARGUMENT}"),
    _Rule(("sshpass",), rf"\bsshpass -p ?{_ARGUMENT}"),
    _Rule((" login ", "mongo"), rf"(?: login|\bmongo(?:sh|dump|restore)){_REST_OF_COMMAND}-p {_ARGUMENT}"),
    _Rule(("redis-cli",), rf"\bredis-cli{_REST_OF_COMMAND}-a {_ARGUMENT}"),
    _Rule(
        ("--password-stdin", "--with-token", "sudo -s"),
        rf"\b(?:echo|printf)(?: -n)? {_ARGUMENT} ?\|[^\n|]{{0,200}}?(?:--password-stdin|--with-token|sudo -S)",
    ),
    _Rule(("identified by", "password '"), r"(?i)\b(?:identified by|password) (?P<secret>'[^'\s]{1,256}+')"),
    _Rule(
        ("-pass", "-pw", "-secret", "-token", "-key", "-api", "-auth", "-credential"),
        rf"(?i)(?<![\w-])(?P<name>--[\w-]{{0,40}}?{_SECRET_WORD})(?P<sign>[ =]){_ARGUMENT}",
        _is_secret_setting,
    ),
    _Rule(
        (*_SECRET_CUES, "_pass", "pass=", "_pw", "auth=", 'auth"', "credential"),
        rf"""(?i)(?<![\w-])(?P<name>[\w-]{{0,60}}?{_SECRET_WORD})\\?["']?\]?"""
        r"(?P<sign>[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,8}+)"
        rf"""(?P<secret>{_QUOTED}|(?:[^\s"'`,;&)}}\\]|[&,;)](?=[^\s"'=]{{1,64}}+(?!=)))++)""",
        _is_secret_setting,
    ),
    _Rule(
        (*_SECRET_CUES, "credential"),
        r"(?i)\b(?P<name>pass(?:word|phrase|code)|pwd?|secret|token|credentials?|(?:api|access|license) ?key|key)"
        r"(?P<verb>(?: (?:for|of|on|to)(?: [\w.@/-]{1,40}+){1,4}?)?(?: (?:is|are|was|to|be)(?: now)?:?|:))?"
        rf"""[ \t]{{1,4}}(?=(?P<word>{_QUOTED}|[^\s"'`<]*[^\s"'`<.,;:?)]))(?P<secret>(?P=word))""",
        _is_secret_in_prose,
    ),
)
