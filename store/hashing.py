"""Computes SHA-1, to name contents as git does.

`hashlib` loads OpenSSL, which is a tenth of a hook's time, so a process starts with the interpreter's slower hash.
"""

OPENSSL_PAYS_AFTER = 700_000
"""The bytes that the slower hash gets through in the time that OpenSSL takes to load."""

_hashed = 0


def sha1_hex(data: bytes) -> str:
    global _hashed
    _hashed += len(data)
    if _hashed < OPENSSL_PAYS_AFTER:
        try:
            from _sha1 import sha1 as built_in  # type: ignore[import-not-found]

            return str(built_in(data).hexdigest())
        except ImportError:  # Some builds leave it out.
            _hashed = OPENSSL_PAYS_AFTER
    from hashlib import sha1

    return sha1(data, usedforsecurity=False).hexdigest()
