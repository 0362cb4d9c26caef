"""Counts tokens with tiktoken where its vocabulary is already on this machine, and otherwise estimates them.

Only `fetch_vocabulary` uses the network.
"""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from hints.tokens import estimate
from store.errors import SidecarError
from store.project import PRIVATE

if TYPE_CHECKING:
    from tiktoken import Encoding

ENCODING = "cl100k_base"
CACHE_VARIABLE = "TIKTOKEN_CACHE_DIR"
CACHED_NAME = "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"
"""What tiktoken calls this vocabulary in its cache."""
CHECKSUM = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"
"""Checked here first, because tiktoken answers a damaged file with a download."""


@cache
def token_counter(home: str) -> Callable[[str], int]:
    folder = cached_vocabulary(home)
    if folder is None:
        return estimate
    encoding = _load(folder)
    return lambda text: len(encoding.encode_ordinary(text))


def cached_vocabulary(home: str) -> Path | None:
    """Finds the folder that holds a sound copy: ours, or one of tiktoken's own."""
    theirs = os.environ.get(CACHE_VARIABLE) or Path(tempfile.gettempdir(), "data-gym-cache")
    for folder in (_our_folder(home), Path(theirs)):
        try:
            if sha256((folder / CACHED_NAME).read_bytes()).hexdigest() == CHECKSUM:
                return folder
        except OSError:
            continue
    return None


def fetch_vocabulary(home: str) -> Path:
    """Downloads the vocabulary unless it is cached, and returns its folder."""
    if folder := cached_vocabulary(home):
        return folder
    folder = _our_folder(home)
    try:
        os.makedirs(home, PRIVATE, exist_ok=True)
        _load(folder)
    except (OSError, ValueError) as error:
        raise SidecarError(
            f"Could not download the {ENCODING} vocabulary ({type(error).__name__}). Try again when online; "
            "until then tokens are estimated, a little high."
        ) from error
    token_counter.cache_clear()
    return folder


def _our_folder(home: str) -> Path:
    return Path(home, "tokenizer")


def _load(folder: Path) -> "Encoding":
    """Loads the vocabulary from a folder, which tiktoken takes from the environment alone."""
    import tiktoken

    before = os.environ.get(CACHE_VARIABLE)
    os.environ[CACHE_VARIABLE] = str(folder)
    try:
        return tiktoken.get_encoding(ENCODING)
    finally:
        if before is None:
            del os.environ[CACHE_VARIABLE]
        else:
            os.environ[CACHE_VARIABLE] = before
