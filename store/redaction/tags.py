"""Digests a secret under this installation's private key.

Without the key, a digest says only whether two secrets are the same, and no guess at a weak one can be tested.
"""

import os
from contextlib import suppress
from functools import cache

from store.project import PRIVATE, sidecar_home

try:
    from _blake2 import blake2b  # `hashlib` would load OpenSSL, which is a tenth of a hook's time.
except ImportError:
    from hashlib import blake2b

KEY_FILE = "redaction.key"
KEY_BYTES = 32


def keyed_digest(secret: str) -> str:
    return blake2b(secret.encode("utf-8", "surrogatepass"), key=_key(sidecar_home())).hexdigest()


@cache
def _key(home: str) -> bytes:
    """Returns the stored key, making it first if need be. Where none can be stored, one serves for this process."""
    path, fresh = os.path.join(home, KEY_FILE), os.urandom(KEY_BYTES)
    if not (key := _read(path)):
        with suppress(OSError):
            os.makedirs(home, PRIVATE, exist_ok=True)
            _publish(path, fresh)
    return key or _read(path) or fresh


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        if len(key := file.read(KEY_BYTES)) == KEY_BYTES:
            return key
    return b""


def _publish(path: str, key: bytes) -> None:
    """Stores a whole key by a link, so that of several processes that start together, all take the first one's."""
    draft = f"{path}.{os.urandom(8).hex()}"
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(key)
    try:
        os.link(draft, path)
    except OSError:
        if not _read(path):  # The stored key is damaged, or the file system has no links.
            os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
