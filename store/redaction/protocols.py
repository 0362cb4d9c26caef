"""Finds secrets by their place in a URL, an HTTP header or an SQL statement."""

import re
from collections.abc import Callable, Iterator

from store.records import NamedTuple
from store.redaction import Span
from store.redaction.values import is_placeholder, is_words, looks_random


class _Rule(NamedTuple):
    marker: str
    needs: tuple[str, ...]
    """One of these must be in the text too, before the pattern is worth compiling."""
    pattern: str
    """Its first group is the secret. Every repetition is bounded or possessive, which keeps the time linear."""
    confirms: Callable[[str], bool] = bool


def protocol_secrets(text: str, markers: list[str]) -> Iterator[Span]:
    for rule in _RULES:
        if rule.marker in markers and any(need in text for need in rule.needs):
            for match in re.finditer(rule.pattern, text):
                if not is_placeholder(match[1]) and rule.confirms(match[1]):
                    yield match.span(1)


def _is_url_password(value: str) -> bool:
    """Tells a password from a port and a path that happens to hold an `@`, and from the word in an example."""
    port, slash, _ = value.replace("?", "/").replace("#", "/").partition("/")
    is_port = bool(slash) and ((port.isdigit() and len(port) <= 5) or port.lower() == "port" or is_placeholder(port))
    return not (is_port and port) and "://" not in value and value not in ("PASSWORD", "PASS", "TOKEN")


def _is_credential(value: str) -> bool:
    word = value.rstrip(".")
    is_word = word.isalpha() and (word[1:].islower() or word.isupper())
    return not is_word and not (is_words(value) and value.isupper())


_RULES = (
    _Rule(
        "://",
        ("@",),
        r"""://(?:\{[^\s{}]{0,64}+\}|[^\s:/"'`\[{]){0,256}+:([^\s/"'`]{1,256}|[^\s"'`@]{1,256}+)@(?=[\w\[$<{])(?!sha256:)""",
        _is_url_password,
    ),
    # A database's address has no `@` in its path, so its password reaches to the last one.
    _Rule(
        "://",
        ("sql://", "postgres://", "mongodb", "redis://", "rediss://", "amqp://", "amqps://"),
        r"""(?:sql|gres|db|srv|redis|amqp)s?://[\w.@%+-]{0,256}+:([^\s"'`?,]{1,256})@\w""",
    ),
    _Rule("://", ("@",), r"://([\w-]{20,256}+)(?::|:x-oauth-basic)?@", looks_random),
    _Rule(
        "://",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:slack\.com/[a-z]{8,9}|/api/webhooks)/([\w/-]{20,}+)",
        looks_random,
    ),
    _Rule("://", ("sig=", "ignature="), r"(?i)[?&][\w-]{0,16}?sig(?:nature)?=([\w%+/=-]{16,}+)"),
    _Rule("@tcp(", ("",), r"""\w:([^\s"'`:]{1,256})@tcp\("""),
    _Rule(
        "authorization",
        (":", "=", ","),
        r"""(?i)authorization[\\"'`*\]]{0,3}[ \t]{0,4}(?:=>|[:=,])[ \t*]{0,4}[\\"'`]{0,2}"""
        r"(?:bearer|basic|token|bot|apikey|negotiate)[ \t]{1,4}([\w.~+/=:|-]{6,}+)",
        _is_credential,
    ),
    _Rule("authorization", (":", "="), r"""(?i)\bauthorization["']?(?::| ?=) ?["']?([\w.~+/=-]{12,}+)""", looks_random),
    _Rule("bearer ", ("",), r"(?i)\bbearer ([\w.~+/=|-]{12,}+)", looks_random),
    _Rule(
        "cookie",
        ("=",),
        r"""(?i)(?:\bcookie["']?: ?|--cookie[ =])["'`]?([\w.-]{1,64}+=[^\s"'`]++(?:(?<=;) [^\s"'`]++)*+)""",
        lambda cookies: not is_placeholder(cookies.partition("=")[2].partition(";")[0]) or "; " in cookies,
    ),
    _Rule("identified ", ("'", '"'), r"""(?i)\bidentified (?:with \w{1,40}+ )?by ["']([^"'\n]{1,256}+)["']"""),
)
