"""Reads what a name says of its value: `DB_PASSWORD_PROD` holds a password, and `PASSWORD_FILE` does not."""

from functools import lru_cache
from typing import Literal

from store.records import NamedTuple
from store.redaction.cues import FOREIGN_PASSWORDS, FOREIGN_TOKENS
from store.redaction.values import SHORTEST_KEY, SHORTEST_TOKEN, looks_like_password, looks_random, pieces


class Label(NamedTuple):
    """A name that may stand for a secret."""

    name: str
    kind: Literal["password", "secret", "token", "key"]
    is_sure: bool
    """Whether the name leaves no doubt, so that a value of any shape is a secret."""

    def fits(self, value: str) -> bool:
        """Tells whether the value looks like this kind of secret, which is what counts where there is doubt."""
        if self.kind == "password" or (self.kind == "secret" and self.is_sure):
            return looks_like_password(value)
        if self.kind != "key" or self.is_sure:
            return looks_random(value, SHORTEST_TOKEN)
        head = value.replace("/", ".").replace(":", ".").partition(".")[0]
        is_namespaced = head != value and head.replace("_", "").replace("-", "").isalpha() and head.islower()
        return looks_random(value, SHORTEST_KEY) and not is_namespaced


_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "passwort", *FOREIGN_PASSWORDS)
_SHORT_PASSWORDS = ("pass", "pwd", "pw")
_ACCOUNTS = frozenset(
    """db database pg mysql postgres redis mongo smtp mail email ftp ssh admin root user login auth proxy ldap bind
    store key keystore require master rabbitmq""".split()
)
_KEY_OWNERS = frozenset("api access secret private account auth signing encryption master license subscription".split())
_TOKEN_OWNERS = frozenset("api access auth oauth refresh bearer session bot private secret security".split())
_NOT_SECRET_OWNERS = frozenset(
    """public pub publishable cache primary foreign sort partition idempotency object row storage map lookup dedupe
    page next continuation cancel cancellation design unexpected max min num first second last render issue""".split()
)
_QUALIFIERS = frozenset(
    """prod production prd dev development stage staging stg test testing qa uat local live sandbox ci old new current
    previous primary secondary backup default admin root ro rw readonly value plain plaintext raw base b v hex
    confirm confirmation""".split()
)
_ATTRIBUTES = frozenset(
    """file path dir url uri endpoint host name names id ids arn ref env var type kind length len size min max count
    limit budget usage policy regex pattern field label header prefix suffix format hash hasher hashers digest algorithm
    alg rounds ttl timeout expiry expires expiration lifetime age days at reset required enabled error message prompt
    hint input stdin command cmd helper store provider manager source method mode strategy version sha commit
    fingerprint authentication validators validator strength changed rate user username py go js ts""".split()
)
_VERBS = frozenset(
    "is has no ask show hide require requires skip use with err error invalid missing wrong forgot".split()
)


@lru_cache(maxsize=256)
def label_of(name: str) -> Label | None:
    """Returns what `name` says of its value, or None if that is no secret."""
    if name.lower() in FOREIGN_PASSWORDS or name.lower() in FOREIGN_TOKENS:
        is_password = name.lower() in FOREIGN_PASSWORDS
        return Label(name, "password" if is_password else "token", is_password)
    words = [piece.lower() for piece in pieces(name)]
    for at in reversed(range(len(words))):
        if label := _label_at(name, words, at):
            break
    else:
        return None
    rest = [word for word in words[at + 1 :] if not (word.isdigit() or len(word) == 1 or word in _QUALIFIERS)]
    if not _ATTRIBUTES.isdisjoint(rest) or (rest and "." in name.lower().rpartition(words[at])[2]):
        return None
    is_account = at > 0 and words[at - 1] in _ACCOUNTS and label.kind == "password" and name.isupper()
    if (rest and not is_account) or (words[0] in _VERBS and at > 0):
        return label._replace(is_sure=False, kind="token" if label.kind == "key" and label.is_sure else label.kind)
    return label


def with_owner(label: Label, word: str) -> Label | None:
    """Reads the word before a bare "key" or "token" too: an "API key" is a secret, and a "public key" is none."""
    if label.name.lower() not in ("key", "token"):
        return label
    if word in _NOT_SECRET_OWNERS:
        return None
    return label._replace(kind="token") if word in _KEY_OWNERS else label


def _label_at(name: str, words: list[str], at: int) -> Label | None:
    word, before = words[at], words[at - 1] if at else ""
    if word.endswith(_PASSWORDS):
        return Label(name, "password", True)
    if word.endswith("secret"):
        return Label(name, "secret", True)
    ending = next((each for each in (*_SHORT_PASSWORDS, "token", "key") if word.endswith(each)), "")
    owner = word.removesuffix(ending) or before
    if owner in _NOT_SECRET_OWNERS or name in ("PWD", "OLDPWD"):
        return None
    if ending in _SHORT_PASSWORDS and (word == ending or owner in _ACCOUNTS):
        return Label(name, "password", owner in _ACCOUNTS or (bool(owner) and name.isupper()) or name == "Pwd")
    if ending == "token":
        return Label(name, "token", owner in _TOKEN_OWNERS or name.isupper() or name == "--token")
    if ending == "key" and (word == ending or owner in _KEY_OWNERS):
        return Label(name, "key", owner in _KEY_OWNERS)
    is_last = at == len(words) - 1
    if is_last and (word in ("auth", "credential", "credentials") or (word == "pat" and name.isupper() and at > 0)):
        return Label(name, "token", False)
    return None
