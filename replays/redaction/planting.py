"""Plants generated secrets in real texts, whose own secrets the recorder has replaced with `REDACTED`."""

import re
from collections.abc import Iterator
from random import Random
from string import ascii_letters, ascii_uppercase, digits
from typing import NamedTuple

SCRUBBED = "REDACTED"
PER_TEXT = 3
ADDED_LINE_SHARE = 0.02
_ALPHANUMERIC = ascii_letters + digits
_HEX = "0123456789abcdef"
_VENDORS = (
    ("sk-ant-api03-", _ALPHANUMERIC + "_-", 95),
    ("sk-proj-", _ALPHANUMERIC + "_-", 120),
    ("sk_live_", _ALPHANUMERIC, 24),
    ("ghp_", _ALPHANUMERIC, 36),
    ("github_pat_", _ALPHANUMERIC, 82),
    ("glpat-", _ALPHANUMERIC + "_-", 20),
    ("AKIA", ascii_uppercase + "234567", 16),
    ("AIza", _ALPHANUMERIC + "_-", 35),
    ("npm_", _ALPHANUMERIC, 36),
    ("hf_", ascii_letters, 34),
    ("dop_v1_", _HEX, 64),
    ("pplx-", _ALPHANUMERIC, 48),
    ("dapi", _HEX, 32),
    ("sntryu_", _HEX, 64),
)
_WORDS = ("maple", "harbor", "violet", "falcon", "winter", "copper")
_LINES = {
    "password": (
        "DB_PASSWORD='{}'", "SMTP_PASSWORD_PROD={}", "password: {}", "**Password:** {}", "the password is {}",
        'password: str = "{}"', "define('DB_PASSWORD', '{}');", "<password>{}</password>", "ENV DB_PASSWORD {}",
        "- name: DB_PASSWORD\n  value: {}", "password: |\n  {}", "curl example.com \\\n  -u 'admin:{}'",
        "postgres://app:{}@db/app", "smtp://me@example.com:{}@mail", "mysql -u root -p'{}'",
    ),
    "token": (
        "API_KEY={}", "API_KEY_2={}", '"apiKey": "{}",', "Authorization: Bearer {}", "deploy --token={}",
        "my API key is `{}`", "aws configure set aws_secret_access_key {}", "gh secret set DEPLOY --body {}",
    ),
}  # fmt: skip
_LABELLED = (
    r"""(?i)(?:(?P<password>passw(?:or)?d)|secret|token|api[_-]?key)\w{0,12}[\\"'`*]{0,3} ?[:=] ?[\\"'`]{0,2}$"""
    r"|bearer $|(?P<url>://[^\s:/]{1,40}:$)"
)
_SLOT = r"""(?i)\b\w{0,30}(?:(password)|secret|_token|api_?key)["']?(?:=|: | = )["']?(\$\{?\w+\}?|<[\w -]+>|\.\.\.)"""


class Plant(NamedTuple):
    place: str
    """What stood there: a scrubbed value, a placeholder, or nothing, where a line with a label was added."""
    kind: str
    secret: str
    text: str


def plants(text: str, random: Random) -> Iterator[Plant]:
    """Yields copies of `text` with one secret each. Where there is no label, it is a vendor's key."""
    for match in list(re.finditer(SCRUBBED, text))[:PER_TEXT]:
        before, after = text[: match.start()], text[match.end() :]
        if label := re.search(_LABELLED, before[-80:]):
            for kind, secret in _secrets(random, bool(label["password"] or label["url"])):
                yield Plant("scrubbed after a label", kind, secret, before + secret + after)
        elif not before[-1:].isalnum() and not before.endswith(("_", "-")):
            secret = _vendor_key(random)
            yield Plant("scrubbed elsewhere", "vendor's key", secret, before + secret + after)
    for match in list(re.finditer(_SLOT, text))[:PER_TEXT]:
        for kind, secret in _secrets(random, bool(match[1])):
            planted = text[: match.start(2)] + secret + text[match.end(2) :]
            yield Plant("placeholder after a label", kind, secret, planted)
    if random.random() < ADDED_LINE_SHARE:
        lines = text.split("\n")
        at, wanted = random.randint(0, len(lines)), random.choice(list(_LINES))
        for kind, secret in _secrets(random, wanted == "password"):
            added = random.choice(_LINES[wanted]).format(secret)
            yield Plant("added line", kind, secret, "\n".join([*lines[:at], added, *lines[at:]]))


def _secrets(random: Random, is_password: bool) -> list[tuple[str, str]]:
    if is_password:
        chosen = f"{random.choice(_WORDS).title()}{random.randrange(10, 2030)}{random.choice(['', '!', '#'])}"
        return [("chosen password", chosen), ("generated password", _drawn(random, _ALPHANUMERIC + "!#%*-_", 16))]
    return [
        ("vendor's key", _vendor_key(random)),
        ("hexadecimal", _drawn(random, _HEX, 32)),
        ("base64", _drawn(random, _ALPHANUMERIC + "+/", 43) + "="),
        ("alphanumeric", _drawn(random, _ALPHANUMERIC, 20)),
        ("UUID", "-".join(_drawn(random, _HEX, length) for length in (8, 4, 4, 4, 12))),
    ]


def _vendor_key(random: Random) -> str:
    prefix, alphabet, length = random.choice(_VENDORS)
    return prefix + _drawn(random, alphabet, length)


def _drawn(random: Random, alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))
