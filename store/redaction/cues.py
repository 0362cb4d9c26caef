"""Lists the strings without which a finder has nothing to find. Text that holds none costs only the search for them."""

from collections.abc import Iterable, Iterator

VENDOR_PREFIXES = """
    sk- sk_ rk_live_ rk_test_ rk_prod_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glcbt-
    gloas- glsoat- glagent- glft- glimt- GR1348941 pypi-AgE xox xapp- AIza ya29. GOCSPX- npm_ hf_ gsk_ xai- pplx- r8_
    nvapi- tvly- lsv2_ pcsk_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ lin_api_ sbp_ sb_secret_ hvs. hvb.
    dckr_pat_ AGE-SECRET-KEY- SG. dapi dp.pt. dp.st. glsa_ glc_ ntn_ PMAK- pul- pscale_ rubygems_ sntrys_ sntryu_
    xkeysib- sq0atp- sq0csp- ATATT3 ATBB AKCp HRKU- LTAI ABSK ops_eyJ fo1_ fm2_ tskey- figd_ nfp_ sgp_ NRAK- dt0c01.
""".split()
PREFIXES = (*VENDOR_PREFIXES, "AKIA", "ASIA", "eyJ", "PRIVATE KEY", ".atlasv1.", "8Q~", ":AA")
"""Matched with their case. All other cues are looked for in lower-cased text."""

PROTOCOLS = ("://", "@tcp(", "authorization", "bearer ", "cookie", "identified ")
PROGRAMS = (
    "curl", "mysql", "mariadb", "sshpass", "mongo", "redis-cli", "sqlcmd", "ldap", "openssl", "zip ", " login ",
    "secret set", "secrets set", "htpasswd", "--password-stdin", "--with-token", "sudo -s", "chpasswd", "secret put",
    "twine ", "http -", "https -", "smbclient", "7z ", "vault login", "convertto-securestring", "rabbitmqctl add_user",
)  # fmt: skip

FOREIGN_PASSWORDS = (
    "kennwort", "contraseña", "contrasena", "senha", "mot de passe", "wachtwoord", "hasło", "lösenord", "şifre",
    "пароль", "密码", "密碼", "パスワード", "비밀번호",
)  # fmt: skip
FOREIGN_TOKENS = ("токен", "ключ", "密钥", "令牌", "トークン", "キー", "토큰")
LABELS = ("pass", "pw", "secret", "token", "key", "auth", "credential", "_pat", *FOREIGN_PASSWORDS, *FOREIGN_TOKENS)
_EVERYDAY_WORDS = {
    "pass": ("passed", "passes", "passing"),
    "key": ("keyword", "keyboard", "keyerror"),
    "auth": ("author", "authentic"),
    "_pat": ("_path", "_patch", "_pattern"),
}


def present(cues: Iterable[str], text: str) -> list[str]:
    return [cue for cue in cues if cue in text]


def labels_in(lowered: str) -> list[str]:
    """Returns the label cues of a text. Everyday words that hold one do not count, or every test run would."""
    found = present(LABELS, lowered)
    return [cue for cue in found if lowered.count(cue) > sum(map(lowered.count, _EVERYDAY_WORDS.get(cue, ())))]


def occurrences(cue: str, text: str) -> Iterator[int]:
    position = text.find(cue)
    while position >= 0:
        yield position
        position = text.find(cue, position + len(cue))
